#include "pipeline/ir/operations.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ModRef.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/ir/operation_table.h"

namespace weft {
namespace {

constexpr llvm::StringLiteral kHandlePrefix = "handle.";

void MangleName(llvm::StringRef name, llvm::raw_ostream& out) {
  for (const char c : name) out << (llvm::isAlnum(c) ? c : '_');
}

// Writes a name for `type` that holds no dot.
void Mangle(llvm::Type* type, llvm::raw_ostream& out) {
  if (type->isIntegerTy() || type->isFloatingPointTy()) {
    out << (type->isIntegerTy() ? 'i' : 'f') << type->getScalarSizeInBits();
  } else if (type->isPointerTy()) {
    out << 'p' << type->getPointerAddressSpace();
  } else if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    out << 'v' << vector->getNumElements();
    Mangle(vector->getElementType(), out);
  } else if (type->isArrayTy()) {
    out << 'a' << type->getArrayNumElements();
    Mangle(type->getArrayElementType(), out);
  } else if (IsHandleType(type)) {
    MangleName(type->getStructName().drop_front(kHandlePrefix.size()), out);
  } else if (type->isStructTy() || type->isTargetExtTy()) {
    out << 's';
    if (auto* extension = llvm::dyn_cast<llvm::TargetExtType>(type)) {
      MangleName(extension->getName(), out);
      for (const unsigned parameter : extension->int_params()) out << '_' << parameter;
    }
    for (llvm::Type* member : type->subtypes()) Mangle(member, out);
    out << 'e';
  } else {
    out << "void";
  }
}

void SetEffect(llvm::Function& function, Effect effect) {
  llvm::AttrBuilder attributes(function.getContext());
  attributes.addAttribute(llvm::Attribute::NoUnwind);
  if (effect == Effect::kConvergent || effect == Effect::kConvergentWrites ||
      effect == Effect::kMarksPlace) {
    attributes.addAttribute(llvm::Attribute::Convergent);
  }
  if (effect == Effect::kPure) attributes.addAttribute(llvm::Attribute::Speculatable);
  if (effect != Effect::kWrites && effect != Effect::kConvergentWrites) {
    // What may not return is never removed as unused.
    if (effect != Effect::kMarksPlace) attributes.addAttribute(llvm::Attribute::WillReturn);
    attributes.addMemoryAttr(effect == Effect::kReads ? llvm::MemoryEffects::readOnly()
                                                      : llvm::MemoryEffects::none());
  }
  function.addFnAttrs(attributes);
}

// Empty unless `value` is a variadic function, or a call to one.
llvm::StringRef SymbolOf(const llvm::Value* value) {
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(value)) value = call->getCalledOperand();
  const auto* function = llvm::dyn_cast<llvm::Function>(value);
  return function != nullptr && function->isVarArg() ? function->getName() : "";
}

llvm::StringRef NameIn(llvm::StringRef symbol) {
  if (!IsNeutralName(symbol) && !symbol.starts_with("spirv.")) return {};
  return symbol.take_front(symbol.rfind('.'));
}

}  // namespace

llvm::Function* DeclareOperation(llvm::Module& module, llvm::StringRef name, llvm::Type* result,
                                 Effect effect) {
  llvm::SmallString<64> symbol = name;
  llvm::raw_svector_ostream out(symbol);
  out << '.';
  Mangle(result, out);

  llvm::FunctionType* type = llvm::FunctionType::get(result, /*isVarArg=*/true);
  llvm::Function* function = module.getFunction(symbol);
  // Handle types may mangle alike.
  while (function != nullptr && function->getFunctionType() != type) {
    out << '_';
    function = module.getFunction(symbol);
  }
  if (function == nullptr) {
    function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, symbol, module);
    SetEffect(*function, effect);
  }
  return function;
}

llvm::CallInst* CallOperation(llvm::IRBuilderBase& builder, llvm::StringRef name,
                              llvm::Type* result, llvm::ArrayRef<llvm::Value*> operands,
                              Effect effect, llvm::Value* token) {
  llvm::Function* function =
      DeclareOperation(*builder.GetInsertBlock()->getModule(), name, result, effect);
  llvm::SmallVector<llvm::OperandBundleDef, 1> bundles;
  if (token != nullptr && function->isConvergent()) bundles.emplace_back("convergencectrl", token);
  return builder.CreateCall(function, operands, bundles);
}

llvm::Function* DeclareOperation(llvm::Module& module, IrOp operation, llvm::Type* result) {
  return DeclareOperation(module, RowOf(operation).name, result, RowOf(operation).effect);
}

llvm::CallInst* CallOperation(llvm::IRBuilderBase& builder, IrOp operation, llvm::Type* result,
                              llvm::ArrayRef<llvm::Value*> operands, llvm::Value* token) {
  const OperationRow& row = RowOf(operation);
  llvm::CallInst* call = CallOperation(builder, row.name, result, operands, row.effect, token);
  assert(operation != IrOp::kNone && HasTypes(*call, row.types));
  return call;
}

bool IsOperation(const llvm::Value* value, IrOp operation) {
  // Most names already differ in their start, and need no search for their end.
  const llvm::StringRef name = RowOf(operation).name;
  const llvm::StringRef symbol = SymbolOf(value);
  return symbol.starts_with(name) && NameIn(symbol) == name;
}

bool IsNeutralName(llvm::StringRef name) { return name.starts_with("hlsl."); }

llvm::StringRef OperationName(const llvm::Value* value) { return NameIn(SymbolOf(value)); }

llvm::Value* ConvergenceToken(const llvm::CallBase& call) {
  const auto bundle = call.getOperandBundle(llvm::LLVMContext::OB_convergencectrl);
  return bundle && !bundle->Inputs.empty() ? bundle->Inputs.front().get() : nullptr;
}

llvm::StructType* HandleType(llvm::LLVMContext& context, llvm::StringRef resource_type) {
  const std::string name = (kHandlePrefix + resource_type).str();
  if (llvm::StructType* known = llvm::StructType::getTypeByName(context, name)) return known;
  llvm::Type* word = llvm::Type::getInt32Ty(context);
  return llvm::StructType::create({word, word}, name);
}

bool IsHandleType(const llvm::Type* type) {
  const auto* record = llvm::dyn_cast<llvm::StructType>(type);
  return record != nullptr && record->hasName() && record->getName().starts_with(kHandlePrefix);
}

std::optional<DirectHandle> AsDirectHandle(llvm::Value* value) {
  auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  if (call == nullptr || call->arg_size() != 2 || !IsOperation(call, IrOp::kHandle)) {
    return std::nullopt;
  }
  auto* resource = llvm::dyn_cast<llvm::GlobalVariable>(call->getArgOperand(0));
  if (resource == nullptr) return std::nullopt;
  return DirectHandle{resource, call->getArgOperand(1)};
}

}  // namespace weft
