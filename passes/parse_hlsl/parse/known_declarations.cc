#include "passes/parse_hlsl/parse/known_declarations.h"

#include <algorithm>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"
#include "passes/parse_hlsl/parse/mentions.h"
#include "passes/parse_hlsl/sema/entry_points.h"
#include "passes/parse_hlsl/sema/records.h"
#include "passes/parse_hlsl/sema/requests.h"

namespace weft::hlsl {
namespace {

// Macros and folders have had their effect on the tokens. The entry point's name and stage bear
// only on its own declaration, which is always parsed.
Memo::Key KeyOfOptions(const Program& program) {
  const Options& options = program.options;
  const std::vector<std::string>& arguments = options.arguments;
  std::string text = program.sources.PragmasRaiseWarnings() ? "#" : "";
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (llvm::is_contained({"-D", "-I", "-E", "-T"}, arguments[i])) {
      ++i;
    } else {
      (text += arguments[i]) += '\0';
    }
  }
  const bool has_one_entry = options.stage && options.stage != Stage::kLibrary;
  return Memo::KeyOf(Memo::KeyOf(text), {options.stage.has_value(), has_one_entry,
                                         options.shader_model_major, options.shader_model_minor});
}

uint64_t Digest(llvm::ArrayRef<uint64_t> words) {
  return llvm::xxh3_64bits({reinterpret_cast<const uint8_t*>(words.data()), 8 * words.size()});
}

// `words` is for scratch.
uint64_t KeyOf(llvm::ArrayRef<Token> tokens, uint64_t place, llvm::ArrayRef<uint64_t> histories,
               llvm::SmallVectorImpl<uint64_t>& words) {
  words.resize_for_overwrite(tokens.size() + 1);
  uint64_t* word = words.data();
  *word++ = place;
  for (const Token& token : tokens) {
    *word++ = DigestOf(token) + histories[token.name_or_none().number];
  }
  return Digest(words);
}

void Merge(Effects& whole, const Effects& part) {
  llvm::append_range(whole.names, part.names);
  llvm::append_range(whole.requests, part.requests);
  whole.is_pinned |= part.is_pinned || part.element != nullptr;
  whole.is_far_reaching |= part.is_far_reaching;
}

// What has no name, such as an operator, is used without being mentioned.
void KeepSpelledNames(Effects& effects, llvm::ArrayRef<Token> tokens) {
  llvm::SmallPtrSet<const Name*, 8> unseen(llvm::from_range, effects.names);
  effects.names.clear();
  for (const Token& token : tokens) {
    if (unseen.empty()) break;
    if (unseen.erase(token.name)) effects.names.push_back(token.name);
  }
  if (!unseen.empty() || effects.names.empty()) effects.is_pinned = effects.is_far_reaching = true;
}

// Gives each request its token, among those from `begin` to `end`. Returns whether all have one.
bool FindRequests(Effects& effects, llvm::ArrayRef<Token> tokens, TokenIndex begin,
                  TokenIndex end) {
  return llvm::all_of(effects.requests, [&](Request& request) {
    const auto asks = [&](const Token& token) {
      return token.position == request.position && token.name == request.name;
    };
    if (request.token != 0) return true;
    const Token* found = std::find_if(&tokens[begin], &tokens[end], asks);
    if (found != &tokens[end]) request.token = found - tokens.begin();
    return request.token != 0;
  });
}

// Where `Light > lights` starts, if that is all that the piece declares; or 0.
TokenIndex FindElement(const Effects& effects, const Piece& piece, llvm::ArrayRef<Token> tokens) {
  if (effects.names.size() != 1) return 0;
  for (TokenIndex at = piece.begin + 1; at + kElementAndName < piece.end; ++at) {
    if (tokens[at - 1].kind == Tok::kLess && tokens[at].name == effects.element &&
        tokens[at + 1].kind == Tok::kGreater && tokens[at + 2].name == effects.names[0]) {
      return at;
    }
  }
  return 0;
}

// In the signature with which `tokens` end. An operator has none, and gives 0.
TokenIndex FindName(const Function& method, llvm::ArrayRef<Token> tokens) {
  for (const Token& token : llvm::reverse(tokens)) {
    if (token.kind == Tok::kRightBrace || token.kind == Tok::kSemicolon) break;
    if (token.position == method.position && token.name == method.name) {
      return &token - tokens.begin();
    }
  }
  return 0;
}

}  // namespace

