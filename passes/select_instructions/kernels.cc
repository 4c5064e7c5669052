#include "passes/select_instructions/kernels.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Metadata.h"

namespace weft::selection {
namespace {

struct Scalar {
  char name[8];
  unsigned width;
  bool is_float = false;
};

// In the order in which VecTypeHint numbers them.
constexpr Scalar kScalars[] = {{"char", 8},         {"short", 16},      {"int", 32},
                               {"long", 64},        {"half", 16, true}, {"float", 32, true},
                               {"double", 64, true}};

llvm::Type* TypeOf(const Scalar& scalar, llvm::LLVMContext& context) {
  if (!scalar.is_float) return llvm::Type::getIntNTy(context, scalar.width);
  if (scalar.width == 16) return llvm::Type::getHalfTy(context);
  return scalar.width == 32 ? llvm::Type::getFloatTy(context) : llvm::Type::getDoubleTy(context);
}

llvm::StringRef TextFor(const llvm::Argument& parameter, llvm::StringRef kind) {
  const llvm::MDNode* list = parameter.getParent()->getMetadata(kind);
  if (list == nullptr || list->getNumOperands() != parameter.getParent()->arg_size()) return {};
  const auto* text = llvm::dyn_cast_or_null<llvm::MDString>(list->getOperand(parameter.getArgNo()));
  return text != nullptr ? text->getString() : "";
}

}  // namespace

// Clang writes `uint*`, `_Atomic(int)*` or `float __attribute__((ext_vector_type(4)))*`.
llvm::Type* DeclaredPointee(const llvm::Argument& parameter) {
  llvm::StringRef text = TextFor(parameter, "kernel_arg_base_type");
  if (!text.consume_back("*")) return nullptr;
  if (text.consume_front("_Atomic(")) text.consume_back(")");
  if (!text.consume_front("unsigned ")) text.consume_front("u");
  for (const Scalar& scalar : kScalars) {
    if (!text.consume_front(scalar.name)) continue;
    llvm::Type* type = TypeOf(scalar, parameter.getContext());
    if (text.empty()) return type;
    unsigned lanes = 0;
    const bool is_vector = text.consume_front(" __attribute__((ext_vector_type(") &&
                           text.consume_back(")))") && !text.getAsInteger(10, lanes) &&
                           llvm::is_contained({2U, 3U, 4U, 8U, 16U}, lanes);
    return is_vector ? llvm::FixedVectorType::get(type, lanes) : nullptr;
  }
  return nullptr;
}

llvm::StringRef DeclaredName(const llvm::Argument& parameter) {
  return TextFor(parameter, "kernel_arg_name");
}

std::optional<uint32_t> VectorTypeHint(const llvm::Function& kernel) {
  const llvm::MDNode* hint = kernel.getMetadata("vec_type_hint");
  const auto* value = hint != nullptr && hint->getNumOperands() != 0
                          ? llvm::mdconst::dyn_extract_or_null<llvm::Constant>(hint->getOperand(0))
                          : nullptr;
  if (value == nullptr) return std::nullopt;
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(value->getType());
  for (const auto [number, scalar] : llvm::enumerate(kScalars)) {
    if (TypeOf(scalar, kernel.getContext()) != value->getType()->getScalarType()) continue;
    return (vector != nullptr ? vector->getNumElements() << 16 : 0) | number;
  }
  return std::nullopt;
}

}  // namespace weft::selection
