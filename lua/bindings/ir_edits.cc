#include "lua/bindings/ir_edits.h"

#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "pipeline/run/read_ir.h"

namespace weft::lua {
namespace {

using llvm::StringRef;

constexpr int kFirstOperandArgument = 3;  // after the handle and the text

std::string TypeText(const llvm::Type* type) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  type->print(stream, /*IsForDebug=*/false, /*NoDetails=*/true);
  return text;
}

const llvm::Function* OwnerOf(const llvm::Value* value) {
  if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value)) {
    return instruction->getFunction();
  }
  if (const auto* block = llvm::dyn_cast<llvm::BasicBlock>(value)) return block->getParent();
  const auto* parameter = llvm::dyn_cast<llvm::Argument>(value);
  return parameter != nullptr ? parameter->getParent() : nullptr;
}

// A handle's value, if it can be used in `function`.
llvm::Expected<llvm::Value*> ReadUsable(Slot slot, const llvm::Function& function) {
  IrRef ref;
  if (llvm::Error error = Read(slot, ref)) return error;
  llvm::Value* value = ref.value;
  if (&value->getContext() != &function.getContext()) return Fail("the value is of another unit");
  if (const llvm::Function* owner = OwnerOf(value); owner != nullptr && owner != &function) {
    return Fail("the value is of @" + owner->getName() + ", not of @" + function.getName());
  }
  if (value->getType()->isVoidTy()) return Fail("that instruction has no result");
  return value;
}

llvm::Expected<llvm::Value*> ReadOfType(Slot slot, llvm::Type* type, const llvm::Function& user) {
  lua_State* state = slot.state();
  if (slot.type() == LUA_TBOOLEAN && type->isIntOrIntVectorTy(1)) {
    return llvm::ConstantInt::getBool(type, lua_toboolean(state, slot.index()) != 0);
  }
  if (slot.type() == LUA_TNUMBER && type->isFPOrFPVectorTy()) {
    return llvm::ConstantFP::get(type, lua_tonumber(state, slot.index()));
  }
  if (slot.type() == LUA_TNUMBER && type->isIntOrIntVectorTy()) {
    int64_t number = 0;
    if (llvm::Error error = Read(slot, number)) return error;
    const unsigned width = type->getScalarSizeInBits();
    if (!llvm::isIntN(width, number) && !llvm::isUIntN(width, number)) {
      return Fail(llvm::Twine(number) + " does not fit in " + TypeText(type));
    }
    return llvm::ConstantInt::get(type, llvm::APInt(64, number).sextOrTrunc(width));
  }
  if (slot.type() != LUA_TUSERDATA) return slot.Mismatch("a value of type " + TypeText(type));
  llvm::Expected<llvm::Value*> value = ReadUsable(slot, user);
  if (!value || (*value)->getType() == type) return value;
  return Fail("expected a value of type " + TypeText(type) + ", got " +
              TypeText((*value)->getType()));
}

// LLVM's parser reads only whole modules. So the instruction is parsed in a scratch module, with a
// stand-in for each operand and global, and then moved.
class InstructionParser {
 public:
  explicit InstructionParser(llvm::Function& function)
      : function_(function), module_(*function.getParent()), scratch_("", function.getContext()) {}

  llvm::Expected<llvm::Instruction*> Parse(StringRef text, llvm::ArrayRef<llvm::Value*> operands) {
    if (text.contains('\n') || text.contains("blockaddress") || text.size() > kMaxIrNesting) {
      return Fail("expected one instruction, on one short line, without a blockaddress");
    }
    for (const llvm::GlobalValue& global : module_.global_values()) {
      if (!global.hasName() || !text.contains(global.getName())) continue;
      new llvm::GlobalVariable(scratch_, llvm::Type::getInt8Ty(module_.getContext()), false,
                               llvm::GlobalValue::ExternalLinkage, nullptr, global.getName(),
                               nullptr, llvm::GlobalValue::NotThreadLocal,
                               global.getAddressSpace());
    }
    if (llvm::Error error = Run(Wrapped(text, operands))) return error;
    llvm::Function& host = *scratch_.getFunction(kHost);
    llvm::Instruction& instruction = host.front().front();
    // The instruction, the `unreachable` after it, and one for each label.
    const size_t labels = llvm::count_if(operands, llvm::IsaPred<llvm::BasicBlock>);
    if (host.getInstructionCount() != labels + 2 ||
        llvm::is_contained(instruction.operands(), &instruction)) {
      return Fail("expected one instruction");
    }
    if (llvm::Error error = Reconnect(host, instruction, operands)) return error;
    instruction.removeFromParent();
    return &instruction;
  }

 private:
  static constexpr llvm::StringLiteral kHost = "weft.host";

  std::string Wrapped(StringRef text, llvm::ArrayRef<llvm::Value*> operands) const {
    std::vector<std::string> parameters;
    std::string labels;
    for (const auto [index, operand] : llvm::enumerate(operands)) {
      const std::string name = "$" + llvm::utostr(index + 1);
      if (llvm::isa<llvm::BasicBlock>(operand)) {
        labels += name + ": unreachable\n";
      } else {
        parameters.push_back(TypeText(operand->getType()) + " %" + name);
      }
    }
    std::string line;
    for (const char c : text) line += c == '$' && !line.ends_with('@') ? "%$" : std::string(1, c);
    return ("define " + TypeText(function_.getReturnType()) + " @" + kHost + "(" +
            llvm::join(parameters, ", ") + ") {\n" + line + "\nunreachable\n" + labels + "}\n")
        .str();
  }

