// A command line's flags, and the ways of turning their values into fields.

#ifndef PIPELINE_FLAGS_FLAG_READER_H_
#define PIPELINE_FLAGS_FLAG_READER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Error.h"
#include "pipeline/core/options.h"
#include "pipeline/flags/flag_table.h"

namespace weft {

// Flags, and the field that each sets.
template <typename Struct, typename Field>
using Rows = std::pair<FlagId, Field Struct::*>[];

// The words that a flag takes, and what each means.
template <typename T>
struct Choice {
  llvm::StringLiteral word;
  T value;
};

// It goes on after an error, and keeps the first.
class FlagReader {
 public:
  using Arg = llvm::opt::Arg;

  explicit FlagReader(llvm::ArrayRef<std::string> arguments);

  const llvm::opt::InputArgList& list() const { return flags_; }
  const llvm::opt::InputArgList* operator->() const { return &flags_; }

  void Fail(const llvm::Twine& message);
  void Invalid(const Arg& flag, llvm::StringRef value, const llvm::Twine& expected);
  void Exclusive(FlagId first, FlagId second);
  void RejectUnknownFlags();

  // "; did you mean ...?" if `word` is nearly a flag, and otherwise nothing.
  std::string Suggestion(llvm::StringRef word) const;

  template <typename T>
  llvm::Expected<T> Finish(T result) {
    if (!error_.empty()) return llvm::createStringError(error_);
    return result;
  }

  uint32_t Number(const Arg& flag, llvm::StringRef text);
  // From two values, starting at `first`.
  BindingSlot Slot(const Arg& flag, unsigned first);

  template <typename T, size_t N>
  T Choose(const Arg& flag, const Choice<T> (&choices)[N]) {
    for (const Choice<T>& choice : choices) {
      if (choice.word.equals_insensitive(flag.getValue())) return choice.value;
    }
    const auto words = llvm::map_range(choices, [](const Choice<T>& c) { return c.word; });
    Invalid(flag, flag.getValue(), llvm::join(words, ", "));
    return choices[0].value;
  }

  template <typename Field, typename T, size_t N>
  void Set(Field& field, FlagId id, const Choice<T> (&choices)[N]) {
    if (const Arg* flag = flags_.getLastArg(id)) field = Choose(*flag, choices);
  }
  void Set(bool& field, FlagId id) { field = flags_.hasArg(id); }
  void Set(std::vector<std::string>& field, FlagId id) { field = flags_.getAllArgValues(id); }
  void Set(std::string& field, FlagId id);
  void Set(std::optional<BindingSlot>& field, FlagId id);

  template <typename Struct, typename... Tables>
  void Fill(Struct& fields, const Tables&... tables) {
    const auto read = [&](const auto& rows) {
      for (const auto& [id, field] : rows) Set(fields.*field, id);
    };
    (read(tables), ...);
  }

 private:
  void Parse(unsigned& index);

  const std::vector<std::string> arguments_;
  FlagTable table_;
  llvm::opt::InputArgList flags_;
  std::string error_;
};

}  // namespace weft

#endif  // PIPELINE_FLAGS_FLAG_READER_H_
