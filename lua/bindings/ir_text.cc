#include "lua/bindings/ir_text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "lua/bindings/ir_calls.h"
#include "lua/bindings/ir_operands.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/run/read_ir.h"

namespace weft::lua {
namespace {

using llvm::StringRef;
namespace token = llvm::lltok;

constexpr llvm::StringLiteral kHost = "weft.host";

// What a text names.
struct Mentions {
  std::vector<std::string> globals;
  llvm::StringSet<> defined;
  llvm::SlotMapping slots;
};

// These could not be moved to another module, or would be trusted there before they are verified.
bool IsBarred(const llvm::LLLexer& lexer) {
  const StringRef name = lexer.getStrVal();
  if (lexer.getKind() == token::MetadataVar) return name == "dbg" || name.starts_with("DI");
  return llvm::is_contained(
      {token::DbgRecordType, token::kw_blockaddress, token::kw_alias, token::kw_ifunc,
       token::kw_comdat, token::kw_dso_local_equivalent, token::kw_no_cfi},
      lexer.getKind());
}

llvm::Expected<Mentions> Scan(llvm::LLLexer lexer, llvm::LLVMContext& context) {
  Mentions mentions;
  int depth = 0;
  bool in_heading = false;  // of a function, before its name
  token::Kind last = token::Eof;
  for (; lexer.Lex() != token::Eof && lexer.getKind() != token::Error; last = lexer.getKind()) {
    const token::Kind kind = lexer.getKind();
    if (IsBarred(lexer)) return Fail("a blockaddress, alias or debug information cannot be added");
    depth += llvm::is_contained({token::lparen, token::lsquare, token::lbrace, token::less}, kind);
    depth -=
        llvm::is_contained({token::rparen, token::rsquare, token::rbrace, token::greater}, kind);
    if (std::cmp_greater(depth, kMaxIrNesting)) return Fail("the brackets nest too deep");
    in_heading |= kind == token::kw_declare || kind == token::kw_define;
    if (kind == token::GlobalVar) mentions.globals.push_back(lexer.getStrVal());
    if (kind == token::GlobalVar ? std::exchange(in_heading, false)
                                 : kind == token::equal && last == token::GlobalVar) {
      mentions.defined.insert(mentions.globals.back());
    }
    if (kind != token::LocalVar) continue;
    llvm::StructType* type = llvm::StructType::getTypeByName(context, lexer.getStrVal());
    if (type != nullptr && !type->isOpaque()) mentions.slots.NamedTypes[type->getName()] = type;
  }
  return mentions;
}

// The parser declares intrinsics by itself.
void AddStandIns(const Mentions& mentions, llvm::Module& scratch, const llvm::Module& module) {
  for (const std::string& name : mentions.globals) {
    const llvm::GlobalValue* real = module.getNamedValue(name);
    if ((real == nullptr && !IsOperationName(name)) || name.starts_with("llvm.") ||
        mentions.defined.contains(name) || scratch.getNamedValue(name) != nullptr) {
      continue;
    }
    new llvm::GlobalVariable(scratch, llvm::Type::getInt8Ty(module.getContext()), false,
                             llvm::GlobalValue::ExternalLinkage, nullptr, name, nullptr,
                             llvm::GlobalValue::NotThreadLocal,
                             real != nullptr ? real->getAddressSpace() : 0);
  }
}

llvm::Expected<std::unique_ptr<llvm::Module>> Parse(StringRef source, llvm::Module& module,
                                                    bool name_the_line) {
  llvm::LLVMContext& context = module.getContext();
  // The parser is told of named types only when it is to read a type, so it gets one to read first.
  const std::string text = ("i8, " + source).str();
  llvm::SourceMgr sources;
  sources.setDiagHandler([](const llvm::SMDiagnostic&, void*) {});
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), {});
  llvm::SMDiagnostic failure;
  llvm::Expected<Mentions> mentions = Scan(llvm::LLLexer(text, sources, failure, context), context);
  if (!mentions) return mentions.takeError();

