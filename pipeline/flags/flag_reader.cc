#include "pipeline/flags/flag_reader.h"

#include <memory>

#include "llvm/Option/Option.h"
#include "llvm/Support/FileSystem.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/support/paths.h"
#include "pipeline/system/files.h"

namespace weft {
namespace {

using llvm::StringRef;
using llvm::Twine;
using llvm::opt::InputArgList;
using llvm::opt::Option;

bool TakesPath(const Option& flag) {
  const StringRef value = flag.getUnaliasedOption().getMetaVar();
  return flag.matches(OPT_INPUT) || value.starts_with("FILE") || value == "FOLDER";
}

}  // namespace

FlagReader::FlagReader(llvm::ArrayRef<std::string> arguments)
    : arguments_(SeparateValues(arguments)) {
  const auto pointers =
      llvm::to_vector(llvm::map_range(arguments_, [](const std::string& s) { return s.c_str(); }));
  flags_ = InputArgList(pointers.begin(), pointers.end());
  for (unsigned index = 0; index < pointers.size();) Parse(index);
}

void FlagReader::Parse(unsigned& index) {
  const char* const text = flags_.getArgString(index);
  // /Data/sky.hlsl is a file, though it could be read as the flag /D.
  const bool is_path = text[0] == '/' && llvm::sys::fs::is_regular_file(text);
  if (text[0] == '\0') {
    ++index;
  } else if (is_path) {
    flags_.append(new Arg(table_.getOption(OPT_INPUT), text, index++, text));
  } else if (std::unique_ptr<Arg> flag = table_.ParseOneArg(flags_, index)) {
    if (kHasWindowsPaths && TakesPath(flag->getOption())) {
      for (const char*& path : flag->getValues()) {
        if (StringRef(path).contains('"')) {
          Fail("the path '" + Twine(path) +
               R"(' has a quote in it; end a quoted one with \\" or \.", not \")");
        }
        path = flags_.MakeArgString(system::OrdinaryPath(path));
      }
    }
    flags_.append(flag.release());
  } else {
    Fail("'" + Twine(text) + "' is missing a value");
  }
}

void FlagReader::Fail(const Twine& message) {
  if (error_.empty()) error_ = message.str();
}

void FlagReader::Invalid(const Arg& flag, StringRef value, const Twine& expected) {
  Fail("invalid value '" + value + "' for '" + flag.getSpelling().rtrim('=') + "'; expected " +
       expected);
}

void FlagReader::Exclusive(FlagId first, FlagId second) {
  const Arg* a = flags_.getLastArg(first);
  const Arg* b = flags_.getLastArg(second);
  if (a && b) Fail("'" + a->getSpelling() + "' cannot be used with '" + b->getSpelling() + "'");
}

void FlagReader::RejectUnknownFlags() {
  for (const Arg* flag : flags_.filtered(OPT_Refused)) {
    Fail("'" + flag->getSpelling() + "' is not supported: " + flag->getOption().getHelpText());
  }
  const Arg* unknown = flags_.getLastArg(OPT_UNKNOWN);
  if (unknown == nullptr || flags_.hasArg(OPT_Qunused_arguments)) return;
  const std::string text = unknown->getAsString(flags_);
  Fail("unknown flag '" + text + "'" + Suggestion(text));
}

std::string FlagReader::Suggestion(StringRef word) const {
  // Only the flags that come from FXC may start with a slash.
  const std::string dashed = ("-" + word.drop_front()).str();
  std::string nearest = dashed;
  const bool is_near =
      (word.starts_with('/') && table_.FormOf(dashed)) || table_.findNearest(dashed, nearest) <= 2;
  return is_near ? "; did you mean '" + nearest + "'?" : "";
}

uint32_t FlagReader::Number(const Arg& flag, StringRef text) {
  int32_t number = 0;
  if (text.getAsInteger(10, number) || number < 0) {
    Invalid(flag, text, "a number from 0 to 2147483647");
  }
  return number;
}

BindingSlot FlagReader::Slot(const Arg& flag, unsigned first) {
  return {.binding = Number(flag, flag.getValue(first)),
          .set = Number(flag, flag.getValue(first + 1))};
}

void FlagReader::Set(std::string& field, FlagId id) {
  const Arg* flag = flags_.getLastArg(id);
  if (flag == nullptr) return;
  field = flag->getValue();
  if (field.empty()) Fail("'" + flag->getSpelling() + "' is missing a value");
}

void FlagReader::Set(std::optional<BindingSlot>& field, FlagId id) {
  if (const Arg* flag = flags_.getLastArg(id)) field = Slot(*flag, 0);
}

}  // namespace weft
