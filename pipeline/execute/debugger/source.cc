#include "pipeline/execute/debugger/source.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "pipeline/spirv/steps.h"

namespace weft::debugger {
namespace {

using llvm::StringRef;
using spirv::OperandAt;
using spirv::Section;
using spirv::StepKind;
using spv::Op;

bool IsStep(const Instruction& it, Id set, StepKind kind) {
  return it.opcode == Op::OpExtInst && OperandAt(it, 0) == set &&
         OperandAt<StepKind>(it, 1) == kind;
}

bool Names(StringRef given, StringRef file) {
  return file == given || file.ends_with(("/" + given).str()) ||
         llvm::sys::fs::equivalent(given, file);
}

}  // namespace

Source::Source(const spirv::Module& module)
    : definitions(module),
      annotations(module),
      info(module, definitions),
      step_set_(sim::FindImport(module, spirv::kStepSet)),
      types_(info) {
  FindWrappers(module);
  for (const Instruction& it : module[Section::kGlobals]) {
    if (info.KindOf(it) == DEBUG_INFO(LocalVariable))
      variables_[info.Operand(it.result, 5)].push_back(it.result);
    if (info.KindOf(it) == DEBUG_INFO(GlobalVariable))
      describing_[info.Operand(it.result, 7)] = it.result;
  }
  for (auto& [scope, variables] : variables_)
    std::ranges::stable_sort(variables, {}, [&](Id it) { return LineOf(it); });
  for (const Instruction& it : module[Section::kFunctions]) {
    if (info.KindOf(it) == DEBUG_INFO(Declare))
      describing_.try_emplace(info.Operand(it.result, 1), info.Operand(it.result, 0));
    if (info.IsDescription(it)) described_.insert(info.Operand(it.result, 0));
    if (IsStop(it) && !IsResume(it)) lines_[info.SiteOf(it).file].insert(info.SiteOf(it).line);
  }
}

// A wrapper is an entry point's function, and has a twin: the shader as it was written.
void Source::FindWrappers(const spirv::Module& module) {
  const auto is_function = [&](const Instruction& it) {
    return info.KindOf(it) == DEBUG_INFO(Function);
  };
  for (const Instruction& entry : module[Section::kGlobals]) {
    if (info.KindOf(entry) != DEBUG_INFO(EntryPoint)) continue;
    const Id outer = info.Operand(entry.result, 0);
    for (const Instruction& it : llvm::make_filter_range(module[Section::kGlobals], is_function)) {
      if (it.result != outer && info.Text(it.result, 0) == info.Text(outer, 0) &&
          info.Number(it.result, 3) == info.Number(outer, 3))
        wrappers_.insert(outer);
    }
  }
}

bool Source::IsStop(const Instruction& it) const {
  if (step_set_ != 0) return IsStep(it, step_set_, StepKind::kStatement) || IsResume(it);
  constexpr Op kIdle[] = {Op::OpLine,           Op::OpFunction, Op::OpFunctionParameter,
                          Op::OpFunctionEnd,    Op::OpVariable, Op::OpPhi,
                          Op::OpSelectionMerge, Op::OpLoopMerge};
  const Site& site = info.SiteOf(it);
  return site.line != 0 && !wrappers_.contains(site.scope) &&
         info.KindOf(it) == sim::DebugInfo::kNone && !llvm::is_contained(kIdle, it.opcode);
}

bool Source::IsResume(const Instruction& it) const {
  return IsStep(it, step_set_, StepKind::kResume);
}

bool Source::IsLandmark(const Instruction& it) const {
  return step_set_ != 0 || it.opcode == Op::OpBranch || it.opcode == Op::OpBranchConditional;
}

llvm::Expected<Line> Source::FindLine(StringRef file, uint32_t line) const {
  if (lines_.empty())
    return llvm::createStringError("the module has no lines; compile it with -fspv-debug=steps");
  std::vector<StringRef> files;
  for (const StringRef candidate : llvm::make_first_range(lines_)) {
    if (file.empty() || Names(file, candidate)) files.push_back(candidate);
  }
  if (files.size() != 1) {
    return llvm::createStringError(
        (files.empty() ? "the shader has no code in " + file.str() : "which file?") +
        (files.empty() ? "; it has some in " : " There is code in ") +
        llvm::join(llvm::make_first_range(lines_), ", "));
  }
  const std::set<uint32_t>& lines = lines_.at(files.front());
  const auto found = lines.lower_bound(line);
  if (found == lines.end()) {
    return llvm::createStringError("the shader has no code from " + files.front() + ":" +
                                   llvm::Twine(line) + " on");
  }
  return Line{files.front(), *found};
}

const std::vector<Frame>& Source::FramesAt(const Site& site) {
  const auto [entry, is_new] = frames_.try_emplace(&site);
  std::vector<Frame>& frames = entry->second;
  if (!is_new) return frames;
  for (Site at = site;;) {
    const Id function = info.FunctionOf(at.scope);
    if (!wrappers_.contains(function)) {
      frames.push_back(
          {function != 0 ? info.Text(function, 0) : StringRef(annotations.Name(at.function)), at});
    }
    const Id call = at.inlined_at;
    if (call == 0) break;
    at = {.file = info.FileOf(info.Operand(call, 1)),
          .line = info.Number(call, 0),
          .function = site.function,
          .scope = info.Operand(call, 1),
          .inlined_at = info.Operand(call, 2)};
  }
  std::ranges::reverse(frames);
  return frames;
}

llvm::ArrayRef<Id> Source::VariablesOf(Id scope) const {
  const auto found = variables_.find(scope);
  return found == variables_.end() ? llvm::ArrayRef<Id>() : llvm::ArrayRef(found->second);
}

std::vector<Id> Source::Statics() const {
  std::vector<Id> statics;
  for (const Id wrapper : wrappers_) llvm::append_range(statics, VariablesOf(wrapper));
  return statics;
}

std::vector<StringRef> Source::VariableNames() const {
  std::vector<StringRef> names;
  for (const auto& [scope, variables] : variables_) {
    for (const Id variable : variables) names.push_back(NameOf(variable));
  }
  llvm::sort(names);
  return names;
}

}  // namespace weft::debugger
