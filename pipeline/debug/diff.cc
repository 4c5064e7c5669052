// A patience diff: lines that occur once on each side are anchors, and the gaps between anchors are
// compared in turn. It is near-linear, and lines up labels and definitions as a reader would.

#include "pipeline/debug/diff.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

namespace weft {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
using Match = std::pair<size_t, size_t>;

constexpr size_t kContext = 3;
constexpr size_t kMaxTableCells = 1 << 22;

std::string WithoutNumbering(StringRef line) {
  line = line.split("; preds = ").first.trim();
  std::string key;
  bool in_name = line.ends_with(":");
  for (const char c : line) {
    if (in_name && llvm::isDigit(c)) continue;
    in_name = c == '%' || c == '!' || c == '#';
    key += c;
  }
  return key;
}

class Matcher {
 public:
  Matcher(ArrayRef<StringRef> before, ArrayRef<StringRef> after, bool exact) {
    llvm::StringMap<unsigned> numbers;
    const auto number = [&](StringRef line) {
      const auto next = static_cast<unsigned>(numbers.size());
      return numbers.try_emplace(exact ? line.str() : WithoutNumbering(line), next).first->second;
    };
    for (const StringRef line : before) old_.push_back(number(line));
    for (const StringRef line : after) new_.push_back(number(line));
  }

  std::vector<DiffLine> Diff() {
    gaps_.push_back({0, old_.size(), 0, new_.size()});
    while (!gaps_.empty()) Compare(gaps_.pop_back_val());
    llvm::sort(matches_);
    matches_.emplace_back(old_.size(), new_.size());
    std::vector<DiffLine> lines;
    size_t i = 0;
    size_t j = 0;
    for (const auto& [old_index, new_index] : matches_) {
      while (i < old_index) lines.push_back({'-', i++});
      while (j < new_index) lines.push_back({'+', j++});
      if (j < new_.size()) lines.push_back({' ', j});
      ++i;
      ++j;
    }
    return lines;
  }

 private:
  struct Gap {
    size_t old_begin, old_end, new_begin, new_end;
    bool OneSided() const { return old_begin == old_end || new_begin == new_end; }
  };

  void Compare(Gap gap) {
    while (!gap.OneSided() && old_[gap.old_begin] == new_[gap.new_begin]) {
      matches_.emplace_back(gap.old_begin++, gap.new_begin++);
    }
    while (!gap.OneSided() && old_[gap.old_end - 1] == new_[gap.new_end - 1]) {
      matches_.emplace_back(--gap.old_end, --gap.new_end);
    }
    if (gap.OneSided()) return;
    const std::vector<Match> anchors = LongestRising(UniqueOnBothSides(gap));
    if (anchors.empty()) return MatchByTable(gap);
    for (const auto& [i, j] : anchors) {
      matches_.emplace_back(i, j);
      gaps_.push_back({gap.old_begin, i, gap.new_begin, j});
      gap.old_begin = i + 1;
      gap.new_begin = j + 1;
    }
    gaps_.push_back(gap);
  }

  std::vector<Match> UniqueOnBothSides(const Gap& gap) const {
    struct Seen {
      size_t old_count = 0, new_count = 0, new_index = 0;
    };
    llvm::DenseMap<unsigned, Seen> seen;
    for (size_t i = gap.old_begin; i < gap.old_end; ++i) ++seen[old_[i]].old_count;
    for (size_t j = gap.new_begin; j < gap.new_end; ++j) {
      ++seen[new_[j]].new_count;
      seen[new_[j]].new_index = j;
    }
    std::vector<Match> unique;
    for (size_t i = gap.old_begin; i < gap.old_end; ++i) {
      const Seen& line = seen[old_[i]];
      if (line.old_count == 1 && line.new_count == 1) unique.emplace_back(i, line.new_index);
    }
    return unique;
  }

  static std::vector<Match> LongestRising(const std::vector<Match>& pairs) {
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

  // The longest common subsequence. A gap too large for the table is halved, which is less exact.
  void MatchByTable(const Gap& gap) {
    const size_t rows = gap.old_end - gap.old_begin;
    const size_t columns = gap.new_end - gap.new_begin;
    if (rows * columns > kMaxTableCells) {
      const Match middle = {gap.old_begin + rows / 2, gap.new_begin + columns / 2};
      gaps_.push_back({gap.old_begin, middle.first, gap.new_begin, middle.second});
      gaps_.push_back({middle.first, gap.old_end, middle.second, gap.new_end});
      return;
    }
    std::vector<unsigned> table((rows + 1) * (columns + 1));
    const auto at = [&](size_t i, size_t j) -> unsigned& { return table[i * (columns + 1) + j]; };
    const auto same = [&](size_t i, size_t j) {
      return old_[gap.old_begin + i] == new_[gap.new_begin + j];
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

  std::vector<unsigned> old_;
  std::vector<unsigned> new_;
  llvm::SmallVector<Gap> gaps_;
  std::vector<Match> matches_;
};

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

std::vector<DiffLine> DiffLines(ArrayRef<StringRef> before, ArrayRef<StringRef> after) {
  std::vector<DiffLine> lines = Matcher(before, after, /*exact=*/false).Diff();
  // If nothing else differs, the numbers are the change.
  return llvm::any_of(lines, IsChange) ? lines : Matcher(before, after, /*exact=*/true).Diff();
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