  auto scratch = std::make_unique<llvm::Module>("", context);
  scratch->setDataLayout(module.getDataLayout());
  AddStandIns(*mentions, *scratch, module);
  llvm::LLParser parser(text, sources, failure, scratch.get(), nullptr, context);
  llvm::Type* first = nullptr;
  unsigned length = 0;
  if (!parser.parseTypeAtBeginning(first, length, &mentions->slots) &&
      !parser.Run(/*UpgradeDebugInfo=*/false)) {
    return scratch;
  }
  return Fail((name_the_line ? "line " + llvm::itostr(failure.getLineNo()) + ": " : "") +
              failure.getMessage());
}

// Whether it only stands for something of the unit's, or for an operation.
bool IsReference(const llvm::GlobalObject& global, const llvm::Module& module) {
  return global.isDeclaration() && !global.hasMetadata(kDeclarationMetadata) &&
         (module.getNamedValue(global.getName()) != nullptr || IsOperationName(global.getName()));
}

llvm::Error CheckFits(const llvm::GlobalObject& global, const llvm::Module& module) {
  const std::string name = "@" + global.getName().str();
  const llvm::GlobalValue* own = module.getNamedValue(global.getName());
  if (IsReference(global, module)) {
    if (own == nullptr || own->getType() == global.getType()) return llvm::Error::success();
    return Fail("the unit has " + name + " in another address space");
  }
  if (own != nullptr && !global.hasLocalLinkage()) return Fail("the unit already has " + name);
  if (IsOperationName(global.getName())) return Fail(name + " is a name for an operation");
  const llvm::MDNode* declaration = global.getMetadata(kDeclarationMetadata);
  if (declaration == nullptr || IsWellFormedDeclaration(declaration)) return llvm::Error::success();
  return Fail("the declaration of " + name + " is malformed");
}

// Checks all of `scratch`, and makes it use the unit's own for what it only refers to.
llvm::Error Connect(llvm::Module& scratch, llvm::Module& module) {
  for (llvm::GlobalObject& global : scratch.global_objects()) {
    if (llvm::Error error = CheckFits(global, module)) return error;
  }
  for (llvm::GlobalObject& global : scratch.global_objects()) {
    if (!IsReference(global, module) || IsOperationName(global.getName())) continue;
    global.replaceAllUsesWith(module.getNamedValue(global.getName()));
  }
  for (llvm::Function& function : scratch) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      const auto* callee =
          call != nullptr ? llvm::dyn_cast<llvm::GlobalObject>(call->getCalledOperand()) : nullptr;
      if (callee == nullptr || !IsOperationName(callee->getName())) continue;
      if (llvm::Error error = BindOperation(*call, callee->getName(), module)) return error;
    }
  }
  for (llvm::GlobalObject& global : scratch.global_objects()) {
    if (!IsOperationName(global.getName()) || global.use_empty()) continue;
    return Fail("the operation @" + global.getName() + " can only be called");
  }
  return llvm::Error::success();
}

// One instruction, as the body of a function whose parameters and blocks are the arguments.
class InstructionText {
 public:
  explicit InstructionText(llvm::Function& user) : user_(user) {}

  // An integer or a boolean is spelled out, so that it fits any type and can be an index.
  llvm::Error Add(Slot argument) {
    const std::string name = "$" + llvm::utostr(spellings_.size() + 1);
    llvm::Value*& value = values_.emplace_back();
    lua_State* state = argument.state();
    if (lua_isinteger(state, argument.index()) != 0) {
      spellings_.push_back(llvm::itostr(lua_tointeger(state, argument.index())));
    } else if (llvm::Error error = ReadOperand(argument, user_).moveInto(value)) {
      return Fail(name + ": " + llvm::toString(std::move(error)));
    } else if (llvm::isa<llvm::BasicBlock>(value)) {
      labels_.push_back(name + ": unreachable\n");
      spellings_.push_back("%" + name);
    } else {
      parameters_.push_back(TypeText(value->getType()) + " %" + name);
      spellings_.push_back("%" + name);
    }
    return llvm::Error::success();
  }

