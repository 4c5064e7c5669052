#include "pipeline/debug/listing.h"

#include <optional>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormattedStream.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/merge_markers.h"
#include "pipeline/debug/diff.h"
#include "pipeline/debug/names.h"
#include "pipeline/run/saved_unit.h"

namespace weft {
namespace {

using llvm::StringRef;

// A block belongs where the branch to it does, unless it is some header's merge or continue target.
void NestConstructs(std::vector<ListedBlock>& blocks) {
  std::vector<bool> placed(blocks.size());
  for (int index = 0; index < std::ssize(blocks); ++index) {
    const ListedBlock& block = blocks[index];
    const auto place = [&](int target, int construct) {
      if (target <= index || placed[target]) return;
      placed[target] = true;
      blocks[target].construct = construct;
    };
    place(block.merge, block.construct);
    place(block.continue_target, index);
    for (const int successor : block.successors) {
      place(successor, block.merge >= 0 ? index : block.construct);
    }
  }
}

// Adds an edge, or one more reason to take it.
void AddEdge(ListedBlock& block, int target, StringRef condition) {
  const size_t index = llvm::find(block.successors, target) - block.successors.begin();
  if (index == block.successors.size()) {
    block.successors.push_back(target);
    block.conditions.push_back(condition.str());
  } else {
    block.conditions[index] += ", " + condition.str();
  }
}

std::string ConditionOf(const llvm::Instruction& terminator, unsigned successor) {
  const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator);
  if (choice == nullptr)
    return terminator.getNumSuccessors() != 2 ? "" : successor ? "false" : "true";
  if (successor == 0) return "default";
  const llvm::ConstantInt* value = (choice->case_begin() + (successor - 1))->getCaseValue();
  return llvm::toString(value->getValue(), 10, /*Signed=*/true);
}

// Notes the line on which the printer starts each instruction.
struct LineRecorder : llvm::AssemblyAnnotationWriter {
  void emitInstructionAnnot(const llvm::Instruction* instruction,
                            llvm::formatted_raw_ostream& out) override {
    instructions[out.getLine()] = const_cast<llvm::Instruction*>(instruction);
  }

  llvm::DenseMap<size_t, llvm::Instruction*> instructions;
};

using LineNumbers = llvm::DenseMap<const llvm::Value*, size_t>;

// Without its location, and without the padding before a label's comment.
std::string Plain(StringRef line) {
  if (const auto [label, rest] = line.split("; preds = "); !rest.empty()) {
    return (label.rtrim() + "  ; preds = " + rest).str();
  }
  auto [before, after] = line.split(" !dbg !");
  if (!after.empty()) before.consume_back(",");
  return (before + after.drop_while(llvm::isDigit)).str();
}

// Metadata is last, so leaving some out moves no instruction.
void DropUnusedMetadata(std::vector<ListedLine>& lines) {
  const NamedText names = ResolveNames(TextsOf(lines));
  std::vector<bool> shown(lines.size());
  std::vector<size_t> work;
  const auto show = [&](size_t line) {
    if (!shown[line]) work.push_back(line);
    shown[line] = true;
  };
  for (const auto [index, line] : llvm::enumerate(lines)) {
    if (!line.text.starts_with("!")) show(index);
  }
  while (!work.empty()) {
    const size_t line = work.back();
    work.pop_back();
    for (const Definition use : names.lines[line].uses) show(names.defining_lines[use]);
  }
  std::erase_if(lines, [&](const ListedLine& line) { return !shown[&line - lines.data()]; });
}

ListedGraph GraphOf(llvm::Function& function, const LineNumbers& numbers,
                    llvm::ArrayRef<ListedLine> lines) {
  const FlowGraph flow(function);
  const ConvergenceRegions regions(flow);
  ListedGraph graph = {.name = function.getName().str()};
  for (Node node = 0; node < flow.size(); ++node) {
    const llvm::BasicBlock& block = *flow.block(node);
    ListedBlock& listed = graph.blocks.emplace_back();
    listed.first_line = numbers.lookup_or(&block, numbers.lookup(&block.front()));
    listed.end_line = numbers.lookup(&block.back()) + 1;
    const StringRef label = StringRef(lines[listed.first_line].text).split(':').first;
    listed.name = block.hasName() ? block.getName().str() : node == 0 ? "entry" : label.str();
    for (const auto [index, successor] : llvm::enumerate(llvm::successors(&block))) {
      AddEdge(listed, flow.node(successor), ConditionOf(block.back(), index));
    }
    if (const std::optional<MergeMarker> marker = MergeMarkerOf(block)) {
      listed.merge = flow.node(marker->merge);
      if (marker->continue_target) listed.continue_target = flow.node(marker->continue_target);
    }
    listed.heads_region = node != 0 && regions.IsHeader(node);
    const Node region = listed.heads_region ? regions.parent(node) : regions.region(node);
    listed.region = region == 0 ? -1 : region;
  }
  NestConstructs(graph.blocks);
  return graph;
}

Listing ListIr(llvm::Module& module) {
  LineRecorder recorder;
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(stream, &recorder);
  Listing listing;
  std::vector<ListedLine>& lines = listing.lines;
  LineNumbers numbers;
  const auto assign = [&](size_t line, llvm::Value* value) {
    lines[line].value = value;
    numbers[value] = line;
  };
  for (const auto [number, line] : llvm::enumerate(SplitLines(text))) {
    const bool is_debug_node = line.starts_with("!") && line.contains(" !DI");
    if (is_debug_node || line.ltrim().starts_with("#dbg_") || line.starts_with("; ModuleID"))
      continue;
    lines.push_back({.text = Plain(line)});
    llvm::Instruction* instruction = recorder.instructions.lookup(number);
    if (instruction == nullptr) continue;
    size_t index = lines.size() - 1;
    lines[index].location = LocationOf(*instruction);
    assign(index, instruction);
    llvm::BasicBlock* block = instruction->getParent();
    if (instruction != &block->front()) continue;
    if (block->hasName() || !block->isEntryBlock()) assign(--index, block);
    if (block->isEntryBlock()) assign(--index, block->getParent());
  }
  DropUnusedMetadata(lines);
  for (llvm::Function& function : module) {
    if (!function.empty()) listing.graphs.push_back(GraphOf(function, numbers, lines));
  }
  return listing;
}

// Reads the disassembly rather than the module, to have the same names.
class SpirvLister {
 public:
  Listing List(StringRef text) {
    bool in_string = false;
    for (const StringRef line : SplitLines(text)) {
      if (in_string || ReadInstruction(line)) listing_.lines.push_back({line.str(), location_});
      for (size_t i = 0; i < line.size(); i += line[i] == '\\' ? 2 : 1) in_string ^= line[i] == '"';
    }
    return std::move(listing_);
  }

