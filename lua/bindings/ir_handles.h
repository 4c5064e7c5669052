// The parts of a unit's IR, as Lua holds them. LLVM clears a handle when its value is deleted, so a
// script can keep one for as long as it likes, and gets an error once it is stale.

#ifndef LUA_BINDINGS_IR_HANDLES_H_
#define LUA_BINDINGS_IR_HANDLES_H_

#include <memory>
#include <optional>
#include <vector>

#include "llvm/IR/BasicBlock.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/ValueHandle.h"
#include "lua/bindings/binding.h"
#include "lua/bindings/unit_handle.h"

namespace weft::lua {

// Any of the handles below.
struct IrRef {
  llvm::Error Check() const;
  const void* Identity() const { return state->unit != nullptr ? value : nullptr; }
  // A handle of the right class to another part of the same unit; nil for null.
  Datum Wrap(llvm::Value* other) const;

  std::shared_ptr<UnitState> state;
  llvm::WeakVH value;
};

llvm::Error Read(Slot slot, IrRef& ref);

template <typename T>
struct IrHandle : IrRef {
  static const Class& Descriptor();
  T* get() const { return llvm::cast<T>(static_cast<llvm::Value*>(value)); }
  T* operator->() const { return get(); }
};

using FunctionHandle = IrHandle<llvm::Function>;
using BlockHandle = IrHandle<llvm::BasicBlock>;
using InstructionHandle = IrHandle<llvm::Instruction>;
using ValueHandle = IrHandle<llvm::Value>;  // a parameter, global or constant

template <>
const Class& FunctionHandle::Descriptor();
template <>
const Class& BlockHandle::Descriptor();
template <>
const Class& InstructionHandle::Descriptor();
template <>
const Class& ValueHandle::Descriptor();

// Fails unless the unit is in Form::kIr.
llvm::Error CheckHasIr(const UnitHandle& unit);

// Members of a unit.
llvm::Expected<Iterator> Functions(Call& call, const UnitHandle& unit);
llvm::Expected<Iterator> Globals(Call& call, const UnitHandle& unit);
llvm::Expected<Iterator> Instructions(Call& call, const UnitHandle& unit);
llvm::Expected<Datum> FindGlobal(Call& call, const UnitHandle& unit, llvm::StringRef name);

Datum LocationRecord(const Location& location);

}  // namespace weft::lua

#endif  // LUA_BINDINGS_IR_HANDLES_H_
