#include "pipeline/run/render_diagnostics.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/support/paths.h"

namespace weft {
namespace {

using llvm::StringRef;
namespace json = llvm::json;

struct SeverityRow {
  llvm::StringLiteral name;  // SARIF's levels are the same
  llvm::StringLiteral color;
};
constexpr SeverityRow kSeverities[] = {
    {"note", "\033[1;36m"}, {"warning", "\033[1;35m"}, {"error", "\033[1;31m"}};
constexpr llvm::StringLiteral kBold = "\033[1m";
constexpr llvm::StringLiteral kGreen = "\033[1;32m";
constexpr llvm::StringLiteral kPlain = "\033[0m";

constexpr size_t kTabWidth = 8;
constexpr size_t kQuotedBytes = 120;  // on each side of the caret

const SeverityRow& RowOf(Severity severity) { return kSeverities[static_cast<size_t>(severity)]; }

// Splits each file into lines once.
class LineIndex {
 public:
  explicit LineIndex(llvm::ArrayRef<SourceFile> files) : files_(files) {}

  std::optional<StringRef> Line(const Location& location) {
    const auto [entry, added] = lines_.try_emplace(location.file);
    if (added) {
      const auto* file =
          llvm::find_if(files_, [&](const SourceFile& f) { return f.path == location.file; });
      if (file != files_.end() && !file->text.empty()) {
        StringRef(file->text).split(entry->second, '\n');
      }
    }
    if (location.line == 0 || location.line > entry->second.size()) return std::nullopt;
    return entry->second[location.line - 1];
  }

 private:
  llvm::ArrayRef<SourceFile> files_;
  llvm::StringMap<llvm::SmallVector<StringRef, 0>> lines_;
};

// Text as a terminal shows it, with nothing in it that a terminal would obey.
struct Display {
  void Append(StringRef bytes) {
    while (!bytes.empty()) {
      const StringRef character = bytes.take_front(llvm::getNumBytesForUTF8(bytes.front()));
      const int columns = llvm::sys::unicode::columnWidthUTF8(character);
      if (bytes.front() == '\t') {
        AppendAscii(std::string(kTabWidth - width % kTabWidth, ' '));
      } else if (columns < 0) {
        AppendAscii("<" + llvm::toHex(bytes.take_front()) + ">");
      } else {
        text += character;
        width += columns;
      }
      bytes = bytes.drop_front(columns < 0 ? 1 : character.size());
    }
  }

  void AppendAscii(StringRef ascii) {
    text += ascii;
    width += ascii.size();
  }

  std::string text;
  size_t width = 0;
};

class TextRenderer {
 public:
  TextRenderer(llvm::ArrayRef<SourceFile> files, const DiagnosticStyle& style)
      : lines_(files),
        style_(style),
        color_(style.color ? *style.color : StandardErrorWantsColor()) {}

  void Render(const Diagnostic& diagnostic, llvm::raw_ostream& out) {
    const SeverityRow& severity = RowOf(diagnostic.severity);
    out << Color(kBold) << Place(diagnostic.location) << ": " << Color(severity.color)
        << severity.name << ": " << Color(kPlain)
        << Color(diagnostic.severity == Severity::kNote ? "" : kBold);
    llvm::ListSeparator newline("\n");
    for (const StringRef line : llvm::split(diagnostic.message, '\n')) {
      Display shown;
      shown.Append(line);
      out << newline << shown.text;
    }
    if (style_.show_flag && !diagnostic.flag.empty()) {
      out << (diagnostic.severity == Severity::kError ? " [-Werror,-W" : " [-W") << diagnostic.flag
          << "]";
    }
    out << Color(kPlain) << "\n";
    if (const std::optional<StringRef> line = lines_.Line(diagnostic.location)) {
      Quote(diagnostic, *line, out);
    }
  }

 private:
  StringRef Color(StringRef code) const { return color_ ? code : ""; }

  std::string Place(const Location& location) const {
    if (location.file.empty()) return "weft";
    if (location.line == 0) return location.file;
    const bool msvc = style_.format == DiagnosticFormat::kMsvc;
    std::string place = location.file + (msvc ? "(" : ":") + llvm::utostr(location.line);
    if (location.column != 0) place += (msvc ? "," : ":") + llvm::utostr(location.column);
    return msvc ? place + ")" : place;
  }

  void Quote(const Diagnostic& diagnostic, StringRef line, llvm::raw_ostream& out) const {
    const size_t at = std::min<size_t>(std::max(diagnostic.location.column, 1U) - 1, line.size());
    const StringRef rest = line.substr(at, kQuotedBytes);
    Display shown;
    if (at > kQuotedBytes) shown.AppendAscii("...");
    shown.Append(line.take_front(at).take_back(kQuotedBytes));
    const size_t caret = shown.width;
    shown.Append(rest.take_front(diagnostic.length));
    const size_t marked = std::max<size_t>(shown.width - caret, 1);
    shown.Append(rest.substr(diagnostic.length));
    if (at + rest.size() < line.size()) shown.AppendAscii("...");

    const std::string number = llvm::utostr(diagnostic.location.line);
    const size_t margin = std::max<size_t>(number.size(), 5);
    out << llvm::right_justify(number, margin) << " | " << shown.text << "\n";
    if (diagnostic.location.column == 0) return;
    out.indent(margin) << " | ";
    out.indent(caret) << Color(kGreen) << "^" << std::string(marked - 1, '~') << Color(kPlain)
                      << "\n";
  }

