// A compilation's options, from a script and for one.

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "lua/bindings/unit_handle.h"
#include "pipeline/core/target.h"
#include "pipeline/flags/command_line.h"

namespace weft::lua {
namespace {

using llvm::StringRef;

struct FlagRow {
  const char* key;
  const char* flag;  // the value is joined to it
};

constexpr FlagRow kFlags[] = {
    {"profile", "-T"},
    {"entry", "-E"},
    {"target", "--target="},
    {"target_env", "-fspv-target-env="},
    {"defines", "-D"},
    {"include_directories", "-I"},
    {"extensions", "-fspv-extension="},
};

template <auto Field>
auto Option(Call&, const OptionsHandle& self) {
  return self.options.*Field;
}

StringRef LanguageName(Call&, const OptionsHandle& self) {
  constexpr const char* kNames[] = {"hlsl", "ir", "spirv"};
  return kNames[static_cast<size_t>(self.language)];
}

StringRef Profile(Call&, const OptionsHandle& self) {
  return self.options.stage ? RowOf(*self.options.stage).profile : "";
}

StringRef Target(Call&, const OptionsHandle& self) { return TargetOf(self.triple).name; }

std::string Triple(Call&, const OptionsHandle& self) { return self.triple.str(); }

bool Debug(Call&, const OptionsHandle& self) {
  const DebugOptions& debug = self.options.debug;
  return debug.file || debug.source || debug.line || debug.rich;
}

constexpr Member kMembers[] = {
    Getter<Option<&Options::arguments>>("arguments"),
    Getter<Debug>("debug"),
    Getter<Option<&Options::defines>>("defines"),
    Getter<Option<&Options::entry>>("entry"),
    Getter<Option<&Options::extensions>>("extensions"),
    Getter<LanguageName>("language"),
    Getter<Option<&Options::maximal_reconvergence>>("maximal_reconvergence"),
    Getter<Option<&Options::optimization_level>>("optimization_level"),
    Getter<Profile>("stage"),
    Getter<Target>("target"),
    Getter<Triple>("triple"),
    Getter<Option<&Options::validate>>("validate"),
};

}  // namespace

const Class& OptionsHandle::Descriptor() {
  static constexpr Class kClass = {"weft.Options", kMembers};
  return kClass;
}

llvm::Expected<Options> ReadOptions(Fields& fields) {
  std::vector<std::string> arguments;
  for (const FlagRow& row : kFlags) {
    std::vector<std::string> values;
    fields.Get(row.key, values);
    for (const std::string& value : values) arguments.push_back(row.flag + value);
  }
  std::optional<int64_t> level;
  std::vector<std::string> flags;
  std::string line;
  fields.Get("optimization_level", level);
  if (level) arguments.push_back("-O" + std::to_string(*level));
  // A list of words, or a line to split.
  if (fields.Take("flags").type() == LUA_TSTRING) {
    fields.Get("flags", line);
  } else {
    fields.Get("flags", flags);
  }
  if (llvm::Error error = fields.Finish()) return error;
  if (!line.empty()) {
    if (llvm::Error error = SplitArguments(line).moveInto(flags)) return error;
  }
  llvm::append_range(arguments, flags);
  return ParseOptions(arguments);
}

}  // namespace weft::lua
