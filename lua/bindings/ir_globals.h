// How scripts add functions, globals and resources to a unit, and change what they declare.

#ifndef LUA_BINDINGS_IR_GLOBALS_H_
#define LUA_BINDINGS_IR_GLOBALS_H_

#include <string>

#include "lua/bindings/ir_handles.h"

namespace weft::lua {

// These give a handle for each new function and global, by its name in the text.
llvm::Expected<Record> AddIr(Call& call, const UnitHandle& unit, llvm::StringRef text);
llvm::Expected<Record> AddHlsl(Call& call, const UnitHandle& unit, std::string text);

llvm::Expected<Datum> MakeConstant(Call& call, const UnitHandle& unit, llvm::StringRef type,
                                   Slot value);

// The attribute's arguments follow its name.
llvm::Error AddAttribute(Call& call, IrRef self, llvm::StringRef name);
llvm::Error RemoveAttribute(Call& call, IrRef self, llvm::StringRef name);

}  // namespace weft::lua

#endif  // LUA_BINDINGS_IR_GLOBALS_H_