  llvm::Error Run(const std::string& source) {
    llvm::SlotMapping slots;
    for (llvm::StructType* type : module_.getIdentifiedStructTypes()) {
      if (type->hasName()) slots.NamedTypes[type->getName()] = type;
    }
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(source), {});
    llvm::SMDiagnostic failure;
    llvm::LLParser parser(source, sources, failure, &scratch_, nullptr, module_.getContext(),
                          &slots);
    return parser.Run(false) ? Fail(failure.getMessage()) : llvm::Error::success();
  }

  llvm::Error Reconnect(llvm::Function& host, llvm::Instruction& instruction,
                        llvm::ArrayRef<llvm::Value*> operands) {
    const auto real = [&](llvm::Value* value) -> llvm::Value* {
      size_t number = 0;
      if (OwnerOf(value) != &host) return value;
      if (value->getName().drop_front().getAsInteger(10, number)) return nullptr;
      return number - 1 < operands.size() ? operands[number - 1] : nullptr;
    };
    auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
    if (!llvm::all_of(instruction.operand_values(), real) ||
        (phi != nullptr && !llvm::all_of(phi->blocks(), real)) || !host.use_empty()) {
      return Fail("name the values and blocks of the function as $1, $2...");
    }
    for (llvm::Use& use : instruction.operands()) use.set(real(use.get()));
    for (unsigned i = 0; phi != nullptr && i < phi->getNumIncomingValues(); ++i) {
      phi->setIncomingBlock(i, llvm::cast<llvm::BasicBlock>(real(phi->getIncomingBlock(i))));
    }
    for (llvm::GlobalVariable& global : scratch_.globals()) {
      global.replaceAllUsesWith(module_.getNamedValue(global.getName()));
    }
    // The parser declares intrinsics by itself.
    for (llvm::Function& intrinsic : scratch_) {
      if (&intrinsic == &host) continue;
      intrinsic.replaceAllUsesWith(
          module_.getOrInsertFunction(intrinsic.getName(), intrinsic.getFunctionType())
              .getCallee());
    }
    return llvm::Error::success();
  }

  llvm::Function& function_;
  llvm::Module& module_;
  llvm::Module scratch_;
};

llvm::Expected<Datum> Insert(Call& call, const IrRef& anchor, llvm::BasicBlock& block,
                             llvm::BasicBlock::iterator place, StringRef text) {
  std::vector<llvm::Value*> operands;
  for (int i = kFirstOperandArgument; i <= lua_gettop(call.state); ++i) {
    if (llvm::Error error =
            ReadUsable({call.state, i}, *block.getParent()).moveInto(operands.emplace_back())) {
      return Fail("$" + llvm::Twine(operands.size()) + ": " + llvm::toString(std::move(error)));
    }
  }
  llvm::Expected<llvm::Instruction*> made =
      InstructionParser(*block.getParent()).Parse(text, operands);
  if (!made) return Fail("in '" + text + "': " + llvm::toString(made.takeError()));
  (*made)->insertInto(&block, place);
  if (const auto* neighbour = llvm::dyn_cast<llvm::Instruction>(anchor.value)) {
    (*made)->setDebugLoc(neighbour->getDebugLoc());
  }
  anchor.state->Touch();
  return anchor.Wrap(*made);
}

}  // namespace

llvm::MutableArrayRef<llvm::Use> VisibleOperands(llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return {instruction.op_begin(),
          call != nullptr ? call->arg_size() : instruction.getNumOperands()};
}

llvm::Error SetOperand(Call&, const InstructionHandle& self, int64_t position, Slot value) {
  const llvm::MutableArrayRef<llvm::Use> operands = VisibleOperands(*self.get());
  if (position < 1 || position > std::ssize(operands)) {
    return Fail("there is no operand " + llvm::Twine(position) + " among " +
                llvm::Twine(operands.size()));
  }
  llvm::Use& use = operands[position - 1];
  llvm::Expected<llvm::Value*> replacement =
      ReadOfType(value, use->getType(), *self->getFunction());
  if (!replacement) return replacement.takeError();
  if (*replacement == use.get()) return llvm::Error::success();
  use.set(*replacement);
  self.state->Touch();
  return llvm::Error::success();
}

llvm::Error ReplaceUses(Call&, const InstructionHandle& self, Slot value) {
  llvm::Expected<llvm::Value*> replacement =
      ReadOfType(value, self->getType(), *self->getFunction());
  if (!replacement) return replacement.takeError();
  if (*replacement == self.get()) return Fail("an instruction cannot replace itself");
  if (!self->use_empty()) self.state->Touch();
  // The replacement is often computed from the old value.
  self->replaceUsesWithIf(*replacement,
                          [&](llvm::Use& use) { return use.getUser() != *replacement; });
  return llvm::Error::success();
}

llvm::Error ReplaceInstruction(Call& call, const InstructionHandle& self, Slot value) {
  // One without a result, such as a branch, just gives way.
  if (!self->getType()->isVoidTy()) {
    if (llvm::Error error = ReplaceUses(call, self, value)) return error;
  }
  return EraseInstruction(call, self);
}

llvm::Error EraseInstruction(Call&, const InstructionHandle& self) {
  if (!self->use_empty()) return Fail("this instruction is still in use, so it cannot be erased");
  self->eraseFromParent();
  self.state->Touch();
  return llvm::Error::success();
}

llvm::Expected<Datum> InsertBefore(Call& call, const InstructionHandle& self, StringRef text) {
  return Insert(call, self, *self->getParent(), self->getIterator(), text);
}

llvm::Expected<Datum> InsertAfter(Call& call, const InstructionHandle& self, StringRef text) {
  return Insert(call, self, *self->getParent(), std::next(self->getIterator()), text);
}

llvm::Expected<Datum> AppendInstruction(Call& call, const BlockHandle& self, StringRef text) {
  return Insert(call, self, *self.get(), self->end(), text);
}

}  // namespace weft::lua
