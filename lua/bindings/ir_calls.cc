#include "lua/bindings/ir_calls.h"

#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Module.h"
#include "lua/bindings/ir_operands.h"
#include "lua/bindings/ir_text.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/spirv/grammar.h"
#include "pipeline/support/near_name.h"

namespace weft::lua {
namespace {

using llvm::StringRef;

constexpr std::pair<const char*, uint16_t> kTraits[] = {
    {"atomic", OperationRow::kAtomic},
    {"derivative", OperationRow::kDerivative},
    {"ends_invocation", OperationRow::kEndsInvocation},
    {"gathers", OperationRow::kGathers},
    {"per_lane", OperationRow::kPerLane},
    {"per_wave", OperationRow::kPerWave},
    {"samples", OperationRow::kSamples},
};

StringRef NameOf(Effect effect) {
  switch (effect) {
    case Effect::kPure:
      return "pure";
    case Effect::kLooksUp:
      return "looks_up";
    case Effect::kReads:
      return "reads";
    case Effect::kWrites:
      return "writes";
    case Effect::kConvergent:
      return "convergent";
    case Effect::kConvergentWrites:
      return "convergent_writes";
    case Effect::kMarksPlace:
      return "marks_place";
  }
  return "";
}

// Whether it is one of SPIR-V's instructions that only compute, and so need no row.
bool IsPlainInstruction(StringRef name) {
  using enum spirv::InstructionClass;
  if (!name.consume_front("spirv.")) return false;
  if (name.consume_front("GLSL.")) {
    return spirv::FindExtended(spirv::ExtendedSet::kGlsl, std::string_view(name)) != nullptr;
  }
  const spirv::Entry* entry = spirv::FindOpcode(std::string_view(name));
  return entry != nullptr &&
         llvm::is_contained({kArithmetic, kBit, kConversion, kRelationalAndLogical},
                            entry->instruction_class);
}

bool IsCallable(StringRef name) {
  return OperationNamed(name).id != IrOp::kNone || IsPlainInstruction(name);
}

llvm::Error NoSuchOperation(StringRef name) {
  const auto names = llvm::map_range(OperationTable(),
                                     [](const OperationRow& row) -> StringRef { return row.name; });
  return Fail("there is no operation '" + name + "'" + DidYouMean(name, names));
}

llvm::Error WrongTypes(const llvm::CallInst& call, const OperationRow& row) {
  std::string types;
  for (const llvm::Value* operand : call.args()) {
    types += (types.empty() ? "" : ", ") + TypeText(operand->getType());
  }
  return Fail("'" + row.name + "' cannot make " + TypeText(call.getType()) + " of (" + types +
              "); its types are \"" + row.types + "\"");
}

llvm::Type* Innermost(llvm::Type* type) {
  while (type->isArrayTy()) type = type->getArrayElementType();
  return type;
}

llvm::Error CheckResource(const llvm::CallInst& handle) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(handle.getArgOperand(0));
  if (global == nullptr || !IsHandleType(Innermost(global->getValueType()))) {
    return Fail("'hlsl.handle' takes the global of a resource");
  }
  const std::optional<Declaration> declared = Declaration::Of(*global);
  if (!declared || !declared->attributes().Has(Attr::kUnused)) return llvm::Error::success();
  return Fail("the shader does not use '" + declared->name() +
              "', so its type was left out; -fspv-preserve-bindings keeps it");
}

// What a row's types say of the result, given the operands. Null if that is too little.
llvm::Type* ResultOf(const OperationRow& row, llvm::ArrayRef<llvm::Value*> operands,
                     llvm::LLVMContext& context) {
  if (row.types.starts_with("v")) return llvm::Type::getVoidTy(context);
  if (row.types.starts_with("b")) return llvm::Type::getInt1Ty(context);
  if (row.types.starts_with("w")) return llvm::Type::getInt32Ty(context);
  if (row.types.starts_with("p")) return llvm::PointerType::getUnqual(context);
  if (operands.empty() || !row.IsNeutral()) return nullptr;
  if (row.types.substr(2).starts_with("=")) return operands.front()->getType();
  if (row.Has(OperationRow::kAtomic)) return operands.back()->getType();
  const auto* resource = llvm::dyn_cast<llvm::GlobalVariable>(operands.front());
  return row.id == IrOp::kHandle && resource ? Innermost(resource->getValueType()) : nullptr;
}

llvm::Error InOperand(size_t position, llvm::Error error) {
  return Fail("operand " + llvm::Twine(position) + ": " + llvm::toString(std::move(error)));
}

// A number takes the type that the row asks for, where that is known by then.
llvm::Expected<std::vector<llvm::Value*>> ReadOperands(Slot table, const llvm::Function& user,
                                                       StringRef letters, llvm::Type* previous) {
  std::vector<llvm::Value*> operands;
  for (lua_Integer i = 2; i <= table.Length(); ++i) {
    const Scope scope(table.state());
    const Slot slot = table.At(i);
    letters.consume_front("~");
    llvm::Type* type = letters.starts_with("=")   ? previous
                       : letters.starts_with("f") ? llvm::Type::getFloatTy(user.getContext())
                                                  : nullptr;
    llvm::Expected<llvm::Value*> operand = type != nullptr && slot.type() != LUA_TUSERDATA
                                               ? ReadOperand(slot, user, type)
                                               : ReadOperand(slot, user);
    if (!operand) return InOperand(i - 1, operand.takeError());
    operands.push_back(*operand);
    previous = (*operand)->getType();
    letters = letters.substr(1);
  }
  return operands;
}

llvm::Expected<llvm::Instruction*> CallOperationNamed(StringRef name, Slot table,
                                                      llvm::Function& user) {
  if (!IsCallable(name)) return NoSuchOperation(name);
  const OperationRow& row = OperationNamed(name);
  std::optional<StringRef> spelled;
  if (llvm::Error error = Fields(table).Get("type", spelled).Finish()) return error;
  llvm::Type* result = nullptr;
  if (spelled) {
    if (llvm::Error error = ParseType(*spelled, *user.getParent()).moveInto(result)) return error;
  }
  auto operands = ReadOperands(table, user, row.types.substr(2), result);
  if (!operands) return operands.takeError();
  if (result == nullptr) result = ResultOf(row, *operands, user.getContext());
  if (result == nullptr) return Fail("'" + name + "' needs the `type` of its result");
  // A result that has one component for each of the operand's may be given by its scalar.
  if (row.types.substr(2).starts_with("~") && !operands->empty() &&
      (result->isIntegerTy() || result->isFloatingPointTy())) {
    result = operands->front()->getType()->getWithNewType(result);
  }
  auto* call = llvm::CallInst::Create(llvm::FunctionType::get(result, /*isVarArg=*/true),
                                      llvm::PoisonValue::get(user.getType()), *operands);
  if (llvm::Error error = BindOperation(*call, name, *user.getParent())) {
    call->deleteValue();
    return error;
  }
  return call;
}

llvm::Expected<llvm::Instruction*> CallFunction(llvm::Function& callee, Slot table,
                                                llvm::Function& user) {
  if (llvm::Error error = table.CheckKeys({})) return error;
  if (callee.getParent() != user.getParent()) return Fail("the function is of another unit");
  if (callee.isVarArg()) return Fail("call an operation by its name, not by its function");
  if (std::cmp_not_equal(table.Length() - 1, callee.arg_size())) {
    return Fail("@" + callee.getName() + " takes " + llvm::Twine(callee.arg_size()) +
                " operands, not " + llvm::Twine(table.Length() - 1));
  }
  std::vector<llvm::Value*> operands;
  for (const llvm::Argument& parameter : callee.args()) {
    const Scope scope(table.state());
    auto operand = ReadOperand(table.At(parameter.getArgNo() + 2), user, parameter.getType());
    if (!operand) return InOperand(parameter.getArgNo() + 1, operand.takeError());
    operands.push_back(*operand);
  }
  llvm::CallInst* call = llvm::CallInst::Create(&callee, operands);
  call->setCallingConv(callee.getCallingConv());
  return call;
}

}  // namespace

