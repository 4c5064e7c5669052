// Reductions of HLSL. They know tokens and brackets but no grammar: a guess that does not compile
// only costs a try, and the input itself may be what the parser cannot handle.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "pipeline/debug/diff.h"
#include "tools/reduce/reductions.h"

namespace weft {
namespace {

using llvm::StringRef;

constexpr unsigned kDeepestStatements = 6;  // deeper ones are tried together
constexpr llvm::StringLiteral kKeywords[] = {"if",     "for",  "while", "switch",
                                             "return", "else", "do"};

struct Token {
  bool IsWord() const { return llvm::isAlnum(text.front()) || text.front() == '_'; }
  bool IsValue() const { return IsWord() && !llvm::is_contained(kKeywords, text); }
  bool IsOperator() const { return StringRef("+-*/%&|^<>?").contains(text.front()); }
  bool Opens() const { return StringRef("([{").contains(text.front()); }
  bool Closes() const { return StringRef(")]}").contains(text.front()); }

  StringRef text;      // a whole line, for a directive
  size_t partner = 0;  // the matching bracket, or else the token itself
  unsigned depth = 0;  // in braces
};

// Replaces a range of the text.
struct Edit {
  StringRef range;
  StringRef replacement = "";
};

class Source {
 public:
  explicit Source(StringRef text) {
    std::vector<size_t> open;
    unsigned depth = 0;
    for (text = text.ltrim(); !text.empty(); text = text.ltrim()) {
      Token token = {text.take_front(TokenLength(text)), tokens_.size()};
      text = text.drop_front(token.text.size());
      if (token.text.starts_with("//") || token.text.starts_with("/*")) {
        comments_.push_back({token.text});
        continue;
      }
      if (token.Closes() && !open.empty()) {
        std::swap(token.partner, tokens_[open.back()].partner);
        depth = tokens_[open.back()].depth;
        open.pop_back();
      }
      token.depth = depth;
      if (token.Opens()) open.push_back(tokens_.size());
      if (token.text == "{") ++depth;
      tokens_.push_back(token);
    }
  }

  std::vector<Edit> Comments() const { return comments_; }

  // Whole statements, declarations and directives.
  std::vector<Edit> Statements(unsigned depth) const {
    std::vector<Edit> edits;
    ForEachStatement([&](size_t first, size_t last) {
      if (std::min(tokens_[first].depth, kDeepestStatements) == depth)
        edits.push_back({Range(first, last)});
    });
    return edits;
  }

  // `if (c) { body }` becomes its body, and an `else` part goes.
  std::vector<Edit> Bodies() const {
    std::vector<Edit> edits;
    ForEachStatement([&](size_t first, size_t last) {
      for (size_t i = first; i <= last; i = After(i)) {
        const size_t end = tokens_[i].partner;
        if (At(i) == "{" && end > i + 1)
          edits.push_back({Range(first, last), Range(i + 1, end - 1)});
        if (At(i) == "else") edits.push_back({Range(i, last)});
        if (At(i) == "(" && i == first + 1 && !tokens_[first].IsValue())
          edits.push_back({Range(first, end)});
        if (At(i) == "[" && i == first) edits.push_back({Range(i, end)});
      }
    });
    return edits;
  }

  // `a + b` loses an operand, and `f(a, b)` an argument.
  std::vector<Edit> Operands() const {
    std::vector<Edit> edits;
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const size_t end = OperandEnd(i);
      if (end == i) continue;
      if (i > 0 && (tokens_[i - 1].IsOperator() || At(i - 1) == ","))
        edits.push_back({Range(i - 1, end - 1)});
      if (end < tokens_.size() && tokens_[end].IsOperator() && !At(end).ends_with("=")) {
        edits.push_back({Range(i, end)});
      }
    }
    return edits;
  }

  // A variable or call becomes a constant, and a call one of its arguments.
  std::vector<Edit> Values() const {
    std::vector<Edit> edits;
    for (size_t i = 1; i < tokens_.size(); ++i) {
      const size_t end = OperandEnd(i);
      const bool is_read = tokens_[i - 1].IsOperator() ||
                           llvm::is_contained({"=", "(", "[", ",", "return"}, At(i - 1));
      if (end == i || !is_read || llvm::isDigit(At(i).front())) continue;
      if (end < tokens_.size() && tokens_[end].IsWord()) continue;  // a type
      for (const char* constant : {"0", "1"}) edits.push_back({Range(i, end - 1), constant});
      const size_t open = At(i) == "(" ? i : i + 1;
      for (size_t j = open + 1, start = j; At(open) == "(" && j <= tokens_[open].partner;
           j = After(j)) {
        if (At(j) != "," && j != tokens_[open].partner) continue;
        if (start < j) edits.push_back({Range(i, end - 1), Range(start, j - 1)});
        start = j + 1;
      }
    }
    return edits;
  }

