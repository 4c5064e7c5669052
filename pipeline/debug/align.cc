#include "pipeline/debug/align.h"

#include <algorithm>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace weft {
namespace {

constexpr size_t kMaxTableCells = 1 << 22;

std::vector<Match> LongestRising(const std::vector<Match>& pairs) {
  std::vector<size_t> ends;  // of the best chain of each length
  std::vector<size_t> previous(pairs.size());
  for (size_t k = 0; k < pairs.size(); ++k) {
    const auto place =
        llvm::partition_point(ends, [&](size_t e) { return pairs[e].second < pairs[k].second; });
    if (place != ends.begin()) previous[k] = place[-1];
    if (place == ends.end()) {
      ends.push_back(k);
    } else {
      *place = k;
    }
  }
  std::vector<Match> chain(ends.size());
  for (size_t n = ends.size(), k = n == 0 ? 0 : ends.back(); n > 0; k = previous[k]) {
    chain[--n] = pairs[k];
  }
  return chain;
}

class Aligner {
 public:
  explicit Aligner(llvm::ArrayRef<Keys> levels) : levels_(levels) {}

  std::vector<Match> Run() {
    gaps_.push_back({0, levels_[0].before.size(), 0, levels_[0].after.size(), 0});
    while (!gaps_.empty()) Compare(gaps_.pop_back_val());
    llvm::sort(matches_);
    return std::move(matches_);
  }

 private:
  struct Gap {
    size_t old_begin, old_end, new_begin, new_end;
    size_t level;
    bool OneSided() const { return old_begin == old_end || new_begin == new_end; }
  };

  bool Same(const Gap& gap, size_t i, size_t j) const {
    return levels_[gap.level].before[i] == levels_[gap.level].after[j];
  }

  void Compare(Gap gap) {
    while (!gap.OneSided() && Same(gap, gap.old_begin, gap.new_begin)) {
      matches_.emplace_back(gap.old_begin++, gap.new_begin++);
    }
    while (!gap.OneSided() && Same(gap, gap.old_end - 1, gap.new_end - 1)) {
      matches_.emplace_back(--gap.old_end, --gap.new_end);
    }
    if (gap.OneSided()) return;
    const Keys& keys = levels_[gap.level];
    const Match start = {gap.old_begin, gap.new_begin};
    const std::vector<Match> anchors = LongestRising(UniqueOnBothSides(
        llvm::ArrayRef(keys.before).slice(gap.old_begin, gap.old_end - gap.old_begin),
        llvm::ArrayRef(keys.after).slice(gap.new_begin, gap.new_end - gap.new_begin)));
    if (anchors.empty() && gap.level + 1 == levels_.size()) return MatchByTable(gap);
    if (anchors.empty()) ++gap.level;
    for (const Match& anchor : anchors) {
      const auto [i, j] =
          matches_.emplace_back(start.first + anchor.first, start.second + anchor.second);
      gaps_.push_back({gap.old_begin, i, gap.new_begin, j, gap.level});
      gap.old_begin = i + 1;
      gap.new_begin = j + 1;
    }
    gaps_.push_back(gap);
  }

  // The longest common subsequence. A gap too large for the table is halved, which is less exact.
  void MatchByTable(const Gap& gap) {
    const size_t rows = gap.old_end - gap.old_begin;
    const size_t columns = gap.new_end - gap.new_begin;
    if (rows * columns > kMaxTableCells) {
      const Match middle = {gap.old_begin + rows / 2, gap.new_begin + columns / 2};
      gaps_.push_back({gap.old_begin, middle.first, gap.new_begin, middle.second, gap.level});
      gaps_.push_back({middle.first, gap.old_end, middle.second, gap.new_end, gap.level});
      return;
    }
    std::vector<unsigned> table((rows + 1) * (columns + 1));
    const auto at = [&](size_t i, size_t j) -> unsigned& { return table[i * (columns + 1) + j]; };
    const auto same = [&](size_t i, size_t j) {
      return Same(gap, gap.old_begin + i, gap.new_begin + j);
    };
    for (size_t i = rows; i-- > 0;) {
      for (size_t j = columns; j-- > 0;) {
        at(i, j) = same(i, j) ? at(i + 1, j + 1) + 1 : std::max(at(i + 1, j), at(i, j + 1));
      }
    }
    for (size_t i = 0, j = 0; i < rows && j < columns;) {
      if (same(i, j)) {
        matches_.emplace_back(gap.old_begin + i++, gap.new_begin + j++);
      } else {
        ++(at(i + 1, j) >= at(i, j + 1) ? i : j);
      }
    }
  }

  llvm::ArrayRef<Keys> levels_;
  llvm::SmallVector<Gap> gaps_;
  std::vector<Match> matches_;
};

}  // namespace

std::vector<Match> Align(llvm::ArrayRef<Keys> levels) { return Aligner(levels).Run(); }

std::vector<Match> UniqueOnBothSides(llvm::ArrayRef<uint64_t> before,
                                     llvm::ArrayRef<uint64_t> after) {
  struct Seen {
    size_t old_count = 0, new_count = 0, new_index = 0;
  };
  // The map keeps the greatest keys for itself.
  llvm::DenseMap<uint64_t, Seen> seen;
  const auto find = [&](uint64_t key) -> Seen& { return seen[key & INT64_MAX]; };
  for (const uint64_t key : before) ++find(key).old_count;
  for (const auto [index, key] : llvm::enumerate(after)) {
    Seen& item = find(key);
    ++item.new_count;
    item.new_index = index;
  }
  std::vector<Match> unique;
  for (const auto [index, key] : llvm::enumerate(before)) {
    const Seen& item = find(key);
    if (item.old_count == 1 && item.new_count == 1) unique.emplace_back(index, item.new_index);
  }
  return unique;
}

}  // namespace weft
