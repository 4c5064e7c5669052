// First the definitions of one text are paired with those of the other, one to one. Two lines are
// then the same if they have one shape, and what they define and use is paired. So a poor pairing
// can make a diff longer, but cannot hide a change.

#include "pipeline/debug/diff.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"
#include "pipeline/debug/align.h"
#include "pipeline/debug/names.h"

namespace weft {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

constexpr size_t kContext = 3;
// How far back a value's operands are followed to tell it from others.
constexpr unsigned kOperandDepth = 4;
constexpr Definition kUnpaired = std::numeric_limits<Definition>::max();

class Matcher {
 public:
  Matcher(ArrayRef<StringRef> before, ArrayRef<StringRef> after)
      : old_(ResolveNames(before)),
        new_(ResolveNames(after)),
        partners_(old_.defining_lines.size(), kUnpaired),
        taken_(new_.defining_lines.size()) {}

  // The lines that are the same.
  std::vector<Match> Run(const Keys& identities) {
    const std::vector<Keys> depths = KeysByDepth();
    // What can be told from all else is paired wherever it has moved to.
    PairUnique(identities);
    for (const Keys& keys : llvm::reverse(depths)) PairUnique(keys);

    std::vector<Match> matches = Align({WithPairs(depths[1]), WithPairs(depths[0])});
    for (const Match& match : matches) Pair(match);
    PairRewritten(matches);
    llvm::erase_if(matches, [&](const Match& match) { return !IsSame(match); });
    return matches;
  }

 private:
  std::vector<Keys> KeysByDepth() const {
    std::vector<Keys> depths(1);
    for (const NamedLine& line : old_.lines) depths[0].before.push_back(line.shape);
    for (const NamedLine& line : new_.lines) depths[0].after.push_back(line.shape);
    while (depths.size() <= kOperandDepth) {
      depths.push_back(
          {WithOperands(old_, depths.back().before), WithOperands(new_, depths.back().after)});
    }
    return depths;
  }

  // The keys, where a line that is paired can only match its partner.
  Keys WithPairs(Keys keys) const {
    for (const auto [definition, partner] : llvm::enumerate(partners_)) {
      if (partner == kUnpaired) continue;
      keys.before[old_.defining_lines[definition]] = keys.after[new_.defining_lines[partner]] =
          llvm::stable_hash_combine(definition, partner);
    }
    return keys;
  }

  void Pair(const Match& lines) {
    for (const auto [before, after] :
         llvm::zip(old_.lines[lines.first].defines, new_.lines[lines.second].defines)) {
      if (partners_[before] != kUnpaired || taken_[after]) continue;
      partners_[before] = after;
      taken_[after] = true;
    }
  }

  void PairUnique(const Keys& keys) {
    if (keys.before.empty()) return;
    const Keys rest = WithPairs(keys);
    for (const Match& match : UniqueOnBothSides(rest.before, rest.after)) {
      if (rest.before[match.first] != 0) Pair(match);
    }
  }

  // Where as many definitions came as went, each is taken for the new form of the one in its place,
  // so that its users are no news.
  void PairRewritten(std::vector<Match> matches) {
    matches.emplace_back(old_.lines.size(), new_.lines.size());
    Match next = {0, 0};
    for (const auto& [old_end, new_end] : matches) {
      llvm::SmallVector<size_t> went;
      llvm::SmallVector<size_t> came;
      for (size_t i = next.first; i < old_end; ++i) {
        const ArrayRef<Definition> defined = old_.lines[i].defines;
        if (!defined.empty() && partners_[defined.front()] == kUnpaired) went.push_back(i);
      }
      for (size_t j = next.second; j < new_end; ++j) {
        const ArrayRef<Definition> defined = new_.lines[j].defines;
        if (!defined.empty() && !taken_[defined.front()]) came.push_back(j);
      }
      for (size_t k = 0; went.size() == came.size() && k < went.size(); ++k) {
        Pair({went[k], came[k]});
      }
      next = {old_end + 1, new_end + 1};
    }
  }