bool IsOperationName(StringRef name) { return IsNeutralName(name) || name.starts_with("spirv."); }

llvm::Error BindOperation(llvm::CallInst& call, StringRef name, llvm::Module& module) {
  // The unit may have more of SPIR-V's instructions than the table.
  llvm::Function* declared = module.getFunction(name);
  if (declared != nullptr && !IsNeutralName(name) && declared->isVarArg() &&
      declared->getReturnType() == call.getType()) {
    call.setCalledFunction(declared);
    return llvm::Error::success();
  }
  const StringRef bare = IsCallable(name) ? name : name.rsplit('.').first;
  if (!IsCallable(bare)) return NoSuchOperation(bare.contains('.') ? bare : name);
  const OperationRow& row = OperationNamed(bare);
  if (!HasTypes(call, row.types)) return WrongTypes(call, row);
  if (row.id == IrOp::kHandle) {
    if (llvm::Error error = CheckResource(call)) return error;
  }
  call.setCalledFunction(DeclareOperation(module, bare, call.getType(), row.effect));
  return llvm::Error::success();
}

llvm::Expected<llvm::Instruction*> MakeCall(Slot table, llvm::Function& user) {
  const Slot head = table.At(1);
  if (head.type() == LUA_TSTRING) {
    return CallOperationNamed(lua_tostring(head.state(), head.index()), table, user);
  }
  const FunctionHandle* callee = head.GetIf<FunctionHandle>();
  if (callee == nullptr) return head.Mismatch("a function or the name of an operation first");
  if (llvm::Error error = callee->Check()) return error;
  return CallFunction(*callee->get(), table, user);
}

Record TraitSet(uint16_t traits) {
  Record set;
  for (const auto& [name, trait] : kTraits) {
    if ((traits & trait) != 0) set.push_back({name, true});
  }
  return set;
}

std::vector<Record> Operations(Call&) {
  std::vector<Record> rows;
  for (const OperationRow& row : OperationTable()) {
    rows.push_back({{"name", StringRef(row.name)},
                    {"types", StringRef(row.types)},
                    {"effect", NameOf(row.effect)},
                    {"traits", TraitSet(row.traits)},
                    {"meaning", StringRef(row.meaning)}});
  }
  return rows;
}

}  // namespace weft::lua
