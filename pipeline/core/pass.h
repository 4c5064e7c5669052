// A pass is a constant description and one function. Its folder defines one function that
// returns it:
//
//   const Pass& BranchCleanup() {
//     static constexpr Pass kPass = {.name = "branch-cleanup", .summary = "...", .run = Run};
//     return kPass;
//   }

#ifndef PIPELINE_CORE_PASS_H_
#define PIPELINE_CORE_PASS_H_

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace weft {

struct Unit;

enum class Form : uint8_t { kSource, kIr, kSpirv, kBinary };

enum class Outcome : uint8_t { kUnchanged, kChanged, kFailed };

inline Outcome ChangedIf(bool changed) { return changed ? Outcome::kChanged : Outcome::kUnchanged; }

enum class Property : uint8_t;  // in property.h

class Properties {
 public:
  constexpr Properties() = default;
  constexpr Properties(std::initializer_list<Property> properties) {
    for (const Property property : properties) bits_ |= Bit(property);
  }

  constexpr bool Has(Property property) const { return (bits_ & Bit(property)) != 0; }
  constexpr bool HasAll(Properties other) const { return (other.bits_ & ~bits_) == 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr void Add(Properties other) { bits_ |= other.bits_; }
  constexpr void Remove(Properties other) { bits_ &= ~other.bits_; }
  bool operator==(const Properties&) const = default;

 private:
  static constexpr uint32_t Bit(Property property) { return 1U << static_cast<unsigned>(property); }

  uint32_t bits_ = 0;
};

// The type of an option is that of its default.
struct PassOption {
  std::string_view name;
  std::string_view summary;
  std::variant<bool, int64_t, std::string_view> default_value;
};

// The options of one occurrence of a pass, with the defaults filled in.
struct PassArguments {
  using Value = std::variant<bool, int64_t, std::string>;

  bool Bool(std::string_view name) const { return std::get<bool>(values.find(name)->second); }
  int64_t Int(std::string_view name) const { return std::get<int64_t>(values.find(name)->second); }
  const std::string& String(std::string_view name) const {
    return std::get<std::string>(values.find(name)->second);
  }

  std::map<std::string, Value, std::less<>> values;
};

// Where a property does not hold, in words; nothing if it holds.
using Flaw = std::optional<std::string>;

struct Pass {
  std::string_view name;
  std::string_view summary;
  Form takes = Form::kIr;
  Form gives = takes;  // the runner sets the unit's form
  std::span<const PassOption> options = {};

  // Its contract, which docs/writing-a-pass.md explains. A pass must come after those that provide
  // what it needs, and before those that provide what it invalidates.
  Properties needs = {};
  Properties provides = {};
  Properties invalidates = {};
  // The passes whose work it does too, on the functions that it changes.
  std::span<const std::string_view> includes = {};
  // Checks what it provides, of a unit in the form that it gives. It must find no flaw after a run.
  Flaw (*verify)(const Unit& unit) = nullptr;
  // Whether a unit with these options, language and target can give it work. It looks at no code.
  // Null for always.
  bool (*applies)(const Unit& unit) = nullptr;
  // Whether this unit's code makes it rely on one of its needs. Null for always.
  bool (*relies_on)(const Unit& unit, Property need) = nullptr;

  // Fails only after adding an error to the unit.
  Outcome (*run)(Unit& unit, const PassArguments& arguments) = nullptr;
};

}  // namespace weft

#endif  // PIPELINE_CORE_PASS_H_
