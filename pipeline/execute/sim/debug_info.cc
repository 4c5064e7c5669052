#include "pipeline/execute/sim/debug_info.h"

#include <algorithm>
#include <cassert>

namespace weft::sim {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::OperandAt;
using spirv::Section;
using spv::Op;

constexpr size_t kFirstOperand = 2;  // after the set and the number
constexpr uint32_t kMaxParameters = 255;

}  // namespace

Id FindImport(const spirv::Module& module, llvm::StringRef name) {
  for (const Instruction& it : module[Section::kImports]) {
    if (name == llvm::StringRef(spirv::StringAt(it, 0))) return it.result;
  }
  return 0;
}

DebugInfo::DebugInfo(const spirv::Module& module, const spirv::Definitions& definitions)
    : module_(module),
      definitions_(definitions),
      set_(FindImport(module, "NonSemantic.Shader.DebugInfo.100")) {}

uint32_t DebugInfo::KindOf(const Instruction& instruction) const {
  const bool is_one = instruction.opcode == Op::OpExtInst && OperandAt(instruction, 0) == set_;
  return is_one ? OperandAt(instruction, 1) : kNone;
}

size_t DebugInfo::OperandCount(Id node) const {
  return std::max(definitions_[node].operands.size(), kFirstOperand) - kFirstOperand;
}

Id DebugInfo::Operand(Id node, size_t index) const {
  return OperandAt(definitions_[node], kFirstOperand + index);
}

uint32_t DebugInfo::Number(Id node, size_t index) const {
  return definitions_.Constant(Operand(node, index)).value_or(0);
}

llvm::StringRef DebugInfo::Text(Id node, size_t index) const {
  const Instruction& text = definitions_[Operand(node, index)];
  return text.opcode == Op::OpString ? spirv::StringAt(text, 0) : "";
}

Id DebugInfo::ParentOf(Id scope) const {
  return KindOf(scope) == DEBUG_INFO(LexicalBlock) ? Operand(scope, 3) : 0;
}

Id DebugInfo::FunctionOf(Id scope) const {
  while (scope != 0 && KindOf(scope) != DEBUG_INFO(Function)) scope = ParentOf(scope);
  return scope;
}

llvm::StringRef DebugInfo::FileOf(Id scope) const {
  return Text(Operand(scope, KindOf(scope) == DEBUG_INFO(Function) ? 2 : 0), 0);
}

std::vector<std::string> DebugInfo::ParametersOf(Id function) const {
  std::vector<std::string> names;
  if (set_ == 0) return names;
  Id described = 0;
  for (const Instruction& it : module_[Section::kFunctions]) {
    if (KindOf(it) == DEBUG_INFO(FunctionDefinition) && Operand(it.result, 1) == function)
      described = Operand(it.result, 0);
  }
  for (const Instruction& it : module_[Section::kGlobals]) {
    if (KindOf(it) != DEBUG_INFO(LocalVariable) || Operand(it.result, 5) != described) continue;
    const uint32_t number = Number(it.result, 7);
    if (number == 0 || number > kMaxParameters) continue;
    names.resize(std::max<size_t>(names.size(), number));
    names[number - 1] = Text(it.result, 0);
  }
  return names;
}

const Site& DebugInfo::SiteOf(const Instruction& instruction) const {
  if (sites_.empty()) ReadSites();
  const size_t index = &instruction - module_[Section::kFunctions].data();
  assert(index < sites_.size());
  return sites_[index];
}

// A line and a scope last to the end of their block.
void DebugInfo::ReadSites() const {
  Site site;
  for (const Instruction& it : module_[Section::kFunctions]) {
    const uint32_t kind = KindOf(it);
    if (it.opcode == Op::OpFunction) {
      site.function = it.result;
    } else if (it.opcode == Op::OpLabel) {
      site = {.function = site.function};
    } else if (it.opcode == Op::OpLine) {
      site.file = spirv::StringAt(definitions_[OperandAt(it, 0)], 0);
      site.line = OperandAt(it, 1);
      site.column = OperandAt(it, 2);
    } else if (kind == DEBUG_INFO(Line)) {
      site.file = Text(Operand(it.result, 0), 0);
      site.line = Number(it.result, 1);
      site.column = Number(it.result, 3);
    } else if (it.opcode == Op::OpNoLine || kind == DEBUG_INFO(NoLine)) {
      site.line = 0;
    } else if (kind == DEBUG_INFO(Scope) || kind == DEBUG_INFO(NoScope)) {
      site.scope = Operand(it.result, 0);
      site.inlined_at = Operand(it.result, 1);
    }
    sites_.push_back(site);
  }
}

}  // namespace weft::sim
