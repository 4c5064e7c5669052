#include "passes/select_instructions/debug_info.h"

#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace weft::selection {
namespace {

bool SameScope(const llvm::DILocation* a, const llvm::DILocation* b) {
  return a != nullptr && a->getScope() == b->getScope() && a->getInlinedAt() == b->getInlinedAt();
}

// OpLine knows no scopes.
bool SameLine(const llvm::DILocation* a, const llvm::DILocation* b) {
  return a != nullptr && a->getLine() == b->getLine() && a->getColumn() == b->getColumn() &&
         a->getFile() == b->getFile();
}

}  // namespace

DebugInfo::DebugInfo(ModuleBuilder& builder, Types& types) : builder_(builder) {
  if (builder.unit().options.debug.rich && !builder.kernel()) graph_.emplace(builder, types);
}

Id DebugInfo::FileName(const llvm::DIFile* file) {
  Id& id = file_names_[file];
  if (id == 0) id = builder_.String(file != nullptr ? file->getFilename() : "");
  return id;
}

void DebugInfo::AddFunction(const llvm::Function& function, std::vector<Code::Line> lines) {
  std::vector<spirv::Instruction>& out = builder_.module()[Section::kFunctions];
  if (out.empty()) out.reserve(2 * lines.size());  // most get a line
  const Id id = lines.front().instruction.result;
  const llvm::DISubprogram* undefined = graph_ ? function.getSubprogram() : nullptr;
  const llvm::DILocation* current = nullptr;
  bool in_block = false;
  bool after_merge = false;
  for (Code::Line& line : lines) {
    const Op opcode = line.instruction.opcode;
    const llvm::DILocation* location = line.location;
    // Nothing may come between a label and its phis or variables, or a merge and its branch.
    const bool has_room =
        !after_merge && opcode != Op::OpLabel && opcode != Op::OpPhi && opcode != Op::OpVariable;
    if (has_room && in_block && undefined != nullptr) {
      out.push_back(graph_->Definition(std::exchange(undefined, nullptr), id));
    }
    if (has_room && location != nullptr &&
        (graph_ ? location != current : !SameLine(current, location))) {
      const bool is_rich = graph_ && in_block;
      if (is_rich && !SameScope(current, location)) out.push_back(graph_->ScopeOf(*location));
      // What has no line goes on with the last one, though in its own scope.
      if (location->getLine() != 0) {
        if (is_rich) out.push_back(graph_->LineOf(*location));
        out.push_back({.opcode = Op::OpLine,
                       .operands = {FileName(location->getFile()), location->getLine(),
                                    location->getColumn()}});
      }
      if (is_rich || location->getLine() != 0) current = location;
    }
    if (opcode == Op::OpLabel) {
      current = nullptr;
      in_block = true;
    }
    after_merge = opcode == Op::OpSelectionMerge || opcode == Op::OpLoopMerge;
    out.push_back(std::move(line.instruction));
  }
}

void DebugInfo::AddSources() {
  const Unit& unit = builder_.unit();
  const DebugOptions& wanted = unit.options.debug;
  // Tools tell HLSL's conventions by the language, so it is always stated.
  const Words language = {
      Word(spv::SourceLanguage::HLSL),
      100 * unit.options.shader_model_major + 10 * unit.options.shader_model_minor};
  if (!wanted.file || unit.files.empty())
    return builder_.Add(Section::kSources, Op::OpSource, language);
  for (const SourceFile& file : unit.files) {
    Words operands = language;
    operands.push_back(builder_.String(file.path));
    // With the richer information the text is there instead.
    if (!wanted.source || graph_) {
      builder_.Add(Section::kSources, Op::OpSource, operands);
      return;
    }
    Op opcode = Op::OpSource;
    for (const llvm::StringRef piece : SplitForStrings(file.text)) {
      spirv::AppendString(operands, piece);
      builder_.Add(Section::kSources, std::exchange(opcode, Op::OpSourceContinued), operands);
      operands.clear();
    }
  }
}

void DebugInfo::Finish(Globals& globals) {
  const Unit& unit = builder_.unit();
  const std::string arguments = llvm::join(unit.options.arguments, " ");
  if (graph_) {
    for (llvm::GlobalVariable& global : unit.ir->globals()) {
      if (const Id id = globals.Existing(&global)) graph_->DescribeGlobal(global, id);
    }
    graph_->DescribeEntryPoints(arguments);
  }
  if (unit.options.stage) AddSources();
  if (unit.options.debug.tool && builder_.HasVersion(1, 1)) {
    Words text;
    spirv::AppendString(text, SplitForStrings("weft " + arguments).front());
    builder_.Add(Section::kNames, Op::OpModuleProcessed, text);
  }
}

}  // namespace weft::selection
