// The notation of a built-in's signature, such as "F* (F*, out F*)". It is read while weft itself
// is compiled, so a mistake in a table is a build error. docs/intrinsics.md explains it by example.

#ifndef PASSES_PARSE_HLSL_BUILTINS_FORM_H_
#define PASSES_PARSE_HLSL_BUILTINS_FORM_H_

#include <array>
#include <cstdint>
#include <string_view>

#include "passes/parse_hlsl/builtins/builtins.h"
#include "passes/parse_hlsl/types/type.h"

namespace weft::hlsl {

// The scalar types that a form's capital letter stands for. Arguments decide on one of them.
enum class Domain : char {
  kNone = 0,
  kAny = 'A',
  kNumber = 'N',
  kFloat = 'F',     // double is not among them: it converts to float
  kAnyFloat = 'D',  // with double
  kInteger = 'I',
  kWord = 'W',      // 32 bits wide; nothing converts
  kHalfWord = 'H',  // 16 bits wide; nothing converts
};

// A parameter or a result.
struct Slot {
  enum class Word : uint8_t {
    kVoid,
    kFixed,     // `scalar` in `shape`
    kDeduced,   // the scalar of the form's domain, in `shape`
    kTemplate,  // the template argument, or else the type of the first such argument
    kElement,   // the object's element type; with a shape, its scalar in that shape
    kStruct,
    kString,
    kRay,
    kScene,
    kHit,
    kPositions,
    kResource,
    kRest,  // any number of arguments
    // The rest are the operands of textures. Those that an object has no use for vanish.
    kSampler,
    kComparisonSampler,
    kAnySampler,
    kCoordinate,
    kCompare,
    kBias,
    kLevel,
    kGradient,
    kOffset,
    kClamp,
    kSample,
    kStatus,
    kSize,  // repeated for each of the object's dimensions
  };
  enum class Shape : uint8_t {
    kScalar,
    kVector,      // `columns` long
    kMatrix,      // `rows` by `columns`
    kAny,         // `*`: the common shape of the arguments
    kAnyVector,   // `#`: the same, but no matrix
    kDimensions,  // one component for each dimension of the image
    kLayered,     // and one for the layer of an array
    kMipped,      // and one more for the level
  };

