#include "passes/parse_hlsl/parse/known_bodies.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/xxhash.h"

namespace weft::hlsl {
namespace {

// Macros have had their effect on the tokens, and the entry point has none on the checks.
uint64_t DigestOf(const Program& program) {
  const Options& options = program.options;
  std::string text = program.sources.PragmasRaiseWarnings() ? "#" : "";
  for (size_t i = 0; i < options.arguments.size(); ++i) {
    if (options.arguments[i] == "-D" || options.arguments[i] == "-E") {
      ++i;
    } else {
      (text += options.arguments[i]) += '\0';
    }
  }
  return llvm::xxh3_64bits(text);
}

// All of a token but its position.
uint64_t DigestOf(const Token& token) {
  const uint64_t kind = static_cast<uint64_t>(token.kind) << 2 |
                        uint64_t{token.is_half_shift} << 1 | uint64_t{token.row_major};
  return token.name != nullptr ? token.name->digest ^ kind : kind;
}

uint64_t DigestOf(llvm::ArrayRef<uint64_t> words) {
  return llvm::xxh3_64bits({reinterpret_cast<const uint8_t*>(words.data()), 8 * words.size()});
}

}  // namespace

KnownBodies::KnownBodies(Memo* memo, Program& program, llvm::ArrayRef<Token> tokens) : memo_(memo) {
  if (memo == nullptr) return;
  const Options& options = program.options;
  const bool exports =
      options.stage.value_or(Stage::kLibrary) == Stage::kLibrary && !options.exported.empty();
  const llvm::StringRef entry = exports ? options.exported : options.entry;
  FindUnmentioned(Recall(program, tokens), tokens,
                  program.names.Get(entry.substr(entry.rfind(':') + 1)));
}

// Gives the harmless bodies of the longest known prefix, in order.
std::vector<KnownBodies::Body> KnownBodies::Recall(const Program& program,
                                                   llvm::ArrayRef<Token> tokens) {
  std::vector<uint32_t> words;
  llvm::SmallVector<uint64_t, 512> digests = {DigestOf(program)};
  int depth = 0;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    digests.push_back(DigestOf(token));
    if (token.kind == Tok::kLeftBrace) ++depth;
    if (token.kind != Tok::kRightBrace || --depth != 0) continue;
    const Prefix prefix = {static_cast<TokenIndex>(index + 1), DigestOf(digests)};
    digests = {prefix.digest};
    if (new_prefixes_.empty() && memo_->Find(prefix.digest, words)) {
      known_until_ = prefix.end;
    } else {
      new_prefixes_.push_back(prefix);
    }
  }
  std::vector<Body> bodies;
  for (size_t i = 0; i < words.size(); i += 3) {
    bodies.push_back({words[i], words[i + 1], words[i + 2]});
  }
  return bodies;
}

// A string counts as a mention, since `patchconstantfunc` names a function so.
void KnownBodies::FindUnmentioned(llvm::ArrayRef<Body> bodies, llvm::ArrayRef<Token> tokens,
                                  const Name* entry) {
  llvm::DenseMap<const Name*, llvm::SmallVector<const Body*, 2>> unmentioned(bodies.size());
  for (const Body& body : bodies) unmentioned[tokens[body.name].name].push_back(&body);
  llvm::SmallVector<const Body*, 64> needed;
  const auto mention = [&](const Name* name) {
    const auto found = name != nullptr ? unmentioned.find(name) : unmentioned.end();
    if (found == unmentioned.end()) return;
    needed.append(found->second);
    unmentioned.erase(found);
  };
  const auto read = [&](TokenIndex from, TokenIndex to) {
    for (const Token& token : tokens.slice(from, to - from)) mention(token.name);
  };

  mention(entry);
  TokenIndex next = 0;
  for (const Body& body : bodies) {
    read(next, body.name);
    read(body.name + 1, body.start);
    next = body.end;
  }
  read(next, tokens.size());
  while (!needed.empty()) {
    const Body* body = needed.pop_back_val();
    read(body->start, body->end);
  }
  for (const auto& overloads : llvm::make_second_range(unmentioned)) {
    for (const Body* body : overloads) skipped_[body->start] = body->end;
  }
}

void KnownBodies::AddHarmless(const Body& body) {
  if (memo_ != nullptr && body.start >= known_until_) new_bodies_.push_back(body);
}

void KnownBodies::Publish() {
  std::ranges::sort(new_bodies_, {}, &Body::start);
  auto body = new_bodies_.begin();
  for (const Prefix& prefix : new_prefixes_) {
    llvm::SmallVector<uint32_t, 48> words;
    for (; body != new_bodies_.end() && body->end <= prefix.end; ++body) {
      words.append({body->name, body->start, body->end});
    }
    memo_->Store(prefix.digest, words);
  }
}

}  // namespace weft::hlsl
