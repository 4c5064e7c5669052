// Each block is claimed once, by the construct that first names it: a header claims its merge
// block and continue target, and an edge claims the block that it leads to. An edge to a block that
// is claimed already must be one of the construct's exits. So all other edges form a tree, and a
// header dominates its construct without any dominators being computed.

#include <cstdint>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "passes/validate/flow_rules.h"

namespace weft::validate {
namespace {

using spv::Op;

constexpr int kMaxDepth = 1023;

struct Construct {
  enum class Kind : uint8_t { kFunction, kSelection, kCase, kLoop, kContinue };

  Kind kind = Kind::kFunction;
  BlockNumber header = kNoBlock;
  int depth = 0;
  bool must_repeat = false;  // it is or lies in a continue construct

  // Its exits.
  BlockNumber merge = kNoBlock;
  BlockNumber switch_merge = kNoBlock;
  BlockNumber loop_merge = kNoBlock;
  BlockNumber continue_target = kNoBlock;

  // Of a case.
  BlockNumber first = kNoBlock;
  BlockNumber falls_into = kNoBlock;
  bool is_fallen_into = false;
};
using Kind = Construct::Kind;

class Nesting {
 public:
  explicit Nesting(const Blocks& blocks)
      : blocks_(blocks), constructs_(1), owners_(blocks.size(), kUnclaimed) {}

  bool Check() {
    owners_[0] = 0;
    for (BlockNumber number = 0; number < blocks_.size(); ++number) {
      if (owners_[number] == kUnclaimed || !CheckBlock(number)) return false;
    }
    return llvm::all_of(blocks_, [&](const Block& block) {
      return block.terminator().opcode != Op::OpSwitch || AreCasesInOrder(block);
    });
  }

 private:
  static constexpr int kUnclaimed = -1;

  bool Claim(BlockNumber block, int construct) {
    if (owners_[block] != kUnclaimed) return false;
    owners_[block] = construct;
    return true;
  }

  int Add(const Construct& construct) {
    constructs_.push_back(construct);
    return static_cast<int>(constructs_.size()) - 1;
  }

  bool CheckBlock(BlockNumber number) {
    const Block& block = blocks_[number];
    const int owner = owners_[number];
    const bool is_switch = block.terminator().opcode == Op::OpSwitch;
    if (block.merge == kNoBlock) {
      if (is_switch) return false;
      if (block.targets.empty()) return !constructs_[owner].must_repeat;
      return IsBackEdgeBlock(number) || Follow(number, owner, /*most_new=*/1);
    }
    Construct inner = constructs_[owner];
    inner.header = number;
    inner.merge = block.merge;
    if (++inner.depth > kMaxDepth || !Claim(block.merge, owner)) return false;
    if (block.continue_target == number) {
      // SPIRV-Tools takes what follows a loop of one block to be as deep as the loop.
      ++constructs_[owner].depth;
      return number != 0 && !is_switch && RepeatsOrLeaves(number, number);
    }
    if (block.continue_target != kNoBlock) return !is_switch && OpenLoop(inner);
    if (is_switch) return OpenCases(inner);
    inner.kind = Kind::kSelection;
    return Follow(number, Add(inner), /*most_new=*/2);
  }

  // A continue construct has no exits, so it can end only here.
  bool IsBackEdgeBlock(BlockNumber number) const {
    const Construct& construct = constructs_[owners_[number]];
    return construct.kind == Kind::kContinue && RepeatsOrLeaves(number, construct.header);
  }

  bool RepeatsOrLeaves(BlockNumber number, BlockNumber header) const {
    const auto& targets = blocks_[number].targets;
    return llvm::is_contained(targets, header) && llvm::all_of(targets, [&](BlockNumber target) {
             return target == header || (target == blocks_[header].merge && target > number);
           });
  }

  bool OpenLoop(Construct loop) {
    loop.kind = Kind::kLoop;
    loop.switch_merge = kNoBlock;
    loop.loop_merge = loop.merge;
    loop.continue_target = blocks_[loop.header].continue_target;
    const Construct continuing = {Kind::kContinue, loop.header, loop.depth, /*must_repeat=*/true};
    return loop.header != 0 && Claim(loop.continue_target, Add(continuing)) &&
           Follow(loop.header, Add(loop), /*most_new=*/1);
  }

  bool OpenCases(const Construct& inner) {
    for (const BlockNumber target : blocks_[inner.header].targets) {
      if (target == inner.merge || IsCaseOf(target, inner.header)) continue;
      const int added = Add({.kind = Kind::kCase,
                             .header = inner.header,
                             .depth = inner.depth,
                             .must_repeat = inner.must_repeat,
                             .switch_merge = inner.merge,
                             .loop_merge = inner.loop_merge,
                             .continue_target = inner.continue_target,
                             .first = target});
      if (!Claim(target, added)) return false;
    }
    return true;
  }

  bool IsCaseOf(BlockNumber block, BlockNumber header) const {
    if (owners_[block] == kUnclaimed) return false;
    const Construct& owner = constructs_[owners_[block]];
    return owner.kind == Kind::kCase && owner.header == header && owner.first == block;
  }

  // Takes the edges of a block that lies in, or heads, `construct`.
  bool Follow(BlockNumber number, int construct, int most_new) {
    Construct& from = constructs_[construct];
    return llvm::all_of(blocks_[number].targets, [&](BlockNumber to) {
      if (to <= number) return false;
      if (Claim(to, construct)) return --most_new >= 0;
      return to == from.merge || to == from.switch_merge || to == from.loop_merge ||
             to == from.continue_target || FallThrough(from, to);
    });
  }

  bool FallThrough(Construct& from, BlockNumber to) {
    if (from.kind != Kind::kCase || !IsCaseOf(to, from.header)) return false;
    if (from.falls_into == to) return true;
    Construct& next = constructs_[owners_[to]];
    if (from.falls_into != kNoBlock || next.is_fallen_into) return false;
    from.falls_into = to;
    return next.is_fallen_into = true;
  }

  // A case must be listed just before the one that it falls into, or that it reaches through the
  // default.
  bool AreCasesInOrder(const Block& header) const {
    const auto falls_into = [&](BlockNumber target) {
      return target == header.merge ? kNoBlock : constructs_[owners_[target]].falls_into;
    };
    const BlockNumber otherwise = header.targets.front();
    const llvm::ArrayRef<BlockNumber> cases = llvm::ArrayRef(header.targets).drop_front();
    const bool lists_default = llvm::is_contained(cases, otherwise);
    for (size_t i = 0; i < cases.size(); ++i) {
      const BlockNumber listed = i + 1 < cases.size() ? cases[i + 1] : kNoBlock;
      BlockNumber next = falls_into(cases[i]);
      if (next == otherwise && !lists_default) next = falls_into(otherwise);
      if (next != kNoBlock && listed != next && listed != cases[i]) return false;
    }
    return true;
  }

  const Blocks& blocks_;
  std::vector<Construct> constructs_;
  std::vector<int> owners_;  // the innermost construct of each block, other than one that it heads
};

}  // namespace

bool IsStructured(const Blocks& blocks) { return blocks.size() == 0 || Nesting(blocks).Check(); }

}  // namespace weft::validate