  Word word = Word::kVoid;
  Scalar scalar = Scalar::kUint;
  Shape shape = Shape::kScalar;
  Passing passing = Passing::kIn;
  uint8_t rows = 1;
  uint8_t columns = 1;
  bool is_optional = false;
};

struct SlotName {
  std::string_view text;
  Slot slot;
};

// A name comes before the names that it begins with.
inline constexpr SlotName kSlotNames[] = {
    {"void", {Slot::Word::kVoid}},
    {"bool", {Slot::Word::kFixed, Scalar::kBool}},
    {"int8_t4_packed", {Slot::Word::kFixed, Scalar::kPackedInt8}},
    {"uint8_t4_packed", {Slot::Word::kFixed, Scalar::kPackedUint8}},
    {"int16_t", {Slot::Word::kFixed, Scalar::kInt16}},
    {"uint16_t", {Slot::Word::kFixed, Scalar::kUint16}},
    {"uint64_t", {Slot::Word::kFixed, Scalar::kUint64}},
    {"int", {Slot::Word::kFixed, Scalar::kInt}},
    {"uint", {Slot::Word::kFixed, Scalar::kUint}},
    {"half", {Slot::Word::kFixed, Scalar::kFloat16}},
    {"float", {Slot::Word::kFixed, Scalar::kFloat}},
    {"double", {Slot::Word::kFixed, Scalar::kDouble}},
    {"T", {Slot::Word::kTemplate}},
    {"element", {Slot::Word::kElement}},
    {"struct", {Slot::Word::kStruct}},
    {"string", {Slot::Word::kString}},
    {"RayDesc", {Slot::Word::kRay}},
    {"RaytracingAccelerationStructure", {Slot::Word::kScene}},
    {"dx::HitObject", {Slot::Word::kHit}},
    {"BuiltInTrianglePositions", {Slot::Word::kPositions}},
    {"resource", {Slot::Word::kResource}},
    {"...", {.word = Slot::Word::kRest, .is_optional = true}},
    {"SamplerState", {Slot::Word::kSampler}},
    {"SamplerComparisonState", {Slot::Word::kComparisonSampler}},
    {"sampler", {Slot::Word::kAnySampler}},
    {"coordinate", {Slot::Word::kCoordinate, Scalar::kFloat, Slot::Shape::kLayered}},
    {"position", {Slot::Word::kCoordinate, Scalar::kFloat, Slot::Shape::kDimensions}},
    {"location_and_level", {Slot::Word::kCoordinate, Scalar::kInt, Slot::Shape::kMipped}},
    {"location", {Slot::Word::kCoordinate, Scalar::kInt, Slot::Shape::kLayered}},
    {"subscript", {Slot::Word::kCoordinate, Scalar::kUint, Slot::Shape::kLayered}},
    {"compare", {Slot::Word::kCompare, Scalar::kFloat}},
    {"bias", {Slot::Word::kBias, Scalar::kFloat}},
    {"lod", {Slot::Word::kLevel, Scalar::kFloat}},
    {"level", {Slot::Word::kLevel, Scalar::kUint}},
    {"gradient", {Slot::Word::kGradient, Scalar::kFloat, Slot::Shape::kDimensions}},
    {"offset", {Slot::Word::kOffset, Scalar::kInt, Slot::Shape::kDimensions}},
    {"clamp", {Slot::Word::kClamp, Scalar::kFloat}},
    {"sample", {Slot::Word::kSample, Scalar::kInt}},
    {"status", {Slot::Word::kStatus, Scalar::kUint, Slot::Shape::kScalar, Passing::kOut}},
    {"size", {Slot::Word::kSize, Scalar::kUint, Slot::Shape::kScalar, Passing::kOut}},
};

class Form {
 public:
  consteval Form(const char* notation) {  // NOLINT(google-explicit-constructor): tables are text
    std::string_view text = notation;
    if (Take(text, "lvalue ")) result_kind = BuiltinSignature::Result::kAddress;
    if (Take(text, "const ")) result_kind = BuiltinSignature::Result::kConstAddress;
    if (Take(text, "texel ")) result_kind = BuiltinSignature::Result::kTexel;
    result = TakeSlot(text);
    if (!Take(text, " (")) NotationIsWrong();
    bool is_optional = false;
    while (text != ")" && text != "])") {
      if (count_ > 0 && !Take(text, ", ")) NotationIsWrong();
      is_optional |= Take(text, "[");
      slots_[count_] = TakeSlot(text);
      slots_[count_++].is_optional |= is_optional;
    }
  }

  llvm::ArrayRef<Slot> parameters() const { return {slots_.data(), count_}; }

  Slot result;
  BuiltinSignature::Result result_kind = BuiltinSignature::Result::kValue;
  Domain domain = Domain::kNone;

 private:
  static void NotationIsWrong();  // not constexpr, so a call stops the build

  static consteval bool Take(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
  }

  static consteval uint8_t TakeDigit(std::string_view& text) {
    const char digit = text.front();
    if (digit < '1' || digit > '4') return 0;
    text.remove_prefix(1);
    return digit - '0';
  }

  consteval Slot TakeWord(std::string_view& text) {
    for (const SlotName& name : kSlotNames) {
      if (Take(text, name.text)) return name.slot;
    }
    if (std::string_view("ANFDIWH").find(text.front()) == std::string_view::npos) NotationIsWrong();
    domain = static_cast<Domain>(text.front());
    text.remove_prefix(1);
    return {Slot::Word::kDeduced};
  }

  consteval Slot TakeSlot(std::string_view& text) {
    const Passing passing = Take(text, "out ")     ? Passing::kOut
                            : Take(text, "inout ") ? Passing::kInOut
                            : Take(text, "ref ")   ? Passing::kReference
                                                   : Passing::kIn;
    Slot slot = TakeWord(text);
    if (passing != Passing::kIn) slot.passing = passing;
    if (Take(text, "*")) slot.shape = Slot::Shape::kAny;
    if (Take(text, "#")) slot.shape = Slot::Shape::kAnyVector;
    if (const uint8_t length = TakeDigit(text); length != 0) {
      slot.shape = Slot::Shape::kVector;
      slot.columns = length;
      if (Take(text, "x")) {
        slot.shape = Slot::Shape::kMatrix;
        slot.rows = length;
        slot.columns = TakeDigit(text);
      }
    }
    return slot;
  }

  std::array<Slot, 8> slots_ = {};
  uint8_t count_ = 0;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_BUILTINS_FORM_H_
