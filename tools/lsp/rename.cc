// A word in a header, a macro or a template, or after an #if, may mean one declaration here and
// another there. Those must all be renamed together, so every shader that includes an edited file
// is read. And a new name may capture another's uses while the shader still compiles, so the edited
// text is read too, and each name must mean what it did.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "tools/lsp/describe.h"
#include "tools/lsp/features.h"
#include "tools/lsp/include_graph.h"
#include "tools/lsp/words.h"

namespace weft::lsp {
namespace {

using llvm::createStringError;
using llvm::sys::path::filename;

// The start of a word, in terms that hold in any shader.
struct Place {
  std::string path;  // empty for what no file has
  unsigned offset = 0;

  static Place Of(const Span& span) { return span ? Place{span.file->path, span.begin} : Place(); }
  auto operator<=>(const Place&) const = default;
};

struct Use {
  Place place;
  Place home;
  bool is_macro;

  auto operator<=>(const Use&) const = default;
};

// What one shader makes of the old name and the new one.
struct Reading {
  std::set<Use> of_old;
  std::set<Use> of_new;
  std::vector<std::string> errors;
  bool pastes_old = false;  // with `##`, where no edit can reach it
};

Reading Read(Analysis& analysis, llvm::StringRef old_name, llvm::StringRef new_name) {
  Reading reading;
  for (const Occurrence& it : analysis.index().all()) {
    if (it.span.text() != old_name && it.span.text() != new_name) continue;
    (it.span.text() == old_name ? reading.of_old : reading.of_new)
        .insert({Place::Of(it.span), Place::Of(HomeOf(analysis, it)), it.is_macro});
  }
  for (const Diagnostic& diagnostic : analysis.unit().diagnostics) {
    if (diagnostic.severity == Severity::kError) reading.errors.push_back(diagnostic.message);
  }
  reading.pastes_old = llvm::any_of(analysis.transcript().mentions, [&](const auto& it) {
    const Span word = it.name->text == old_name ? analysis.WordAt(it.position) : Span();
    return word && word.text() != old_name;
  });
  return reading;
}

llvm::Expected<llvm::ArrayRef<Occurrence>> Renamable(Query& query) {
  const llvm::ArrayRef<Occurrence> meanings =
      query.analysis().index().At(query.file(), query.offset());
  if (meanings.empty())
    return createStringError("there is no name here that the compiler has read");
  for (const Occurrence& meaning : meanings) {
    const llvm::StringRef name = meaning.span.text();
    const Span home = HomeOf(query.analysis(), meaning);
    if (!home || home.file->is_built_in())
      return createStringError("no file of yours declares '" + name + "'");
    if (home.text() != name)
      return createStringError("a macro or an alias makes the name '" + name + "'");
  }
  return meanings;
}

bool CanBeName(llvm::StringRef text) {
  return !text.empty() && !llvm::isDigit(text.front()) && llvm::all_of(text, IsWordCharacter) &&
         hlsl::NameTable().Get(text)->keyword == hlsl::Tok::kIdentifier &&
         hlsl::FindObjectKind(text) == nullptr &&
         hlsl::TypeTable(/*enable_16bit_types=*/true).ParseNumericName(text) == nullptr;
}

// As the name of a macro, or with `or_uses` in its value.
bool Defines(const Shader& shader, llvm::StringRef name, bool or_uses) {
  return llvm::any_of(shader.options().defines, [&](const std::string& definition) {
    const Text text(definition);
    return llvm::any_of(or_uses ? text.tokens() : text.tokens().take_front(),
                        [&](const RawToken& it) { return it.text == name; });
  });
}

class Renamer {
 public:
  Renamer(Query& query, const Occurrence& subject, llvm::StringRef new_name)
      : workspace_(query.workspace),
        old_name_(subject.span.text()),
        new_name_(new_name),
        is_macro_(subject.is_macro),
        is_function_(RoleOf(subject) == roles::kFunction),
        bounds_(BoundsOf(query.analysis(), subject)),
        old_words_(workspace_.files(), old_name_),
        new_words_(workspace_.files(), new_name_),
        edits_({Place::Of(subject.span)}) {
    IncludeGraph graph(workspace_.files());
    const ShaderRef& own = query.analysis().shader();
    shaders_.push_back({own, graph.Reach(*own), Read(query.analysis(), old_name_, new_name_)});
    llvm::StringSet<> covered = shaders_.front().files;
    for (const ShaderRef& shader : workspace_.AllShaders()) {
      // A header stands alone only if nothing includes it.
      const bool is_header = shader->is_guess() && !LooksLikeShader(shader->path());
      if (shader->IsLike(*own) ||
          (is_header && covered.contains(workspace_.files().Identify(shader->path()))))
        continue;
      shaders_.push_back({shader, graph.Reach(*shader), std::nullopt});
      covered.insert_range(shaders_.back().files.keys());
    }
  }

