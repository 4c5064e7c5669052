// A new name may capture another's uses, or lose its own, and the shader would still compile. So
// the edited text is analysed before it is offered.

#include <algorithm>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "tools/lsp/features.h"
#include "tools/lsp/references.h"

namespace weft::lsp {
namespace {

// What must be the same after the edit.
struct Census {
  size_t uses = 0;
  std::vector<std::string> errors;
};

Census TakeCensus(Analysis& analysis, const Subject& subject) {
  Census census;
  census.uses =
      llvm::count_if(analysis.index().all(), [&](const Occurrence& it) { return subject.Is(it); });
  for (const Diagnostic& diagnostic : analysis.unit().diagnostics) {
    if (diagnostic.severity == Severity::kError) census.errors.push_back(diagnostic.message);
  }
  return census;
}

llvm::Expected<llvm::ArrayRef<Occurrence>> Renamable(Query& query) {
  const llvm::ArrayRef<Occurrence> meanings =
      query.analysis().index().At(query.file(), query.offset());
  if (meanings.empty())
    return llvm::createStringError("there is no name here that the compiler has read");
  for (const Occurrence& meaning : meanings) {
    const llvm::StringRef name = meaning.span.text();
    const Span home = meaning.macro != nullptr ? query.analysis().WordAt(meaning.macro->range.begin)
                                               : meaning.home;
    if (!home || home.file->is_built_in())
      return llvm::createStringError("no file of yours declares '" + name + "'");
    if (home.text() != name)
      return llvm::createStringError("a macro or an alias makes the name '" + name + "'");
  }
  return meanings;
}

// The build would go on defining the old macro, which then does nothing.
llvm::Error CheckNotInCommands(Workspace& workspace, const Subject& subject) {
  for (const ShaderRef& shader : subject.is_macro ? workspace.project().Commands() : Shaders()) {
    for (const llvm::StringRef definition : shader->options().defines) {
      if (definition.take_while(IsWordCharacter) != subject.name) continue;
      return llvm::createStringError("the command for " +
                                     llvm::sys::path::filename(shader->path()) + " defines '" +
                                     subject.name + "'");
    }
  }
  return llvm::Error::success();
}

bool IsName(llvm::StringRef text) {
  return !text.empty() && !llvm::isDigit(text.front()) && llvm::all_of(text, IsWordCharacter) &&
         hlsl::NameTable().Get(text)->keyword == hlsl::Tok::kIdentifier;
}

Drafts Apply(const References& references, const Subject& subject, llvm::StringRef name) {
  Drafts drafts;
  for (const auto& [path, file] : references.files) {
    if (file.found.empty()) continue;
    std::string& text = drafts[path];
    unsigned done = 0;
    for (const unsigned offset : llvm::make_first_range(file.found)) {
      (text += file.text.Slice(done, offset)) += name;
      done = offset + subject.name.size();
    }
    text += llvm::StringRef(file.text.str()).substr(done);
  }
  return drafts;
}

Subject Renamed(const References& references, const Subject& subject, llvm::StringRef name) {
  Subject renamed = {.name = name.str(), .is_macro = subject.is_macro};
  for (const auto& [path, offset] : subject.homes) {
    const std::map<unsigned, bool>& found = references.files.at(path).found;
    const size_t before = std::distance(found.begin(), found.lower_bound(offset));
    renamed.homes.emplace(path, offset + before * name.size() - before * subject.name.size());
  }
  return renamed;
}

void TellOfLeftovers(Workspace& workspace, const References& references, llvm::StringRef name) {
  constexpr size_t kMaxListed = 10;
  std::vector<std::string> places;
  for (const auto& [path, file] : references.files) {
    for (const unsigned offset : file.unexplained) {
      places.push_back(llvm::sys::path::filename(path).str() + ":" +
                       std::to_string(file.text.LineOf(offset) + 1));
    }
  }
  if (places.empty()) return;
  workspace.Show("'" + name + "' stays where no shader reads it as a name: " +
                 llvm::join(llvm::ArrayRef(places).take_front(kMaxListed), ", ") +
                 (places.size() > kMaxListed ? " and more" : ""));
}

}  // namespace

Result PrepareRename(Query& query) {
  auto meanings = Renamable(query);
  if (!meanings) return meanings.takeError();
  return meanings->front().span.range();
}

Result Rename(Query& query) {
  const llvm::StringRef name = query.params.getString("newName").value_or("");
  if (!IsName(name)) return Refuse(ErrorCode::InvalidParams, "'" + name + "' cannot be a name");
  auto meanings = Renamable(query);
  if (!meanings) return meanings.takeError();
  const Subject subject = Subject::Of(*meanings);
  if (llvm::Error error = CheckNotInCommands(query.workspace, subject)) return error;

  // Only where the new name is in use can it clash.
  std::vector<std::pair<ShaderRef, Census>> witnesses;
  llvm::Expected<References> references =
      FindReferences(query, *meanings, /*is_thorough=*/true, [&](Analysis& analysis) {
        const auto has_name = [&](const SourceFile& file) {
          return llvm::StringRef(file.text).contains(name);
        };
        if (witnesses.empty() || llvm::any_of(analysis.unit().files, has_name)) {
          witnesses.emplace_back(analysis.shader(), TakeCensus(analysis, subject));
        }
      });
  if (!references) return references.takeError();

  const Drafts drafts = Apply(*references, subject, name);
  const Subject renamed = Renamed(*references, subject, name);
  for (const auto& [shader, before] : witnesses) {
    if (llvm::Error error = query.workspace.endpoint().CheckCancelled()) return error;
    Analysis analysis(query.workspace.files(), shader, {.drafts = drafts});
    const Census after = TakeCensus(analysis, renamed);
    const llvm::StringRef file = llvm::sys::path::filename(shader->path());
    if (after.errors.size() > before.errors.size()) {
      const std::string& first = *std::ranges::mismatch(before.errors, after.errors).in2;
      return llvm::createStringError(file + " would have an error: " + first);
    }
    if (after.uses != before.uses)
      return llvm::createStringError("'" + name + "' already means something else in " + file);
  }

  json::Object changes;
  for (const auto& [path, file] : references->files) {
    json::Array edits;
    for (const unsigned offset : llvm::make_first_range(file.found)) {
      edits.push_back(
          json::Object{{"range", file.text.RangeOf(offset, offset + subject.name.size())},
                       {"newText", name.str()}});
    }
    if (!edits.empty()) changes[query.workspace.UriOf(path)] = std::move(edits);
  }
  TellOfLeftovers(query.workspace, *references, subject.name);
  return json::Object{{"changes", std::move(changes)}};
}

}  // namespace weft::lsp
