// One reading of a shader by the compiler's front end, with the files that it read.

#ifndef TOOLS_LSP_ANALYSIS_H_
#define TOOLS_LSP_ANALYSIS_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringMap.h"
#include "passes/parse_hlsl/syntax/program.h"
#include "pipeline/core/unit.h"
#include "tools/lsp/files.h"
#include "tools/lsp/shader.h"
#include "tools/lsp/text.h"

namespace weft::lsp {

class Index;

// A file as the compiler has decoded it. Its lines and columns are the editor's.
struct File {
  std::string path;  // its identity; for one of weft's own headers, a name in angle brackets
  Text text;

  bool is_built_in() const { return path.starts_with('<'); }
};

struct Span {
  const File* file = nullptr;  // null for what is in no file
  unsigned begin = 0;
  unsigned end = 0;

  explicit operator bool() const { return file != nullptr; }
  bool Contains(const Span& inner) const {
    return file == inner.file && begin <= inner.begin && inner.end <= end;
  }
  llvm::StringRef text() const { return file->text.Slice(begin, end); }
  llvm::json::Value range() const { return file->text.RangeOf(begin, end); }
  auto operator<=>(const Span&) const = default;
};

// Texts that stand in for files, by their identities.
using Drafts = llvm::StringMap<std::string>;

// A unit that reads through `read`, its input too.
Unit LoadShader(const Shader& shader, FileReader read);

class Analysis {
 public:
  struct Request {
    Drafts drafts;
    // With this word, only the bodies that have it are read, and no log of directives is kept.
    llvm::StringRef focus;
    Memo* memo = nullptr;
  };

  Analysis(Files& files, ShaderRef shader, Request request);
  ~Analysis();

  // Whether no file that it read or missed has changed since.
  bool IsCurrent() const;

  const ShaderRef& shader() const { return shader_; }
  const Unit& unit() const { return unit_; }
  hlsl::Program& program() const { return *program_; }
  const hlsl::Transcript& transcript() const { return transcript_; }
  const hlsl::DirectiveLog& log() const { return log_; }
  const Index& index();

  // By any path to it; null unless it was read.
  const File* FindFile(llvm::StringRef path);
  // What the user wrote for the range; see Sources::Measure.
  Span Measure(hlsl::SourceRange range);
  // The word at the position, where its characters are; see Sources::Spelling.
  Span WordAt(hlsl::Position position);
  // The token that a message points at.
  Span Locate(const Location& location, unsigned length = 0);

  // Null unless the variable is a constant.
  llvm::Constant* ValueOf(const hlsl::Variable& variable);

 private:
  void Read(const Request& request, bool adds_16bit_types);
  bool Lacks16BitTypes() const;
  // Returns whether there was a call of a macro without its `)`.
  bool HideOpenMacro(Drafts& drafts);

  Files& files_;
  ShaderRef shader_;
  llvm::StringMap<uint64_t> stamps_;
  Unit unit_;
  hlsl::DirectiveLog log_;
  hlsl::Transcript transcript_;
  std::unique_ptr<hlsl::Program> program_;
  llvm::StringMap<const File*> by_path_;
  llvm::StringMap<File> by_identity_;
  std::unique_ptr<Index> index_;
};

}  // namespace weft::lsp

#endif  // TOOLS_LSP_ANALYSIS_H_