 private:
  static size_t TokenLength(StringRef text) {
    const auto is_word = [](char c) { return llvm::isAlnum(c) || c == '_'; };
    const auto until = [&](StringRef end) { return text.substr(1).split(end).first.size() + 1; };
    if (text.starts_with("/*")) return until("*/") + 2;
    if (text.starts_with("\"")) return until("\"") + 1;
    if (text.starts_with("//")) return until("\n");
    if (text.starts_with("#")) {
      size_t end = text.find('\n');
      while (end != StringRef::npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
      return end;
    }
    if (llvm::isDigit(text.front()))
      return text.find_if([&](char c) { return !is_word(c) && c != '.'; });
    if (is_word(text.front())) return text.find_if_not(is_word);
    const size_t doubled =
        text.size() > 1 && text[1] == text[0] && StringRef("&|<>+-").contains(text[0]) ? 2 : 1;
    return doubled +
           (text.substr(doubled).starts_with("=") && !StringRef("()[]{};,").contains(text[0]) ? 1
                                                                                              : 0);
  }

  StringRef At(size_t i) const { return i < tokens_.size() ? tokens_[i].text : ""; }
  size_t After(size_t i) const { return std::max(i, tokens_[i].partner) + 1; }
  StringRef Range(size_t first, size_t last) const {
    return {At(first).begin(), static_cast<size_t>(At(last).end() - At(first).begin())};
  }

  // The end of a name or parenthesis with its calls, indices and members; `i` if none starts there.
  size_t OperandEnd(size_t i) const {
    const bool continues =
        i > 0 &&
        (At(i - 1) == "." || (At(i) == "(" && tokens_[i - 1].IsWord() && At(i - 1) != "return"));
    if (continues || (!tokens_[i].IsValue() && At(i) != "(")) return i;
    size_t end = After(i);
    while (At(end) == "(" || At(end) == "[" || (At(end) == "." && end + 1 < tokens_.size())) {
      end = At(end) == "." ? end + 2 : After(end);
    }
    return end;
  }

  void ForEachStatement(llvm::function_ref<void(size_t first, size_t last)> visit) const {
    VisitBlock(0, visit);
    for (size_t i = 0; i < tokens_.size(); ++i) {
      if (At(i) == "{") VisitBlock(i + 1, visit);
    }
  }

  void VisitBlock(size_t first, llvm::function_ref<void(size_t, size_t)> visit) const {
    for (size_t i = first; i < tokens_.size() && tokens_[i].partner >= i; i = After(i)) {
      const size_t next = After(i);
      const bool goes_on =
          At(next) == "else" || (At(i) == "{" && (At(next) == ";" || At(first) == "do"));
      const bool is_label = At(i) == ":" && (At(first) == "case" || At(first) == "default");
      if (!At(i).starts_with("#") && !is_label && (goes_on || (At(i) != ";" && At(i) != "{")))
        continue;
      visit(first, next - 1);
      first = next;
    }
  }

  std::vector<Token> tokens_;
  std::vector<Edit> comments_;
};

// Of edits that overlap, the first applies. Lines that end up blank go.
Attempt Apply(StringRef text, std::vector<Edit> edits, size_t first, size_t count) {
  llvm::stable_sort(edits,
                    [](const Edit& a, const Edit& b) { return a.range.begin() < b.range.begin(); });
  std::string edited;
  const char* done = text.begin();
  for (const Edit& edit :
       llvm::ArrayRef(edits).drop_front(std::min(first, edits.size())).take_front(count)) {
    if (edit.range.begin() < done) continue;
    edited.append(done, edit.range.begin()).append(edit.replacement);
    done = edit.range.end();
  }
  edited.append(done, text.end());
  Attempt attempt = {edits.size(), ""};
  for (const StringRef line : SplitLines(edited)) {
    if (!line.trim().empty()) attempt.text += (line.rtrim() + "\n").str();
  }
  return attempt;
}

template <typename Find>
Reduction ReductionOf(std::string name, Find find) {
  return {std::move(name), [find](StringRef text, size_t first, size_t count) {
            return Apply(text, std::invoke(find, Source(text)), first, count);
          }};
}

// Each file goes in once, as though it had a guard.
void Inline(const Unit& unit, StringRef text, llvm::StringSet<>& seen, std::string& result) {
  for (const StringRef line : SplitLines(text)) {
    StringRef rest = line.ltrim();
    const bool includes = rest.consume_front("#") && rest.ltrim().starts_with("include");
    const StringRef name = rest.substr(rest.find_first_of("\"<")).substr(1).take_until([](char c) {
      return c == '"' || c == '>';
    });
    const auto file = llvm::find_if(unit.files, [&](const SourceFile& candidate) {
      return includes &&
             llvm::sys::path::filename(candidate.path) == name.substr(name.find_last_of("/\\") + 1);
    });
    if (file == unit.files.end()) {
      result += (line + "\n").str();
    } else if (seen.insert(file->path).second) {
      Inline(unit, file->text, seen, result);
    }
  }
}

}  // namespace

Reduction LineReduction() {
  return {"lines", [](StringRef text, size_t first, size_t count) {
            std::vector<Edit> edits;
            for (const StringRef line : SplitLines(text)) {
              if (!line.starts_with(";")) edits.push_back({line});  // a saved unit's header stays
            }
            return Apply(text, std::move(edits), first, count);
          }};
}

std::vector<Reduction> HlslReductions() {
  std::vector<Reduction> reductions = {ReductionOf("comments", &Source::Comments)};
  // The bodies of functions come first, since a declaration can go only when its uses have.
  for (unsigned depth = 1; depth <= kDeepestStatements; ++depth) {
    reductions.push_back(
        ReductionOf("statements", [depth](const Source& s) { return s.Statements(depth); }));
    reductions.push_back(
        ReductionOf("declarations", [](const Source& s) { return s.Statements(0); }));
  }
  reductions.push_back(ReductionOf("blocks", &Source::Bodies));
  reductions.push_back(ReductionOf("operands", &Source::Operands));
  reductions.push_back(ReductionOf("values", &Source::Values));
  reductions.push_back(LineReduction());
  return reductions;
}

std::string WithIncludesInlined(const Unit& unit) {
  std::string result;
  llvm::StringSet<> seen;
  Inline(unit, unit.files.front().text, seen, result);
  return result;
}

}  // namespace weft