KnownDeclarations::KnownDeclarations(Memo* memo, Sema& sema, llvm::ArrayRef<Token> tokens,
                                     bool may_skip)
    : sema_(sema), program_(sema.program), tokens_(tokens) {
  if (memo != nullptr) FindTables(*memo);
  if (entries_.empty()) return;
  ForEachKey([&](Entry& entry, uint64_t key) {
    entry.key = key;
    if (auto effects = may_skip ? entry.table->Find(key, entry, tokens) : std::nullopt) {
      entry.is_known = true;
      entry.effects = *std::move(effects);
    } else {
      unknown_end_ = &entry - entries_.data() + 1;
    }
  });
  if (may_skip) Plan();
  if (unknown_end_ == 0) return;
  program_.journal.TurnTo(&ignored_);
  program_.Watch();
}

// A header has a table under its contents. What the input has before its last header does too, so
// that it stays known while the rest is edited.
void KnownDeclarations::FindTables(Memo& memo) {
  const Sources& sources = program_.sources;
  std::vector<Piece> pieces = CutIntoPieces(tokens_);
  while (!pieces.empty() && sources.OriginOf(tokens_[pieces.back().begin].position).is_input) {
    pieces.pop_back();
  }
  const Memo::Key options = KeyOfOptions(program_);
  llvm::SmallDenseMap<const char*, PieceTable*, 32> tables;
  entries_.resize(pieces.size());
  for (const auto [piece, entry] : llvm::reverse(llvm::zip_equal(pieces, entries_))) {
    static_cast<Piece&>(entry) = piece;
    const Sources::Origin first = sources.OriginOf(tokens_[piece.begin].position);
    PieceTable*& table = tables[first.text.data()];
    if (table == nullptr) {
      const Sources::Origin last = sources.OriginOf(tokens_[piece.end - 1].position);
      const size_t end = last.text.data() == first.text.data() ? last.offset : first.offset;
      const Memo::Key file =
          first.is_input ? Memo::KeyOf(first.text.take_front(end)) : sources.KeyOf(first);
      table = &tables_.emplace_back(memo, Memo::KeyOf(options, {file.first, file.second}));
    }
    entry.table = table;
    entry.offset = first.offset;
  }
}

// `visit` may give the entry its effects, on which the later keys depend.
void KnownDeclarations::ForEachKey(llvm::function_ref<void(Entry&, uint64_t key)> visit) {
  std::vector<uint64_t> histories(program_.names.size());  // by the name's number
  uint64_t far_history = 0;
  bool is_settled = true;
  llvm::SmallVector<uint64_t, 8> namespaces = {0};
  llvm::SmallSet<uint64_t, 8> opened;
  llvm::SmallVector<uint64_t, 0> words;
  for (Entry& entry : entries_) {
    const llvm::ArrayRef<Token> tokens = tokens_.slice(entry.begin, entry.end - entry.begin);
    if (entry.kind == Piece::Kind::kClosing) {
      if (namespaces.size() > 1) namespaces.pop_back();
    } else if (entry.kind == Piece::Kind::kOpening) {
      namespaces.push_back(namespaces.back());
      for (const Token& token : tokens.drop_front()) {
        if (token.name == nullptr) continue;
        namespaces.back() = Digest({namespaces.back(), token.name->digest});
        uint64_t& history = histories[token.name->number];
        if (opened.insert(namespaces.back()).second) history = Digest({history, namespaces.back()});
      }
    } else {
      // Up to the first that was unknown, nothing has been learnt that could change a key.
      const uint64_t key =
          is_settled && entry.is_known
              ? entry.key
              : KeyOf(tokens, Digest({far_history, namespaces.back(), entry.offset}), histories,
                      words);
      is_settled &= entry.is_known;
      visit(entry, key);
      for (const Name* name : entry.effects.names) histories[name->number] = key;
      if (entry.effects.is_far_reaching) far_history = key;
    }
  }
}

