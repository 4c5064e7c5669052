// LLVM's debug metadata as NonSemantic.Shader.DebugInfo.100, which is what a debugger steps by:
// sources, functions, scopes, inlined calls, types and variables. Each node is translated once,
// when it is first needed.

#ifndef PASSES_SELECT_INSTRUCTIONS_DEBUG_GRAPH_H_
#define PASSES_SELECT_INSTRUCTIONS_DEBUG_GRAPH_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "passes/select_instructions/code.h"

namespace weft::selection {

class DebugGraph {
 public:
  DebugGraph(ModuleBuilder& builder, Types& types);

  // Instructions for a function's body.
  spirv::Instruction Definition(const llvm::DISubprogram* source, Id function);
  spirv::Instruction ScopeOf(const llvm::DILocation& location);
  spirv::Instruction LineOf(const llvm::DILocation& location);

  // Declares a variable, whether or not it will have a value.
  Id Variable(const llvm::DILocalVariable& variable);
  // Says that the record's variable lives at `id`, or has the value `id` from here on.
  void DescribeLocal(Code& code, const llvm::DbgVariableRecord& record, Id id);
  void DescribeGlobal(const llvm::GlobalVariable& global, Id id);
  void DescribeEntryPoints(llvm::StringRef arguments);

 private:
  struct Source {
    Id id = 0;
    std::vector<uint32_t> line_lengths;  // empty without the text
  };
  // The operands that most instructions have for their place.
  struct Place {
    Id source, line, column;
  };

  spirv::Instruction Make(uint32_t number, llvm::ArrayRef<Id> operands);
  Id Add(uint32_t number, llvm::ArrayRef<Id> operands);
  Id Uint(uint64_t value) { return types_.Uint(static_cast<uint32_t>(value)); }
  Id Once(Id& known, uint32_t number);

  const Source& SourceOf(llvm::StringRef path);
  Place PlaceOf(const llvm::DIFile* file, uint32_t line, uint32_t column);
  Id Scope(const llvm::DILocalScope* scope);
  Id Function(const llvm::DISubprogram& function);
  Id InlinedAt(const llvm::DILocation* call);
  Id TypeOf(const llvm::DIType* type);
  Id MakeType(const llvm::DIType& type);
  Id Opaque(const llvm::DIType* type);
  Id Sequence(const llvm::DICompositeType& type);
  Id Record(const llvm::DICompositeType& type);

  ModuleBuilder& builder_;
  Types& types_;
  Id set_;
  Id unit_ = 0;
  Id none_ = 0;
  Id unknown_type_ = 0;
  Id empty_expression_ = 0;
  llvm::StringMap<Source> sources_;
  llvm::StringMap<Id> bare_sources_;  // the same files without their text
  llvm::DenseMap<const llvm::MDNode*, Id> nodes_;
  unsigned depth_ = 0;
};

// At least one piece, each of which fits one instruction and splits no character.
llvm::SmallVector<llvm::StringRef, 1> SplitForStrings(llvm::StringRef text);

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_DEBUG_GRAPH_H_
