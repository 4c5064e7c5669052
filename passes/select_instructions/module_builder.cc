#include "passes/select_instructions/module_builder.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "passes/select_instructions/types.h"
#include "pipeline/core/target.h"

namespace weft::selection {
namespace {

// Longer text would not fit an instruction. Only debug names and strings can be that long.
llvm::StringRef Fitted(llvm::StringRef text) { return text.take_front(4 * (kMaxOperands - 1)); }

}  // namespace

ModuleBuilder::ModuleBuilder(Unit& unit)
    : unit_(unit), kernel_(unit.target().HasPhysicalPointers()), facts_(1) {
  module_.version = unit.SpirvVersion();
}

Id ModuleBuilder::NewId(const Type* type) {
  facts_.push_back({.type = type});
  return module_.NewId();
}

void ModuleBuilder::Add(Section section, Op opcode, llvm::ArrayRef<uint32_t> operands) {
  module_[section].push_back({.opcode = opcode, .operands{operands.begin(), operands.end()}});
}

Id ModuleBuilder::AddGlobal(Op opcode, const Type* type, llvm::ArrayRef<uint32_t> operands) {
  const Id id = NewId(type);
  module_[Section::kGlobals].push_back({opcode, type->id, id, {operands.begin(), operands.end()}});
  return id;
}

Id ModuleBuilder::InternGlobal(Op opcode, const Type* type, llvm::ArrayRef<uint32_t> operands) {
  Words key = {Word(opcode), type->id};
  llvm::append_range(key, operands);
  Id& id = globals_[AsKey(key)];
  if (id == 0) id = AddGlobal(opcode, type, operands);
  return id;
}

void ModuleBuilder::Name(Id id, llvm::StringRef name) {
  if (name.empty()) return;
  Words operands = {id};
  spirv::AppendString(operands, Fitted(name));
  Add(Section::kNames, Op::OpName, operands);
}

void ModuleBuilder::Decorate(Id id, spv::Decoration decoration, llvm::ArrayRef<uint32_t> operands) {
  Words words = {id, Word(decoration)};
  llvm::append_range(words, operands);
  Add(Section::kAnnotations, Op::OpDecorate, words);
}

void ModuleBuilder::AddOnce(Section section, Op opcode, llvm::ArrayRef<uint32_t> operands) {
  const auto same = [&](const spirv::Instruction& known) {
    return llvm::equal(known.operands, operands);
  };
  if (llvm::none_of(module_[section], same)) Add(section, opcode, operands);
}

void ModuleBuilder::RequireCapability(uint32_t capability) {
  AddOnce(Section::kCapabilities, Op::OpCapability, capability);
}

void ModuleBuilder::RequireExtension(llvm::StringRef name) {
  Words operands;
  spirv::AppendString(operands, Fitted(name));
  AddOnce(Section::kExtensions, Op::OpExtension, operands);
}

Id ModuleBuilder::InternText(llvm::StringMap<Id>& known, Section section, Op opcode,
                             llvm::StringRef text) {
  Id& id = known[text];
  if (id == 0) {
    id = NewId();
    module_[section].push_back({.opcode = opcode, .result = id});
    spirv::AppendString(module_[section].back().operands, Fitted(text));
  }
  return id;
}

Id ModuleBuilder::String(llvm::StringRef text) {
  return InternText(strings_, Section::kSources, Op::OpString, text);
}

Id ModuleBuilder::Import(llvm::StringRef instruction_set) {
  return InternText(imports_, Section::kImports, Op::OpExtInstImport, instruction_set);
}

void ModuleBuilder::WorkOn(Location location) {
  instruction_ = nullptr;
  location_ = std::move(location);
}

void ModuleBuilder::Fail(const llvm::Twine& message) {
  if (std::exchange(failed_, true)) return;
  if (instruction_ != nullptr) {
    unit_.Error(*instruction_, message);
  } else {
    unit_.Error(location_, message);
  }
}

std::string Describe(const llvm::Type* type) {
  std::string text;
  llvm::raw_string_ostream out(text);
  type->print(out, /*IsForDebug=*/false, /*NoDetails=*/true);
  return text;
}

}  // namespace weft::selection