void KnownDeclarations::Plan() {
  const Name* entry_point = program_.names.Get(UnqualifiedEntryName(program_.options));
  Mentions mentions(tokens_, program_.names.size());
  mentions.Mention(entry_point);
  mentions.MentionAll(entries_.back().end, tokens_.size());
  std::vector<Mentions::Part> parts;
  for (const Entry& entry : entries_) {
    if (entry.is_known) {
      parts.push_back(mentions.Add(entry, entry.effects));
    } else {
      mentions.MentionAll(entry.begin, entry.end);
    }
  }
  mentions.Settle();

  const Mentions::Part* next = parts.data();
  for (Entry& entry : entries_) {
    if (!entry.is_known) continue;
    Mentions::Part part = *next++;
    entry.is_skipped = !mentions.IsNeeded(part) && entry.effects.element == nullptr;
    entry.is_hollow = entry.is_skipped && mentions.IsNamed(part);
    has_skipped_ |= entry.is_skipped;
    if (entry.is_skipped) continue;
    for (const MethodBody& body : entry.effects.bodies) {
      if (!mentions.IsNeeded(++part)) skipped_bodies_[body.begin] = {body.end};
    }
    for (const Request& request : entry.effects.requests) {
      const auto body =
          std::ranges::upper_bound(entry.effects.bodies, request.token, {}, &MethodBody::end);
      if (body == entry.effects.bodies.end() || request.token < body->begin) continue;
      const auto skipped = skipped_bodies_.find(body->begin);
      if (skipped != skipped_bodies_.end()) skipped->second.requests.push_back(request);
    }
  }
  has_skipped_ |= !skipped_bodies_.empty();
}

void KnownDeclarations::Read(TokenIndex& index, llvm::function_ref<bool()> parse) {
  while (next_ < entries_.size() && entries_[next_].kind != Piece::Kind::kDeclaration) ++next_;
  if (is_in_entry_ || next_ == entries_.size() || entries_[next_].begin != index) {
    if (!is_in_entry_ && next_ >= unknown_end_) CloseJournal();
    parse();
    return;
  }
  if (next_ >= unknown_end_) CloseJournal();
  Entry& entry = entries_[next_++];
  const llvm::SaveAndRestore inside(is_in_entry_, true);
  const size_t messages = program_.reporter.message_count();
  is_as_known_ = true;
  const auto parse_all = [&] {
    while (parse() && index < entry.end) {
    }
  };
  if (entry.is_skipped) {
    LeaveOut(entry);
    index = entry.end;
  } else if (entry.is_known) {
    parse_all();
    is_as_known_ &= entry.effects.is_pinned || program_.reporter.message_count() == messages;
  } else {
    Learn(entry, parse_all);
  }
  entry.is_read = index >= entry.end && is_as_known_;
  if (index <= entry.end) return;
  // The declaration was cut into several pieces, which must stay together.
  for (--next_; next_ < entries_.size() && entries_[next_].begin < index; ++next_) {
    Entry& part = entries_[next_];
    part.is_read = !part.is_known || (part.effects.is_pinned && part.effects.bodies.empty());
    if (!part.is_known) part.effects = {{.is_pinned = true, .is_far_reaching = true}, {}, 0};
  }
}

void KnownDeclarations::LeaveOut(const Entry& entry) {
  if (entry.is_hollow) {
    const Token& name = tokens_[entry.begin + 1];
    DefineRecord(sema_, DeclareRecord(sema_, name.name, name.position, /*only_declares=*/false),
                 [] {});
  }
  FulfilAll(entry.effects.requests);
}