 private:
  struct Exits {
    llvm::SmallVector<std::pair<StringRef, StringRef>, 2> edges;  // a label and its condition
    StringRef merge;
    StringRef continue_target;
  };

  // Returns whether to list it.
  bool ReadInstruction(StringRef line) {
    llvm::SmallVector<StringRef, 8> words;
    llvm::SplitString(line, words);
    const bool has_result = words.size() > 2 && words[1] == "=";
    const StringRef result = has_result ? words[0] : "";
    if (has_result) words.erase(words.begin(), words.begin() + 2);
    words.append(4, "");
    const StringRef opcode = words[0];
    if (opcode == "OpString") files_[result] = line.split('"').second.rsplit('"').first;
    if (opcode == "OpLabel" || opcode == "OpNoLine" || opcode == "OpFunctionEnd") location_ = {};
    if (opcode == "OpLine") {
      location_.file = files_.lookup(words[1]);
      llvm::to_integer(words[2], location_.line, 10);
      llvm::to_integer(words[3], location_.column, 10);
    } else if (opcode == "OpFunction") {
      graph_ = {.name = result.drop_front().str()};
      exits_.clear();
    } else if (opcode == "OpLabel") {
      graph_.blocks.push_back(
          {.name = result.drop_front().str(), .first_line = listing_.lines.size()});
      exits_.emplace_back();
    } else if (opcode == "OpFunctionEnd") {
      EndFunction();
    } else if (!exits_.empty()) {
      graph_.blocks.back().end_line = listing_.lines.size() + 1;
      ReadExits(words, exits_.back());
    }
    return opcode != "OpLine" && opcode != "OpNoLine";
  }

  static void ReadExits(llvm::ArrayRef<StringRef> words, Exits& exits) {
    if (words[0] == "OpSelectionMerge" || words[0] == "OpLoopMerge") exits.merge = words[1];
    if (words[0] == "OpLoopMerge") exits.continue_target = words[2];
    if (words[0] == "OpBranch") exits.edges = {{words[1], ""}};
    if (words[0] == "OpBranchConditional") exits.edges = {{words[2], "true"}, {words[3], "false"}};
    if (words[0] != "OpSwitch") return;
    exits.edges = {{words[2], "default"}};
    for (size_t i = 3; !words[i].empty(); i += 2) exits.edges.emplace_back(words[i + 1], words[i]);
  }

