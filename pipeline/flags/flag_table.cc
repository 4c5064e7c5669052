// The table, and the parts of command_line.h that ask it only how flags are written.

#include "pipeline/flags/flag_table.h"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/Option.h"
#include "pipeline/flags/command_line.h"

namespace weft {
namespace {

using llvm::StringRef;
using namespace llvm::opt;  // The generated table names its constants unqualified.

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#define OPTTABLE_PREFIXES_UNION_CODE
#include "pipeline/flags/command_line.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE
#undef OPTTABLE_PREFIXES_UNION_CODE

constexpr OptTable::Info kFlags[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "pipeline/flags/command_line.inc"  // NOLINT(readability-duplicate-include)
#undef OPTION
};

// How many values follow a flag that stands on its own; nothing if `name` is no flag.
std::optional<unsigned> CountOfValues(const FlagTable& table, const std::string& name) {
  const std::optional<FlagTable::Form> form = table.FormOf(name);
  if (!form || form->has_joined_value) return std::nullopt;
  return form->separate_values;
}

// How a flag is written with its values, as in "-T PROFILE" or "--target=TRIPLE".
std::string Usage(const Option& flag) {
  const bool joined = flag.getKind() == Option::JoinedClass || flag.getMetaVar().empty();
  return (flag.getPrefixedName() + (joined ? "" : " ") + flag.getMetaVar()).str();
}

}  // namespace

FlagTable::FlagTable()
    : PrecomputedOptTable(OptionStrTable, OptionPrefixesTable, kFlags, OptionPrefixesUnion) {}

std::optional<FlagTable::Form> FlagTable::FormOf(const std::string& word) const {
  const std::array<const char*, 5> words = {word.c_str(), "", "", "", ""};
  const InputArgList list(words.data(), words.data() + words.size());
  unsigned index = 0;
  const std::unique_ptr<Arg> flag = ParseOneArg(list, index);
  if (flag == nullptr || flag->getOption().matches(OPT_INPUT) ||
      flag->getOption().matches(OPT_UNKNOWN)) {
    return std::nullopt;
  }
  return Form{.separate_values = index - 1,
              .has_joined_value = index == 1 && flag->getNumValues() != 0};
}

std::vector<std::string> SeparateValues(llvm::ArrayRef<std::string> arguments) {
  const auto has_space = [](StringRef word) { return llvm::any_of(word, llvm::isSpace); };
  if (llvm::none_of(arguments, has_space)) return arguments;
  const FlagTable table;
  std::vector<std::string> result;
  size_t next_flag = 0;  // in the result; what comes before it is a value
  for (const std::string& argument : arguments) {
    const auto [name, rest] = llvm::getToken(argument);
    const std::optional<unsigned> count =
        result.size() < next_flag ? std::nullopt : CountOfValues(table, name.str());
    const StringRef values = rest.trim();
    if (!count || (*count == 0 && !values.empty())) {
      result.push_back(argument);
      continue;
    }
    result.push_back(name.str());
    next_flag = result.size() + *count;
    if (*count > 1) {
      llvm::SmallVector<StringRef> words;
      llvm::SplitString(values, words);
      result.insert(result.end(), words.begin(), words.end());
    } else if (!values.empty()) {
      // A lone value may have spaces of its own, as a path or a macro does.
      const bool is_quoted = values.size() > 1 && values.front() == '"' && values.back() == '"';
      result.emplace_back(is_quoted ? values.drop_front().drop_back() : values);
    }
  }
  return result;
}

std::vector<FlagDescription> DescribeFlags() {
  const FlagTable table;
  std::vector<FlagDescription> descriptions;
  for (const FlagId group : {OPT_Source, OPT_Output, OPT_Code, OPT_Interface, OPT_Warnings,
                             OPT_Pipeline, OPT_General, OPT_Ignored, OPT_Idle, OPT_Refused}) {
    const bool hidden = group == OPT_Ignored || group == OPT_Idle || group == OPT_Refused;
    for (const OptTable::Info& info : kFlags) {
      const Option flag = table.getOption(info.ID);
      if (info.GroupID != group || (flag.getHelpText().empty() && !hidden)) continue;
      descriptions.push_back({.group = table.getOptionHelpText(group),
                              .name = flag.getPrefixedName(),
                              .usage = Usage(flag),
                              .help = flag.getHelpText(),
                              .hidden = hidden});
    }
  }
  return descriptions;
}

}  // namespace weft
