// What scripts would otherwise have to parse out of the IR's text. Each gives nil where it does not
// apply.

#ifndef LUA_BINDINGS_IR_DETAILS_H_
#define LUA_BINDINGS_IR_DETAILS_H_

#include "lua/bindings/ir_handles.h"

namespace weft::lua {

// Of constants.
Datum ScalarOf(Call& call, IrRef self);
Datum UnsignedOf(Call& call, IrRef self);
Datum ElementsOf(Call& call, IrRef self);
bool IsUndefined(Call& call, IrRef self);

// Of globals, functions and parameters.
Datum DeclarationOf(Call& call, IrRef self);
Datum InitializerOf(Call& call, IrRef self);

// Of a global, an `alloca` or a `getelementptr`.
Datum ElementTypeOf(Call& call, IrRef self);
// LLVM's, of a function or a call.
Datum LlvmAttributesOf(Call& call, IrRef self);

// Of instructions.
Datum PredicateOf(Call& call, const InstructionHandle& self);
Record FlagsOf(Call& call, const InstructionHandle& self);
Datum IndicesOf(Call& call, const InstructionHandle& self);
Datum IncomingOf(Call& call, const InstructionHandle& self);
Datum CasesOf(Call& call, const InstructionHandle& self);
Record TraitSetOf(Call& call, const InstructionHandle& self);
Datum PlaceOf(Call& call, const InstructionHandle& self);

llvm::Expected<Record> TypeInfo(Call& call, const UnitHandle& unit, llvm::StringRef text);

}  // namespace weft::lua

#endif  // LUA_BINDINGS_IR_DETAILS_H_