  LineIndex lines_;
  const DiagnosticStyle& style_;
  bool color_;
};

std::string Uri(StringRef path) {
  const std::string slashed = llvm::sys::path::convert_to_slash(path);
  // A drive such as C:, or a server such as //host.
  const StringRef root = kHasWindowsPaths ? llvm::sys::path::root_name(slashed) : "";
  const bool has_drive = root.ends_with(":");
  std::string uri = has_drive                  ? "file:///" + root.str()
                    : !root.empty()            ? "file:"
                    : slashed.starts_with('/') ? "file://"
                                               : "";
  for (const char c : StringRef(slashed).drop_front(has_drive ? root.size() : 0)) {
    const bool plain = llvm::isAlnum(c) || StringRef("/-._~").contains(c);
    uri += plain ? std::string(1, c) : "%" + llvm::toHex(StringRef(&c, 1));
  }
  return uri;
}

// SARIF reads braces as a placeholder, unless they are doubled.
json::Object SarifMessage(StringRef message) {
  std::string text;
  for (const char c : message) text.append(c == '{' || c == '}' ? 2 : 1, c);
  return json::Object{{"text", json::isUTF8(text) ? text : json::fixUTF8(text)}};
}

json::Object SarifLocation(const Diagnostic& diagnostic, LineIndex& lines) {
  const Location& location = diagnostic.location;
  if (location.file.empty()) return {};
  // SARIF counts characters where a location counts bytes.
  const StringRef line = lines.Line(location).value_or("");
  const auto column = [&](unsigned byte) -> int64_t {
    return byte -
           llvm::count_if(line.take_front(byte - 1), [](char c) { return (c & 0xC0) == 0x80; });
  };
  json::Object region{{"startLine", location.line}};
  if (location.column != 0) {
    region["startColumn"] = column(location.column);
    region["endColumn"] = column(location.column + std::max(diagnostic.length, 1U));
  }
  json::Object physical{{"artifactLocation", json::Object{{"uri", Uri(location.file)}}}};
  if (location.line != 0) physical["region"] = std::move(region);
  return json::Object{{"physicalLocation", std::move(physical)}};
}

json::Array SarifResults(llvm::ArrayRef<Diagnostic> diagnostics, llvm::ArrayRef<SourceFile> files) {
  LineIndex lines(files);
  json::Array results;
  for (const Diagnostic& diagnostic : diagnostics) {
    json::Object location = SarifLocation(diagnostic, lines);
    if (diagnostic.severity == Severity::kNote && !results.empty()) {
      json::Array& related = *results.back().getAsObject()->getArray("relatedLocations");
      location["id"] = related.size();
      location["message"] = SarifMessage(diagnostic.message);
      related.push_back(std::move(location));
      continue;
    }
    json::Array locations;
    if (!location.empty()) locations.push_back(std::move(location));
    const StringRef level = RowOf(diagnostic.severity).name;
    results.push_back(
        json::Object{{"ruleId", diagnostic.flag.empty() ? level.str() : diagnostic.flag},
                     {"level", level},
                     {"message", SarifMessage(diagnostic.message)},
                     {"locations", std::move(locations)},
                     {"relatedLocations", json::Array()}});
  }
  return results;
}

json::Value SarifLog(json::Array results) {
  json::Object run{{"tool", json::Object{{"driver", json::Object{{"name", "weft"}}}}},
                   {"columnKind", "unicodeCodePoints"},
                   {"results", std::move(results)}};
  return json::Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                      {"version", "2.1.0"},
                      {"runs", json::Array{std::move(run)}}};
}

}  // namespace

std::vector<std::string> RenderMessages(llvm::ArrayRef<Diagnostic> diagnostics,
                                        llvm::ArrayRef<SourceFile> files,
                                        const DiagnosticStyle& style) {
  std::vector<std::string> messages;
  if (style.format == DiagnosticFormat::kSarif) {
    for (const json::Value& result : SarifResults(diagnostics, files)) {
      llvm::raw_string_ostream(messages.emplace_back()) << result;
    }
  } else if (!diagnostics.empty()) {
    TextRenderer renderer(files, style);
    for (const Diagnostic& diagnostic : diagnostics) {
      if (diagnostic.severity != Severity::kNote || messages.empty()) messages.emplace_back();
      llvm::raw_string_ostream out(messages.back());
      renderer.Render(diagnostic, out);
    }
  }
  return messages;
}

std::string JoinMessages(llvm::ArrayRef<std::string> messages, DiagnosticFormat format) {
  if (format != DiagnosticFormat::kSarif) return llvm::join(messages, "");
  json::Array results;
  for (const std::string& message : messages) {
    results.push_back(llvm::cantFail(json::parse(message)));
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  json::OStream(out, 2).value(SarifLog(std::move(results)));
  return text + "\n";
}

std::string RenderDiagnostics(llvm::ArrayRef<Diagnostic> diagnostics,
                              llvm::ArrayRef<SourceFile> files, const DiagnosticStyle& style) {
  return JoinMessages(RenderMessages(diagnostics, files, style), style.format);
}

bool StandardErrorWantsColor() {
  return llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty() &&
         llvm::sys::Process::StandardErrHasColors();
}

void PrintDiagnostics(const Unit& unit, const DiagnosticStyle& style) {
  llvm::errs() << RenderDiagnostics(unit.diagnostics, unit.files, style);
}

}  // namespace weft
