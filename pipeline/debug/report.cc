#include "pipeline/debug/report.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/JSON.h"
#include "pipeline/debug/report_page.h"
#include "pipeline/run/properties.h"
#include "pipeline/run/read_ir.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/spirv/text.h"

namespace weft {
namespace {

using llvm::StringRef;
namespace json = llvm::json;

// Above this the data is compressed; below it, it stays searchable.
constexpr size_t kMaxPlainBytes = 1 << 21;

std::string Utf8(StringRef text) { return json::isUTF8(text) ? text.str() : json::fixUTF8(text); }

json::Value GraphJson(const ListedGraph& graph) {
  json::Array blocks;
  for (const ListedBlock& block : graph.blocks) {
    blocks.push_back(json::Object{{"name", Utf8(block.name)},
                                  {"first", block.first_line},
                                  {"end", block.end_line},
                                  {"next", block.successors},
                                  {"conditions", block.conditions},
                                  {"merge", block.merge},
                                  {"continues", block.continue_target},
                                  {"construct", block.construct},
                                  {"region", block.region},
                                  {"loop", block.heads_region}});
  }
  return json::Object{{"name", Utf8(graph.name)}, {"blocks", std::move(blocks)}};
}

// OStream::attributeArray has a lambda whose symbol the packaged LLVM, built by another compiler,
// defines with another layout.
void WriteArray(json::OStream& out, StringRef key, llvm::function_ref<void()> elements) {
  out.attributeBegin(key);
  out.array(elements);
  out.attributeEnd();
}

void WriteNumbers(json::OStream& out, StringRef key, llvm::ArrayRef<int> numbers) {
  WriteArray(out, key, [&] {
    for (const int number : numbers) out.value(number);
  });
}

// One item for each error or warning, with its notes.
json::Array DiagnosticsJson(const Unit& unit) {
  json::Array items;
  for (llvm::ArrayRef<Diagnostic> rest = unit.diagnostics; !rest.empty();) {
    const size_t notes =
        rest.drop_front()
            .take_while([](const Diagnostic& d) { return d.severity == Severity::kNote; })
            .size();
    const std::string text =
        RenderDiagnostics(rest.take_front(notes + 1), unit.files, {.color = false});
    items.push_back(
        json::Object{{"error", rest.front().severity == Severity::kError}, {"text", Utf8(text)}});
    rest = rest.drop_front(notes + 1);
  }
  return items;
}

// No text of the user's can end the script element, or become markup.
std::string Packed(StringRef data) {
  if (data.size() > kMaxPlainBytes) {
    llvm::SmallVector<uint8_t, 0> compressed;
    llvm::compression::zlib::compress(llvm::arrayRefFromStringRef(data), compressed);
    return llvm::encodeBase64(compressed);
  }
  return llvm::join(llvm::split(data, '<'), "\\u003c");
}

StringRef PageFile(StringRef name) {
  for (const EmbeddedFile& file : ReportPage()) {
    if (StringRef(file.name).split('/').second == name) return file.contents;
  }
  return "";
}

}  // namespace

void Report::Prepare(Unit& unit) {
  unit.options.debug.calls = true;
  unit.options.debug.variables = true;
}

unsigned Report::Intern(StringRef text) {
  const auto [entry, added] = numbers_.try_emplace(text, strings_.size());
  if (added) strings_.push_back(entry->first());
  return entry->second;
}

bool Report::Before(const Unit& unit, const PassRun&) {
  if (stages_.empty() && unit.form != Form::kSource) AddStage(unit, "input", 0, Outcome::kChanged);
  return true;
}

bool Report::After(const Unit& unit, const PassRun& run) {
  AddStage(unit, run.Title(), run.seconds, run.outcome);
  return true;
}

// A stage that changed the unit has the fields of its Generation.
void Report::AddStage(const Unit& unit, StringRef title, double seconds, Outcome outcome) {
  llvm::raw_string_ostream stream(stages_.emplace_back());
  json::OStream out(stream);
  out.object([&] {
    out.attribute("title", Utf8(title));
    out.attribute("ms", seconds * 1e3);
    out.attribute("form", RowOf(unit.form).name);
    out.attribute("failed", outcome == Outcome::kFailed);
    if (outcome != Outcome::kChanged) return;

    const Generation& now = lineage_.Add(unit);
    WriteArray(out, "texts", [&] {
      for (const ListedLine& line : now.listing.lines) out.value(Intern(line.text));
    });
    WriteArray(out, "variables", [&] {
      for (const std::string& names : now.variables) out.value(Intern(names));
    });
    WriteNumbers(out, "sites", now.sites);
    WriteNumbers(out, "same", now.same);
    WriteNumbers(out, "heirs", now.heirs);
    WriteArray(out, "constants", [&] {
      for (const auto& [line, text] : now.constants) out.value(json::Array{line, Utf8(text)});
    });
    WriteArray(out, "successions", [&] {
      for (const auto& [before, after] : now.successions) {
        out.value(json::Object{{"before", before}, {"after", after}});
      }
    });
    WriteArray(out, "graphs", [&] {
      for (const ListedGraph& graph : now.listing.graphs) out.value(GraphJson(graph));
    });
  });
}

std::string Report::Html(const Unit& unit) const {
  std::string data;
  llvm::raw_string_ostream stream(data);
  json::OStream out(stream);
  out.object([&] {
    out.attribute("command", Utf8(llvm::join(unit.options.arguments, " ")));
    out.attribute("target", unit.triple.str());
    out.attribute("diagnostics", DiagnosticsJson(unit));
    WriteArray(out, "sites", [&] {
      for (const auto& [at, function, caller] : lineage_.sites()) {
        out.value(json::Array{Utf8(at.file), at.line, at.column, Utf8(function), caller});
      }
    });
    WriteArray(out, "files", [&] {
      for (const auto& [path, text] : unit.files) {
        const bool is_binary = IsBitcode(text) || spirv::IsBinary(text);
        out.value(json::Object{{"path", Utf8(path)}, {"text", is_binary ? "" : Utf8(text)}});
      }
    });
    WriteArray(out, "strings", [&] {
      for (const StringRef text : strings_) out.value(Utf8(text));
    });
    WriteArray(out, "stages", [&] {
      for (const std::string& stage : stages_) out.rawValue(stage);
    });
  });

  // The page names its parts as {{NAME}}.
  std::string html;
  for (StringRef rest = PageFile("page.html"); !rest.empty();) {
    const auto [before, after] = rest.split("{{");
    const auto [name, tail] = after.split("}}");
    html += before;
    html += name == "data" ? Packed(data) : PageFile(name).str();
    rest = tail;
  }
  return html;
}

}  // namespace weft
