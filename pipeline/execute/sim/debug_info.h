// What a module says about its source, in OpLine and in NonSemantic.Shader.DebugInfo.100.

#ifndef PIPELINE_EXECUTE_SIM_DEBUG_INFO_H_
#define PIPELINE_EXECUTE_SIM_DEBUG_INFO_H_

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "pipeline/ir/location.h"
#include "pipeline/spirv/module.h"
#include "pipeline/spirv/operands.h"
#include "spirv/unified1/NonSemanticShaderDebugInfo100.h"

// DEBUG_INFO(Scope) is the number of DebugScope.
#define DEBUG_INFO(name) NonSemanticShaderDebugInfo100Debug##name

namespace weft::sim {

// Where in the source an instruction is. The line is 0 if the module does not say.
struct Site {
  Location ToLocation() const { return {file.str(), line, column}; }

  llvm::StringRef file;
  uint32_t line = 0;
  uint32_t column = 0;
  spirv::Id function = 0;    // the OpFunction
  spirv::Id scope = 0;       // a DebugFunction or DebugLexicalBlock
  spirv::Id inlined_at = 0;  // a DebugInlinedAt
};

// It points into the module.
class DebugInfo {
 public:
  static constexpr uint32_t kNone = 0xFFFFFFFF;

  DebugInfo(const spirv::Module& module, const spirv::Definitions& definitions);

  // The number of a debug instruction, or kNone.
  uint32_t KindOf(const spirv::Instruction& instruction) const;
  uint32_t KindOf(spirv::Id node) const { return KindOf(definitions_[node]); }
  // Whether it gives a local variable a value or a place.
  bool IsDescription(const spirv::Instruction& it) const {
    return KindOf(it) == DEBUG_INFO(Value) || KindOf(it) == DEBUG_INFO(Declare);
  }
  // Its operands, counted as the specification does: from 0 after the number.
  size_t OperandCount(spirv::Id node) const;
  spirv::Id Operand(spirv::Id node, size_t index) const;
  uint32_t Number(spirv::Id node, size_t index) const;
  llvm::StringRef Text(spirv::Id node, size_t index) const;

  // The DebugFunction that a scope is in, or 0.
  spirv::Id FunctionOf(spirv::Id scope) const;
  // The scope around a block, or 0 for a function.
  spirv::Id ParentOf(spirv::Id scope) const;
  llvm::StringRef FileOf(spirv::Id scope) const;
  // The names of an OpFunction's parameters; any may be empty or missing.
  std::vector<std::string> ParametersOf(spirv::Id function) const;

  // Of an instruction in a function. The first call reads the whole module.
  const Site& SiteOf(const spirv::Instruction& instruction) const;

 private:
  void ReadSites() const;

  const spirv::Module& module_;
  const spirv::Definitions& definitions_;
  spirv::Id set_ = 0;
  mutable std::vector<Site> sites_;
};

// The id of an instruction set, or 0 if the module does not import it.
spirv::Id FindImport(const spirv::Module& module, llvm::StringRef name);

}  // namespace weft::sim

#endif  // PIPELINE_EXECUTE_SIM_DEBUG_INFO_H_
