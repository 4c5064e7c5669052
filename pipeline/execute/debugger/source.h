// A module as its source: the lines at which a thread can stop, the calls that an instruction is
// in, and the variables of each scope. None of it changes while the module runs.

#ifndef PIPELINE_EXECUTE_DEBUGGER_SOURCE_H_
#define PIPELINE_EXECUTE_DEBUGGER_SOURCE_H_

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/execute/debugger/value.h"
#include "pipeline/execute/sim/debug_info.h"

namespace weft::debugger {

using sim::Site;
using spirv::Instruction;

// A call of a function, inlined or not, and where in it a thread is.
struct Frame {
  llvm::StringRef name;
  Site site;
};

struct Line {
  bool Has(const Site& site) const { return site.line == number && site.file == file; }

  llvm::StringRef file;  // as the module spells it
  uint32_t number = 0;
};

class Source {
 public:
  explicit Source(const spirv::Module& module);

  bool HasSteps() const { return step_set_ != 0; }
  // The module's steps if it has any; or else every instruction that does something at a line.
  bool IsStop(const Instruction& instruction) const;
  bool IsResume(const Instruction& instruction) const;
  // Whether running it again shows that a loop has gone round.
  bool IsLandmark(const Instruction& instruction) const;

  // The first line with a stop from `line` on. `file` is a path to the file, or the end of its name
  // in the module; if it is empty, the module's stops must all be in one file.
  llvm::Expected<Line> FindLine(llvm::StringRef file, uint32_t line) const;

  // The inlined calls, outermost first. The wrapper that weft puts round a shader is left out.
  const std::vector<Frame>& FramesAt(const Site& site);

  // Its DebugLocalVariables, in the order of their lines.
  llvm::ArrayRef<Id> VariablesOf(Id scope) const;
  // Static variables that have become the wrapper's own.
  std::vector<Id> Statics() const;
  // The DebugLocalVariable or DebugGlobalVariable that an OpVariable holds, or 0.
  Id Describing(Id variable) const { return describing_.lookup(variable); }
  // Whether any instruction gives it a value or a place.
  bool IsDescribed(Id debug_variable) const { return described_.contains(debug_variable); }
  llvm::StringRef NameOf(Id debug_variable) const { return info.Text(debug_variable, 0); }
  const Type& TypeOf(Id debug_variable) { return types_.Of(info.Operand(debug_variable, 1)); }
  uint32_t LineOf(Id debug_variable) const { return info.Number(debug_variable, 3); }
  // Of all variables that the module describes.
  std::vector<llvm::StringRef> VariableNames() const;

  const spirv::Definitions definitions;
  const spirv::Annotations annotations;
  const sim::DebugInfo info;

 private:
  void FindWrappers(const spirv::Module& module);

  const Id step_set_;
  std::set<Id> wrappers_;
  SourceTypes types_;
  std::map<llvm::StringRef, std::set<uint32_t>> lines_;  // with stops, by file
  llvm::DenseMap<Id, std::vector<Id>> variables_;        // by scope
  llvm::DenseMap<Id, Id> describing_;
  llvm::DenseSet<Id> described_;
  std::map<const Site*, std::vector<Frame>> frames_;
};

}  // namespace weft::debugger

#endif  // PIPELINE_EXECUTE_DEBUGGER_SOURCE_H_