  void EndFunction() {
    std::vector<ListedBlock>& blocks = graph_.blocks;
    llvm::StringMap<int> numbers;
    for (const auto [index, block] : llvm::enumerate(blocks)) numbers["%" + block.name] = index + 1;
    for (const auto [block, exits] : llvm::zip(blocks, exits_)) {
      for (const auto& [label, condition] : exits.edges) {
        if (const int target = numbers.lookup(label) - 1; target >= 0)
          AddEdge(block, target, condition);
      }
      block.merge = numbers.lookup(exits.merge) - 1;
      block.continue_target = numbers.lookup(exits.continue_target) - 1;
    }
    NestConstructs(blocks);
    // In SPIR-V, a loop's construct is its region.
    for (ListedBlock& block : blocks) {
      block.heads_region = block.continue_target >= 0;
      if (block.construct < 0) continue;
      const ListedBlock& header = blocks[block.construct];
      block.region = header.heads_region ? block.construct : header.region;
    }
    if (!blocks.empty()) listing_.graphs.push_back(std::exchange(graph_, {}));
    exits_.clear();
  }

  Listing listing_;
  llvm::StringMap<StringRef> files_;
  Location location_;
  ListedGraph graph_;
  std::vector<Exits> exits_;
};

std::string Quoted(StringRef text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += llvm::isPrint(c) ? c : '?';
  }
  return quoted + "\"";
}

struct DotWriter {
  static constexpr int kRegionColors = 8;

  std::string Id(int block) const { return prefix + llvm::itostr(block); }

  void WriteBlock(int index) const {
    const ListedBlock& block = graph.blocks[index];
    out << "    " << Id(index) << " [label=" << Quoted(block.name);
    if (const int region = block.heads_region ? index : block.region; region >= 0) {
      out << ", style=filled, fillcolor=\"/pastel18/" << region % kRegionColors + 1 << "\"";
    }
    out << "];\n";
  }

  void WriteBlocks() const {
    // The top level is last, so that -1 wraps around to it.
    std::vector<std::vector<int>> members(graph.blocks.size() + 1);
    for (const auto [index, block] : llvm::enumerate(graph.blocks)) {
      members[(block.construct + members.size()) % members.size()].push_back(index);
    }
    constexpr int kClose = -1;
    std::vector<int> pending(members.back().rbegin(), members.back().rend());
    while (!pending.empty()) {
      const int index = pending.back();
      pending.pop_back();
      if (index == kClose) {
        out << "    }\n";
        continue;
      }
      if (const ListedBlock& block = graph.blocks[index]; block.merge >= 0) {
        out << "    subgraph cluster_" << Id(index)
            << " { color=gray; label=" << (block.continue_target >= 0 ? "loop" : "selection")
            << ";\n";
        pending.push_back(kClose);
      }
      WriteBlock(index);
      llvm::append_range(pending, llvm::reverse(members[index]));
    }
  }

  void WriteEdges() const {
    for (const auto [index, block] : llvm::enumerate(graph.blocks)) {
      const auto edge = [&](int target, StringRef style) {
        if (target >= 0) out << "    " << Id(index) << " -> " << Id(target) << style << ";\n";
      };
      for (const auto [successor, condition] : llvm::zip(block.successors, block.conditions)) {
        edge(successor, condition.empty() ? "" : " [label=" + Quoted(condition) + "]");
      }
      edge(block.merge, " [style=dashed, color=blue, label=merge]");
      edge(block.continue_target, " [style=dotted, color=darkgreen, label=continue]");
    }
  }

  const ListedGraph& graph;
  std::string prefix;
  llvm::raw_ostream& out;
};

}  // namespace

std::vector<StringRef> TextsOf(llvm::ArrayRef<ListedLine> lines) {
  std::vector<StringRef> texts;
  for (const ListedLine& line : lines) texts.emplace_back(line.text);
  return texts;
}

Listing MakeListing(const Unit& unit) {
  if (unit.form == Form::kSource) return {};
  return unit.form == Form::kIr ? ListIr(*unit.ir) : SpirvLister().List(UnitBody(unit));
}

std::string ToDot(llvm::ArrayRef<ListedGraph> graphs, StringRef title) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "digraph " << Quoted(title) << " {\n  node [shape=box];\n";
  for (const auto [index, graph] : llvm::enumerate(graphs)) {
    out << "  subgraph cluster_f" << index << " { label=" << Quoted(graph.name) << ";\n";
    const DotWriter writer = {graph, "f" + llvm::utostr(index) + "b", out};
    writer.WriteBlocks();
    writer.WriteEdges();
    out << "  }\n";
  }
  out << "}\n";
  return text;
}

}  // namespace weft