  Result Run() {
    if (llvm::Error error = FindEdits()) return error;
    const Drafts drafts = Edited();
    for (const Candidate& candidate : shaders_) {
      if (llvm::Error error =
              IsTouched(candidate) ? Check(candidate, drafts) : llvm::Error::success())
        return error;
    }
    TellWhatStays();
    json::Object changes;
    for (const auto& [path, offset] : edits_) {
      json::Value& list = changes.try_emplace(workspace_.UriOf(path), json::Array()).first->second;
      list.getAsArray()->push_back(json::Object{
          {"range", old_words_.In(path).text.RangeOf(offset, offset + old_name_.size())},
          {"newText", new_name_.str()}});
    }
    return json::Object{{"changes", std::move(changes)}};
  }

 private:
  struct Candidate {
    ShaderRef shader;
    llvm::StringSet<> files;
    std::optional<Reading> reading;
  };

  bool IsTouched(const Candidate& candidate) const {
    return llvm::any_of(candidate.files.keys(), [&](llvm::StringRef path) {
      const auto first = edits_.lower_bound({path.str()});
      return first != edits_.end() && first->path == path;
    });
  }

  static bool Has(const Candidate& candidate, Words& words, bool in_directive) {
    return llvm::any_of(candidate.files.keys(), [&](llvm::StringRef path) {
      return llvm::any_of(words.In(path).tokens,
                          [&](const RawToken* it) { return it->in_directive || !in_directive; });
    });
  }

  // A function without directives is the same in every shader, unless a macro has one of the names.
  bool MayDiffer(const Candidate& candidate) {
    return !bounds_ || bounds_.text().contains('#') ||
           Has(candidate, old_words_, /*in_directive=*/true) ||
           Has(candidate, new_words_, /*in_directive=*/true);
  }

  // Adds the words that go with the edits in this shader.
  void Spread(const Candidate& candidate) {
    for (const Use& use : candidate.reading->of_old) {
      if (use.is_macro != is_macro_) continue;
      if (is_macro_ || edits_.contains(use.home)) edits_.insert(use.place);
      if (!use.home.path.empty() && edits_.contains(use.place)) edits_.insert(use.home);
    }
    // The preprocessor tells of no macro in `#if NAME` that is undefined, nor in a skipped
    // directive.
    for (const llvm::StringRef path : candidate.files.keys()) {
      for (const RawToken* word :
           is_macro_ ? old_words_.In(path).tokens : std::vector<const RawToken*>()) {
        if (word->in_directive) edits_.insert({path.str(), word->offset});
      }
    }
  }

  llvm::Error FindEdits() {
    for (size_t count = 0; std::exchange(count, edits_.size()) != edits_.size();) {
      for (Candidate& candidate : shaders_) {
        if (llvm::Error error = workspace_.endpoint().CheckCancelled()) return error;
        if (!candidate.reading && IsTouched(candidate) && MayDiffer(candidate)) {
          Analysis analysis(workspace_.files(), candidate.shader, {});
          candidate.reading = Read(analysis, old_name_, new_name_);
        }
        if (candidate.reading) Spread(candidate);
      }
    }
    for (const auto& [path, offset] : edits_) {
      const llvm::StringRef rest = llvm::StringRef(old_words_.In(path).text.str()).substr(offset);
      if (rest.take_while(IsWordCharacter) != old_name_) {
        return createStringError("'" + old_name_ +
                                 "' also means something that a macro or weft declares");
      }
    }
    return llvm::Error::success();
  }

  Drafts Edited() {
    Drafts drafts;
    for (const auto& [path, offset] : llvm::reverse(edits_)) {
      drafts.try_emplace(path, old_words_.In(path).text.str())
          .first->second.replace(offset, old_name_.size(), new_name_);
    }
    return drafts;
  }

  Place Moved(const Place& place) const {
    const size_t before =
        std::distance(edits_.lower_bound({place.path}), edits_.lower_bound(place));
    return {place.path, static_cast<unsigned>(place.offset + before * new_name_.size() -
                                              before * old_name_.size())};
  }

