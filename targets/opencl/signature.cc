#include "targets/opencl/signature.h"

#include <cstddef>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/DerivedTypes.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::opencl {
namespace {

using enum Parameter::Kind;

struct Scalar {
  char code[6];
  Parameter::Kind kind;
  uint8_t width;
};

constexpr Scalar kScalars[] = {{"a", kSigned, 8},     {"c", kSigned, 8},    {"h", kUnsigned, 8},
                               {"s", kSigned, 16},    {"t", kUnsigned, 16}, {"i", kSigned, 32},
                               {"j", kUnsigned, 32},  {"l", kSigned, 64},   {"m", kUnsigned, 64},
                               {"x", kSigned, 64},    {"y", kUnsigned, 64}, {"Dh", kFloat, 16},
                               {"DF16_", kFloat, 16}, {"f", kFloat, 32},    {"d", kFloat, 64}};

// Takes a name with its length in front. Empty if there is none.
llvm::StringRef TakeName(llvm::StringRef& rest) {
  size_t length = 0;
  if (rest.consumeInteger(10, length)) return {};
  const llvm::StringRef name = rest.take_front(length);
  rest = rest.substr(length);
  return name;
}

Parameter TakeParameter(llvm::StringRef& rest, const Parameter& previous) {
  Parameter parameter;
  for (;;) {
    rest = rest.ltrim("KVr");
    if (rest.consume_front("P")) {
      parameter.is_pointer = true;
    } else if (rest.consume_front("U")) {  // an address space, or `_Atomic`
      TakeName(rest);
    } else if (rest.consume_front("Dv")) {
      rest.consumeInteger(10, parameter.lanes);
      rest.consume_front("_");
    } else {
      break;
    }
  }
  for (const Scalar& scalar : kScalars) {
    if (!rest.consume_front(scalar.code)) continue;
    parameter.kind = scalar.kind;
    parameter.width = scalar.width;
    return parameter;
  }
  if (rest.starts_with("S")) {
    rest = rest.split('_').second;
    return {previous.kind, previous.width, previous.lanes, parameter.is_pointer};
  }
  parameter.name = TakeName(rest);
  if (parameter.name.empty()) rest = rest.substr(1);
  return parameter;
}

}  // namespace

llvm::Type* Parameter::TypeIn(llvm::LLVMContext& context) const {
  if (kind == kOther || !llvm::is_contained({1U, 2U, 3U, 4U, 8U, 16U}, lanes)) return nullptr;
  llvm::Type* scalar = kind != kFloat ? llvm::Type::getIntNTy(context, width)
                       : width == 16  ? llvm::Type::getHalfTy(context)
                       : width == 32  ? llvm::Type::getFloatTy(context)
                                      : llvm::Type::getDoubleTy(context);
  return lanes == 1 ? scalar : llvm::FixedVectorType::get(scalar, lanes);
}

// An image is named as in `ocl_image2d_array_depth_wo`.
llvm::Type* Parameter::HandleIn(llvm::LLVMContext& context) const {
  if (is_pointer) return nullptr;
  if (name == "ocl_sampler") return llvm::TargetExtType::get(context, "spirv.Sampler");
  if (name == "ocl_event") return llvm::TargetExtType::get(context, "spirv.Event");
  llvm::StringRef rest = name;
  unsigned dimensions = 0;
  if (!rest.consume_front("ocl_image") || rest.consumeInteger(10, dimensions) ||
      dimensions - 1 > 2) {
    return nullptr;
  }
  const auto dim =
      rest.contains("buffer") ? static_cast<unsigned>(spv::Dim::Buffer) : dimensions - 1;
  const unsigned access = rest.ends_with("_wo") ? 1 : rest.ends_with("_rw") ? 2 : 0;
  return llvm::TargetExtType::get(
      context, "spirv.Image", llvm::Type::getVoidTy(context),
      {dim, rest.contains("depth"), rest.contains("array"), rest.contains("msaa"), 0, 0, access});
}

llvm::StringRef NameIn(llvm::StringRef symbol) {
  return symbol.consume_front("_Z") ? TakeName(symbol) : symbol.split('.').first;
}

bool IsTemplate(llvm::StringRef symbol) {
  return symbol.consume_front("_Z") && !TakeName(symbol).empty() && symbol.starts_with("I");
}

llvm::SmallVector<Parameter, 6> ParametersIn(llvm::StringRef symbol) {
  llvm::SmallVector<Parameter, 6> parameters;
  if (!symbol.consume_front("_Z") || TakeName(symbol).empty()) return parameters;
  symbol = symbol.split('.').first;
  while (!symbol.empty()) {
    parameters.push_back(
        TakeParameter(symbol, parameters.empty() ? Parameter() : parameters.back()));
  }
  return parameters;
}

}  // namespace weft::opencl