  bool IsSame(const Match& lines) const {
    const NamedLine& before = old_.lines[lines.first];
    const NamedLine& after = new_.lines[lines.second];
    const auto are_paired = [&](Definition a, Definition b) { return partners_[a] == b; };
    return before.shape == after.shape && std::ranges::equal(before.uses, after.uses, are_paired) &&
           std::ranges::equal(before.defines, after.defines, are_paired);
  }

  const NamedText old_;
  const NamedText new_;
  std::vector<Definition> partners_;  // of the old definitions
  std::vector<bool> taken_;           // of the new
};

std::vector<Match> MatchExactly(ArrayRef<StringRef> before, ArrayRef<StringRef> after) {
  Keys keys;
  for (const StringRef line : before) keys.before.push_back(llvm::xxh3_64bits(line));
  for (const StringRef line : after) keys.after.push_back(llvm::xxh3_64bits(line));
  return Align(keys);
}

bool IsChange(const DiffLine& line) { return line.mark != ' '; }

// Which lines are changes or near one.
std::vector<bool> LinesToShow(ArrayRef<DiffLine> lines) {
  std::vector<bool> shown(lines.size());
  for (size_t k = 0; k < lines.size(); ++k) {
    if (!IsChange(lines[k])) continue;
    const size_t end = std::min(k + kContext + 1, lines.size());
    for (size_t near = k - std::min(k, kContext); near < end; ++near) shown[near] = true;
  }
  return shown;
}

}  // namespace

std::vector<StringRef> SplitLines(StringRef text) {
  std::vector<StringRef> lines;
  for (; !text.empty(); text = text.split('\n').second) lines.push_back(text.split('\n').first);
  return lines;
}

std::vector<Match> SameLines(ArrayRef<StringRef> before, ArrayRef<StringRef> after,
                             const Keys& identities) {
  return Matcher(before, after).Run(identities);
}

std::vector<DiffLine> DiffLines(ArrayRef<StringRef> before, ArrayRef<StringRef> after) {
  std::vector<Match> matches = SameLines(before, after);
  // If nothing else differs, the numbers are the change.
  if (matches.size() == std::max(before.size(), after.size()))
    matches = MatchExactly(before, after);
  matches.emplace_back(before.size(), after.size());
  std::vector<DiffLine> lines;
  size_t i = 0;
  size_t j = 0;
  for (const auto& [old_index, new_index] : matches) {
    while (i < old_index) lines.push_back({'-', i++});
    while (j < new_index) lines.push_back({'+', j++});
    if (j < after.size()) lines.push_back({' ', j});
    ++i;
    ++j;
  }
  return lines;
}

std::string UnifiedDiff(StringRef before, StringRef after) {
  const std::vector<StringRef> old_lines = SplitLines(before);
  const std::vector<StringRef> new_lines = SplitLines(after);
  const std::vector<DiffLine> lines = DiffLines(old_lines, new_lines);
  const std::vector<bool> shown = LinesToShow(lines);
  std::string text;
  llvm::raw_string_ostream out(text);
  size_t old_number = 1;
  size_t new_number = 1;
  for (size_t k = 0; k < lines.size();) {
    size_t end = k;
    while (end < lines.size() && shown[end] == shown[k]) ++end;
    const ArrayRef<DiffLine> run = ArrayRef(lines).slice(k, end - k);
    const size_t old_count = llvm::count_if(run, [](const DiffLine& l) { return l.mark != '+'; });
    const size_t new_count = llvm::count_if(run, [](const DiffLine& l) { return l.mark != '-'; });
    if (shown[k]) {
      out << "@@ -" << old_number << "," << old_count << " +" << new_number << "," << new_count
          << " @@\n";
      for (const auto [mark, index] : run) {
        out << mark << (mark == '-' ? old_lines : new_lines)[index] << "\n";
      }
    }
    old_number += old_count;
    new_number += new_count;
    k = end;
  }
  return text;
}

}  // namespace weft
