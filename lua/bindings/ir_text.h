// A script's text in LLVM's syntax. It can name the unit's globals and types, and any operation.
//
// LLVM's parser reads only whole modules, and leaves a broken one behind when it fails. So the text
// is parsed in a scratch module, with a stand-in for each thing that it names, and then moved.

#ifndef LUA_BINDINGS_IR_TEXT_H_
#define LUA_BINDINGS_IR_TEXT_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "llvm/IR/Module.h"
#include "lua/bindings/binding.h"

namespace weft::lua {

llvm::Expected<llvm::Type*> ParseType(llvm::StringRef text, llvm::Module& module);

// An instruction that is in no block yet. $1, $2... in the text are the arguments.
llvm::Expected<llvm::Instruction*> ParseInstruction(llvm::StringRef text,
                                                    llvm::ArrayRef<Slot> arguments,
                                                    llvm::Function& user);

// A scratch module with the text's functions and globals.
llvm::Expected<std::unique_ptr<llvm::Module>> ParseScratch(llvm::StringRef text,
                                                           llvm::Module& module);

// Moves the functions and globals of `scratch` to `module`, whose own take the place of what
// `scratch` only refers to. Gives them by their old names: an internal one may have a new one.
using Adopted = std::vector<std::pair<std::string, llvm::GlobalObject*>>;
llvm::Expected<Adopted> AdoptScratch(llvm::Module& scratch, llvm::Module& module);

}  // namespace weft::lua

#endif  // LUA_BINDINGS_IR_TEXT_H_
