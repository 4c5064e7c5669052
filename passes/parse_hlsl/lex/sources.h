// Clang's preprocessor, behind an interface that needs none of Clang's headers.

#ifndef PASSES_PARSE_HLSL_LEX_SOURCES_H_
#define PASSES_PARSE_HLSL_LEX_SOURCES_H_

#include <memory>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "passes/parse_hlsl/lex/token.h"
#include "pipeline/core/memo.h"
#include "pipeline/core/unit.h"
#include "pipeline/core/warnings.h"

namespace weft::hlsl {

class PreprocessorRun;
struct DirectiveLog;

// The unit's input with all that it includes. Errors and the files read go to the unit.
class Sources {
 public:
  explicit Sources(Unit& unit, DirectiveLog* log = nullptr);
  Sources(const Sources&) = delete;
  Sources& operator=(const Sources&) = delete;
  ~Sources();

  // Preprocesses the input. Call one of these, once. The tokens end with Tok::kEnd.
  std::vector<Token> Tokenize(NameTable& names);
  std::string PreprocessedText();
  std::string Digest();  // of the tokens, where in their files they stand, and the pragmas

  // A Location that does not own its file name.
  struct Place {
    llvm::StringRef file;
    unsigned line = 0;
    unsigned column = 0;
  };
  // Where the user wrote the token: for one from a macro's body, where the macro is used.
  Place Find(Position position) const;
  Location Locate(Position position) const;
  unsigned TokenLength(Position position) const;

  // Bytes of a file as it was read, whatever `#line` says.
  struct Extent {
    llvm::StringRef file;
    unsigned offset = 0;
    llvm::StringRef text;
  };
  // What the user wrote for the range. If it begins or ends in a macro's body, that is the whole
  // use of the macro. Empty for a range that is in no one file.
  Extent Measure(SourceRange range) const;
  // From where the token's characters are, in a macro's body too, to the end of that file. For a
  // token that `##` made, from the use of the macro.
  Extent Spelling(Position position) const;

  // The whole text of the file in which the user wrote the token, and its offset there.
  struct Origin {
    llvm::StringRef text;
    unsigned offset = 0;
    bool is_input = false;  // rather than a header
  };
  Origin OriginOf(Position position) const;
  Memo::Key KeyOf(const Origin& origin) const;  // of its text
  bool AreInOneFile(llvm::ArrayRef<Token> tokens) const;

  // Adds a note for each macro that the token came through.
  void NoteMacros(Position position) const;
  static bool IsFromMacro(Position position);
  // Whether the file has nothing but spaces between two tokens: no line end and no macro.
  bool AreNeighbours(Position first, Position second) const;

  // As Unit::Warning, but obeys `#pragma dxc diagnostic` too.
  bool Warn(Position position, llvm::StringRef flag, const llvm::Twine& message,
            Weight weight) const;
  // Whether such a pragma turns a warning on, or into an error.
  bool PragmasRaiseWarnings() const;

 private:
  template <typename Consume>
  auto Run(Consume consume);

  Unit& unit_;
  DirectiveLog* log_;
  std::unique_ptr<PreprocessorRun> run_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_SOURCES_H_
