#include "pipeline/debug/names.h"

#include <string>
#include <tuple>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace weft {
namespace {

using llvm::StringRef;

// A name, unique in the text.
struct Name {
  std::tuple<char, uint32_t, uint32_t> Key() const { return {sigil, function, number}; }

  char sigil;
  uint32_t function;  // counted from 1 for what is local to one of LLVM's, and otherwise 0
  uint32_t number;
};

bool IsNameCharacter(char c) { return llvm::isAlnum(c) || StringRef("._$-").contains(c); }

class Resolver {
 public:
  NamedText Resolve(llvm::ArrayRef<StringRef> lines) {
    std::vector<llvm::SmallVector<Name, 3>> used;
    for (const StringRef line : lines) used.push_back(Read(line.split("; preds = ").first.trim()));
    for (const auto [line, names] : llvm::zip(text_.lines, used)) {
      for (const Name& name : names) {
        if (const auto found = definitions_.find(name.Key()); found != definitions_.end()) {
          line.uses.push_back(found->second);
        } else if (name.sigil == '%') {
          line.shape = llvm::stable_hash_combine(line.shape, line.uses.size(), name.number);
        }
      }
    }
    return std::move(text_);
  }

 private:
  void Define(const Name& name) {
    const auto definition = static_cast<Definition>(text_.defining_lines.size());
    definitions_[name.Key()] = definition;
    text_.defining_lines.push_back(text_.lines.size() - 1);
    text_.lines.back().defines.push_back(definition);
  }

  // Adds the line with its definitions, and gives the names that it uses.
  llvm::SmallVector<Name, 3> Read(StringRef line) {
    NamedLine& named = text_.lines.emplace_back();
    const bool opens_function = line.starts_with("define ");
    if (opens_function) function_ = ++functions_;
    if (line == "}") function_ = 0;

    llvm::SmallVector<Name, 3> used;
    std::string shape;
    uint32_t number = 0;
    if (function_ != 0 && line.ends_with(":") && !line.drop_back().getAsInteger(10, number)) {
      Define({'%', function_, number});
      line = ":";
    }
    for (bool quoted = false; !line.empty();) {
      const char c = line.front();
      line = line.drop_front();
      shape += c;
      quoted ^= c == '"';
      if (quoted || !StringRef("%!#@").contains(c)) continue;
      const StringRef word = line.take_while(IsNameCharacter);
      if (word.getAsInteger(10, number)) continue;
      line = line.drop_front(word.size());
      const Name name = {c, c == '%' ? function_ : 0, number};
      if (line.starts_with(" = ") || (opens_function && c == '%')) {
        Define(name);
      } else {
        used.push_back(name);
      }
    }
    // An entry block without a label has the number after the parameters'.
    if (opens_function) Define({'%', function_, static_cast<uint32_t>(named.defines.size())});
    named.shape = llvm::xxh3_64bits(shape);
    return used;
  }

  NamedText text_;
  llvm::DenseMap<std::tuple<char, uint32_t, uint32_t>, Definition> definitions_;
  uint32_t functions_ = 0;
  uint32_t function_ = 0;
};

}  // namespace

NamedText ResolveNames(llvm::ArrayRef<StringRef> lines) { return Resolver().Resolve(lines); }

std::vector<uint64_t> WithOperands(const NamedText& text, llvm::ArrayRef<uint64_t> hashes) {
  std::vector<uint64_t> deeper(hashes.begin(), hashes.end());
  for (const auto [index, line] : llvm::enumerate(text.lines)) {
    uint64_t& hash = deeper[index];
    for (const Definition use : line.uses) {
      hash = llvm::stable_hash_combine(hash, hashes[text.defining_lines[use]]);
    }
    // Labels are all alike, but for what follows them.
    if (line.uses.empty() && !line.defines.empty() && index + 1 < hashes.size()) {
      hash = llvm::stable_hash_combine(hash, hashes[index + 1]);
    }
  }
  return deeper;
}

}  // namespace weft