  llvm::Error Check(const Candidate& candidate, const Drafts& drafts) {
    const Shader& shader = *candidate.shader;
    const llvm::StringRef file = filename(shader.path());
    // The build would go on defining it.
    for (const llvm::StringRef name : {old_name_, new_name_}) {
      if (Defines(shader, name, /*or_uses=*/name == old_name_))
        return createStringError("the command for " + file + " has '" + name + "' in a -D");
    }
    if (!candidate.reading) return llvm::Error::success();
    const Reading& before = *candidate.reading;
    for (const Use& use : before.of_old) {
      if (!edits_.contains(use.place) ||
          (use.is_macro == is_macro_ && (is_macro_ || !use.home.path.empty())))
        continue;
      return createStringError("one '" + old_name_ + "' in " + filename(use.place.path) +
                               " means another kind of thing in " + file);
    }
    const auto clash = [&] {
      return createStringError("'" + new_name_ + "' already means something else in " + file);
    };
    if (is_macro_ && Has(candidate, new_words_, /*in_directive=*/true)) return clash();
    if (&candidate != &shaders_.front() && !before.pastes_old &&
        !Has(candidate, new_words_, /*in_directive=*/false)) {
      return llvm::Error::success();
    }

    if (llvm::Error error = workspace_.endpoint().CheckCancelled()) return error;
    Analysis analysis(workspace_.files(), candidate.shader, {.drafts = drafts});
    Reading after = Read(analysis, old_name_, new_name_);
    if (after.errors.size() > before.errors.size()) {
      return createStringError(file + " would have an error: " +
                               *std::ranges::mismatch(before.errors, after.errors).in2);
    }
    std::set<Use> expected;
    for (const Use& use : llvm::concat<const Use>(before.of_old, before.of_new)) {
      expected.insert({Moved(use.place), Moved(use.home), use.is_macro});
    }
    after.of_new.merge(after.of_old);
    return after.of_new == expected ? llvm::Error::success() : llvm::Error(clash());
  }

  void TellWhatStays() {
    std::set<Place> unread;
    bool is_entry_point = false;
    for (const Candidate& candidate : shaders_) {
      if (!IsTouched(candidate)) continue;
      const Options& options = candidate.shader->options();
      is_entry_point |=
          is_function_ && options.stage != Stage::kLibrary && options.entry == old_name_;
      for (const llvm::StringRef path : candidate.files.keys()) {
        for (const RawToken* word : old_words_.In(path).tokens) {
          const bool is_within =
              !bounds_ || (path == bounds_.file->path &&
                           bounds_.Contains({bounds_.file, word->offset, word->end()}));
          if (is_within) unread.insert({path.str(), word->offset});
        }
      }
    }
    for (const Candidate& candidate : shaders_) {
      if (!candidate.reading) continue;
      for (const Use& use : candidate.reading->of_old) unread.erase(use.place);
    }
    std::vector<std::string> places;
    for (const Place& place : unread) {
      if (edits_.contains(place)) continue;
      places.push_back(filename(place.path).str() + ":" +
                       std::to_string(old_words_.In(place.path).text.LineOf(place.offset) + 1));
    }
    constexpr size_t kMaxListed = 10;
    if (!places.empty()) {
      workspace_.Show("'" + old_name_ + "' stays where no shader reads it as a name: " +
                      llvm::join(llvm::ArrayRef(places).take_front(kMaxListed), ", ") +
                      (places.size() > kMaxListed ? " and more" : ""));
    }
    if (is_entry_point)
      workspace_.Show("'" + old_name_ + "' is an entry point, so its command now needs -E " +
                      new_name_);
  }

  Workspace& workspace_;
  llvm::StringRef old_name_;
  llvm::StringRef new_name_;
  bool is_macro_;
  bool is_function_;
  Span bounds_;
  Words old_words_;
  Words new_words_;
  std::set<Place> edits_;
  std::vector<Candidate> shaders_;  // the document's own comes first
};

}  // namespace

Result PrepareRename(Query& query) {
  auto meanings = Renamable(query);
  if (!meanings) return meanings.takeError();
  return meanings->front().span.range();
}

Result Rename(Query& query) {
  const llvm::StringRef name = query.params.getString("newName").value_or("");
  if (!CanBeName(name)) return Refuse(ErrorCode::InvalidParams, "'" + name + "' cannot be a name");
  auto meanings = Renamable(query);
  if (!meanings) return meanings.takeError();
  if (meanings->front().span.text() == name) return json::Object{{"changes", json::Object()}};
  return Renamer(query, meanings->front(), name).Run();
}

}  // namespace weft::lsp