  llvm::Expected<llvm::Instruction*> Make(StringRef text) {
    if (text.contains('\n')) return Fail("expected one instruction, on one line");
    llvm::Module& module = *user_.getParent();
    auto scratch = Parse(Wrapped(text), module, /*name_the_line=*/false);
    if (!scratch) return scratch.takeError();
    llvm::Function& host = *(*scratch)->getFunction(kHost);
    llvm::Instruction& instruction = host.front().front();
    const auto is_added = [&](const llvm::GlobalObject& global) {
      return &global != &host && !IsReference(global, module) &&
             !global.getName().starts_with("llvm.");
    };
    // The instruction, the `unreachable` after it, and one for each label.
    if (host.getInstructionCount() != labels_.size() + 2 ||
        llvm::is_contained(instruction.operands(), &instruction) ||
        llvm::any_of((*scratch)->global_objects(), is_added)) {
      return Fail("expected one instruction");
    }
    if (llvm::Error error = UseArguments(host, instruction)) return error;
    if (llvm::Error error = AdoptScratch(**scratch, module).takeError()) return error;
    instruction.removeFromParent();
    host.eraseFromParent();
    return &instruction;
  }

 private:
  std::string Wrapped(StringRef text) const {
    std::string line;
    for (size_t number = 0; !text.empty();) {
      const char c = text.front();
      text = text.drop_front();
      if (c != '$' || line.ends_with('@') || text.consumeInteger(10, number)) {
        line += c;
      } else {
        line +=
            number - 1 < spellings_.size() ? spellings_[number - 1] : "%$" + llvm::utostr(number);
      }
    }
    return ("define internal " + TypeText(user_.getReturnType()) + " @" + kHost + "(" +
            llvm::join(parameters_, ", ") + ") {\n" + line + "\nunreachable\n" +
            llvm::join(labels_, "") + "}\n")
        .str();
  }

  llvm::Error UseArguments(llvm::Function& host, llvm::Instruction& instruction) const {
    const auto real = [&](llvm::Value* value) -> llvm::Value* {
      size_t number = 0;
      // Metadata may wrap one of the stand-ins.
      if (value->getType()->isMetadataTy()) return nullptr;
      if (OwnerOf(value) != &host) return value;
      if (value->getName().substr(1).getAsInteger(10, number)) return nullptr;
      llvm::Value* argument = number - 1 < values_.size() ? values_[number - 1] : nullptr;
      return argument != nullptr && argument->getType() == value->getType() ? argument : nullptr;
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
    return llvm::Error::success();
  }

  llvm::Function& user_;
  std::vector<llvm::Value*> values_;
  std::vector<std::string> spellings_;
  std::vector<std::string> parameters_;
  std::vector<std::string> labels_;
};

}  // namespace

llvm::Expected<llvm::Type*> ParseType(StringRef text, llvm::Module& module) {
  auto scratch = Parse(("declare " + text + " @" + kHost + "()").str(), module, false);
  const llvm::Function* host = scratch ? (*scratch)->getFunction(kHost) : nullptr;
  if (host != nullptr) return host->getReturnType();
  llvm::consumeError(scratch.takeError());
  return Fail("'" + text + "' is not a type of the IR");
}

llvm::Expected<llvm::Instruction*> ParseInstruction(StringRef text, llvm::ArrayRef<Slot> arguments,
                                                    llvm::Function& user) {
  InstructionText parser(user);
  for (const Slot argument : arguments) {
    if (llvm::Error error = parser.Add(argument)) return error;
  }
  llvm::Expected<llvm::Instruction*> made = parser.Make(text);
  return made ? std::move(made) : Fail("in '" + text + "': " + llvm::toString(made.takeError()));
}

llvm::Expected<std::unique_ptr<llvm::Module>> ParseScratch(StringRef text, llvm::Module& module) {
  return Parse(text, module, /*name_the_line=*/true);
}

llvm::Expected<Adopted> AdoptScratch(llvm::Module& scratch, llvm::Module& module) {
  if (llvm::Error error = Connect(scratch, module)) return error;
  Adopted adopted;
  for (llvm::GlobalObject& global : scratch.global_objects()) {
    if (!IsReference(global, module)) adopted.emplace_back(global.getName(), &global);
  }
  for (llvm::GlobalObject* global : llvm::make_second_range(adopted)) {
    global->removeFromParent();
    if (auto* function = llvm::dyn_cast<llvm::Function>(global)) {
      module.getFunctionList().push_back(function);
    } else {
      module.insertGlobalVariable(llvm::cast<llvm::GlobalVariable>(global));
    }
  }
  return adopted;
}

}  // namespace weft::lua
