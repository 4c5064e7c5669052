// Calls, by what their callee turns out to be.

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "passes/select_instructions/conversions.h"
#include "passes/select_instructions/entry_points.h"
#include "passes/select_instructions/memory.h"
#include "passes/select_instructions/selector.h"
#include "pipeline/core/target.h"

namespace weft::selection {
namespace {

using spv::StorageClass;

// The part of the memory at `pointer` that a parameter of this type stands for.
Id ArgumentMemory(Selector& s, llvm::Value* pointer, const Type* parameter) {
  llvm::Type* shape = s.types.Shape(parameter->element);
  return shape != nullptr ? PointerTo(s, pointer, shape) : s.Get(pointer);
}

// With logical addressing a pointer argument must be a whole variable of the caller, so anything
// else goes through one.
Id SelectFunctionCall(Selector& s, llvm::CallInst& call, const Callee& callee) {
  Words operands = {callee.id};
  llvm::SmallVector<std::pair<Id, Id>, 2> copies;
  for (const auto [argument, type] : llvm::zip(call.args(), callee.parameters)) {
    if (!argument->getType()->isPointerTy() || s.builder.kernel()) {
      operands.push_back(s.Get(argument, type));
      continue;
    }
    const Id memory = ArgumentMemory(s, argument, type);
    if (s.builder.failed()) return 0;
    if (call.isByValArgument(argument.getOperandNo())) {
      operands.push_back(s.Variable(type->element));
      Store(s, operands.back(), Load(s, memory));
      continue;
    }
    if (s.TypeOf(memory) == type && s.Definition(memory).opcode != Op::OpAccessChain) {
      operands.push_back(memory);
      continue;
    }
    const StorageClass storage = s.TypeOf(memory)->storage;
    if (storage != StorageClass::Function && storage != StorageClass::Private) {
      return s.Fail(callee.result, "'" + call.getCalledFunction()->getName() +
                                       "' takes a pointer to shared memory, so it must be inlined");
    }
    operands.push_back(s.Variable(type->element));
    Store(s, operands.back(), Load(s, memory));
    copies.emplace_back(memory, operands.back());
  }
  const Id result = s.Emit(Op::OpFunctionCall, callee.result, operands);
  for (const auto& [memory, copy] : copies) Store(s, memory, Load(s, copy));
  return result;
}

// No other module defines what a compiler's reserved names stand for.
bool CanBeImported(const Unit& unit, const llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  return unit.target().HasPhysicalPointers() ||
         (MayImport(unit) && !name.contains("__spirv_") && !name.starts_with("__hlsl_"));
}

Id SelectBuiltIn(Selector& s, llvm::CallInst& call, const Callee& callee) {
  const auto built_in = static_cast<spv::BuiltIn>(callee.number);
  const bool is_triangle = built_in == spv::BuiltIn::HitTriangleVertexPositionsKHR;
  const Id variable =
      s.globals.BuiltIn(built_in, is_triangle ? s.types.TriangleCorners() : s.PlainOf(&call));
  return s.builder.failed() ? 0 : AsValue(s, Load(s, variable), call.getType());
}

}  // namespace

Id SelectCall(Selector& s, llvm::CallInst& call) {
  llvm::Function* function = call.getCalledFunction();
  if (function == nullptr) return s.Unsupported(call);
  const Callee& callee = s.functions.Get(*function);
  switch (callee.kind) {
    case Callee::Kind::kUnsupported:
      break;
    case Callee::Kind::kIgnored:
      return 0;
    case Callee::Kind::kIdentity:
      if (call.arg_empty() || call.getArgOperand(0)->getType() != call.getType()) break;
      return s.Get(call.getArgOperand(0));
    case Callee::Kind::kFunction:
      if (function->isDeclaration() && !Declaration::Of(*function) &&
          !CanBeImported(s.builder.unit(), *function)) {
        return s.Fail(callee.result, "'" + function->getName() + "' is called but never defined");
      }
      return SelectFunctionCall(s, call, callee);
    case Callee::Kind::kInstruction:
    case Callee::Kind::kExtended:
      return SelectOperation(s, call, callee);
    case Callee::Kind::kBuiltIn:
      return SelectBuiltIn(s, call, callee);
    case Callee::Kind::kInline:
      return SelectInlineSpirv(s, call);
    case Callee::Kind::kHandle:
      return SelectHandle(s, call);
    case Callee::Kind::kBuffer:
      return SelectBuffer(s, call);
    case Callee::Kind::kAddress:
      return SelectAddress(s, call);
  }
  return s.Unsupported(call);
}

}  // namespace weft::selection