void KnownDeclarations::FulfilAll(llvm::ArrayRef<Request> requests) {
  for (const Request& request : requests) is_as_known_ &= Fulfil(sema_, request);
}

void KnownDeclarations::Learn(Entry& entry, llvm::function_ref<void()> parse) {
  const llvm::SaveAndRestore learning(learning_, &entry);
  Record(entry.effects, parse);
  std::ranges::sort(entry.effects.bodies, {}, &MethodBody::begin);
  const llvm::ArrayRef<Token> tokens = tokens_.slice(entry.begin, entry.end - entry.begin);
  KeepSpelledNames(entry.effects, tokens);
  if (!FindRequests(entry.effects, tokens_, entry.begin, entry.end)) {
    entry.effects.is_pinned = entry.effects.is_far_reaching = true;
    entry.effects.requests.clear();
    entry.effects.bodies.clear();
  }
  if (entry.effects.element != nullptr) {
    entry.effects.element_token = FindElement(entry.effects, entry, tokens_);
    entry.effects.is_pinned |= entry.effects.element_token == 0;
    if (entry.effects.is_pinned) entry.effects.element = nullptr;
  }
  // Some warnings go by lines and columns, and the key covers those only in its own file.
  if (!program_.sources.AreInOneFile(tokens)) {
    entry.effects.is_pinned = true;
    entry.effects.bodies.clear();
  }
}

void KnownDeclarations::Record(Effects& effects, llvm::function_ref<void()> parse) {
  const size_t messages = program_.reporter.message_count();
  Effects* outer = program_.journal.TurnTo(&effects);
  parse();
  program_.journal.TurnTo(outer);
  effects.is_pinned |= program_.reporter.message_count() != messages;
}

bool KnownDeclarations::ReadBody(const Function& function, TokenIndex& index,
                                 llvm::function_ref<void()> parse) {
  if (const auto skipped = skipped_bodies_.find(index); skipped != skipped_bodies_.end()) {
    FulfilAll(skipped->second.requests);
    index = skipped->second.end;
    return false;
  }
  if (learning_ == nullptr || !function.deferred || function.is_instance) {
    parse();
    return true;
  }
  PieceEffects& whole = learning_->effects;
  const TokenIndex begin = index;
  const TokenIndex name = FindName(function, tokens_.take_front(begin));
  const llvm::SaveAndRestore<Entry*> alone(learning_, nullptr);
  Effects effects;
  Record(effects, parse);
  if (name != 0 && effects.names.empty() && !effects.is_pinned && !effects.is_far_reaching &&
      FindRequests(effects, tokens_, begin, index)) {
    whole.bodies.push_back({name, begin, index});
  }
  Merge(whole, effects);
  return true;
}

void KnownDeclarations::CloseJournal() {
  if (program_.journal.is_open()) is_complete_ = program_.journal.Close();
}

bool KnownDeclarations::Confirm() {
  CloseJournal();
  if (unknown_end_ == 0) {
    return llvm::all_of(entries_,
                        [](const Entry& entry) { return entry.is_read || !entry.is_known; });
  }
  bool is_sure = true;  // of the keys so far
  bool holds = true;
  ForEachKey([&](Entry& entry, uint64_t key) {
    if (entry.is_known) holds &= is_sure && entry.key == key;
    is_sure &= entry.is_read && (entry.is_known || is_complete_);
    entry.is_new = is_sure && !entry.is_known && !entry.table->Has(key);
    entry.key = key;
  });
  return holds;
}

void KnownDeclarations::Publish() {
  for (const Entry& entry : entries_) {
    if (entry.is_new) entry.table->Add(entry.key, entry, tokens_, entry.effects);
  }
  for (PieceTable& table : tables_) table.Save();
}

}  // namespace weft::hlsl
