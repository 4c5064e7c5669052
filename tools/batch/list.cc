#include "tools/batch/list.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MathExtras.h"
#include "pipeline/support/near_name.h"
#include "pipeline/support/paths.h"
#include "pipeline/support/source_text.h"

namespace weft::batch {
namespace {

using llvm::StringRef;

constexpr StringRef kSeparators = kHasWindowsPaths ? "/\\" : "/";

// One `-D`.
struct Macro {
  size_t word = 0;
  StringRef name;
  StringRef prefix;                     // of the word, up to the value
  llvm::SmallVector<StringRef> values;  // in its braces; none if it has no braces
  StringRef chosen;
};

bool IsDefineFlag(StringRef word) { return word == "-D" || word == "/D"; }

// As for the preprocessor, the last of a name counts.
const Macro* FindMacro(llvm::ArrayRef<Macro> macros, StringRef name) {
  for (const Macro& macro : llvm::reverse(macros)) {
    if (macro.name == name) return &macro;
  }
  return nullptr;
}

std::vector<Macro> FindMacros(llvm::ArrayRef<std::string> words) {
  std::vector<Macro> macros;
  for (size_t i = 0; i < words.size(); ++i) {
    const StringRef word = words[i];
    const bool separate = i > 0 && IsDefineFlag(words[i - 1]);
    if (!separate && (word.size() == 2 || !IsDefineFlag(word.take_front(2)))) continue;
    auto [name, value] = word.drop_front(separate ? 0 : 2).split('=');
    Macro macro = {.word = i,
                   .name = name,
                   .prefix = word.drop_back(value.size()),
                   .chosen = word.contains('=') ? value : "1"};
    // Without a comma, braces around the name of a macro that varies stand for its value.
    if (value.consume_front("{") && value.consume_back("}")) {
      const Macro* other = FindMacro(macros, value);
      if (other == nullptr || other->values.empty()) value.split(macro.values, ',');
    }
    macros.push_back(std::move(macro));
  }
  return macros;
}

// The NAME of a `{NAME}` that the text starts with, or nothing.
StringRef PlaceholderAt(StringRef text) {
  if (!text.consume_front("{")) return "";
  const StringRef name = text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
  return text.drop_front(name.size()).starts_with("}") ? name : "";
}

// In a macro's own text braces are code too, so there only the macros that vary are put in.
std::string Substitute(StringRef word, llvm::ArrayRef<Macro> macros, bool is_code) {
  std::string result;
  while (!word.empty()) {
    const StringRef name = PlaceholderAt(word);
    const Macro* macro = name.empty() ? nullptr : FindMacro(macros, name);
    if (macro != nullptr && is_code && macro->values.empty()) macro = nullptr;
    result += macro != nullptr ? macro->chosen : word.take_front();
    word = word.drop_front(macro != nullptr ? name.size() + 2 : 1);
  }
  return result;
}

// A misspelt `{NAME}` would pass for a part of these. A folder may really have braces in its name.
llvm::Error CheckPlaceholders(const CommandLine& command_line, llvm::ArrayRef<Macro> macros) {
  std::vector<StringRef> words = OutputPaths(command_line);
  llvm::append_range(words, command_line.options.include_directories);
  words.insert(words.end(),
               {command_line.outputs.header_variable, command_line.outputs.depfile_target,
                command_line.options.entry_point_name});
  for (const StringRef word : words) {
    for (size_t at = word.find('{'); at != StringRef::npos; at = word.find('{', at + 1)) {
      const StringRef name = PlaceholderAt(word.drop_front(at));
      if (name.empty() ||
          llvm::sys::fs::is_directory(word.take_front(word.find_first_of(kSeparators, at))))
        continue;
      std::vector<StringRef> names;
      for (const Macro& macro : macros) names.push_back(macro.name);
      return llvm::createStringError("no -D defines the {" + name + "} in '" + word + "'" +
                                     DidYouMean(name, names));
    }
  }
  return llvm::Error::success();
}

// Who reads and who writes each file that the list names.
class Claims {
 public:
  llvm::Error Add(const Job& job) {
    const CommandLine& command_line = job.command_line;
    for (const std::string& path : {command_line.inputs.front(), command_line.run.pipeline}) {
      if (llvm::Error error = Read(path, job.place)) return error;
    }
    for (const std::string& path : command_line.argument_files) {
      if (llvm::Error error = Read(path, job.place)) return error;
    }
    for (const StringRef path : OutputPaths(command_line)) {
      if (llvm::Error error = Write(path, job)) return error;
    }
    return llvm::Error::success();
  }

 private:
  struct Claim {
    std::string place;
    std::string permutation;
    bool writes = false;
  };

  llvm::Error Read(StringRef path, const std::string& place) {
    if (path.empty() || path == "-" || !read_.insert(path).second) return llvm::Error::success();
    const Claim& claim =
        claims_.try_emplace(WriteTargetKey(path), Claim{.place = place}).first->second;
    if (!claim.writes) return llvm::Error::success();
    return llvm::createStringError("the input '" + path + "' would be overwritten by " +
                                   claim.place);
  }

  llvm::Error Write(StringRef path, const Job& job) {
    if (IsStream(path)) return llvm::Error::success();
    const auto [entry, is_new] =
        claims_.try_emplace(WriteTargetKey(path), Claim{job.place, job.permutation, true});
    const Claim& claim = entry->second;
    if (is_new) return llvm::Error::success();
    if (!claim.writes) {
      return llvm::createStringError("the output '" + path + "' would overwrite a source file of " +
                                     claim.place);
    }
    if (claim.place == job.place && claim.permutation != job.permutation) {
      return llvm::createStringError("several permutations write '" + path +
                                     "'; put {NAME} in the path for each macro that varies");
    }
    return llvm::createStringError("'" + path + "' is also written by " + claim.place);
  }

  llvm::StringSet<> read_;
  llvm::StringMap<Claim> claims_;
};

class ListParser {
 public:
  ListParser(StringRef name, Words common, size_t max_jobs)
      : common_(std::move(common)), max_jobs_(max_jobs) {
    common_.files.push_back(name.str());
  }

  llvm::Error ParseLine(StringRef line, const std::string& place) {
    llvm::Expected<std::vector<std::string>> split = SplitArguments(line);
    if (!split) return split.takeError();
    llvm::Expected<Words> own = ExpandResponseFiles(*split);
    if (!own) return own.takeError();
    Words words = common_;
    llvm::append_range(words.arguments, own->arguments);
    llvm::append_range(words.files, own->files);
    words.arguments = SeparateValues(words.arguments);

    std::vector<Macro> macros = FindMacros(words.arguments);
    size_t count = 1;
    for (const Macro& macro : macros) {
      count = llvm::SaturatingMultiply(count, std::max<size_t>(macro.values.size(), 1));
    }
    if (count > max_jobs_ - jobs_.size()) {
      return llvm::createStringError("a batch has at most " + llvm::Twine(max_jobs_) + " jobs");
    }
    for (size_t number = 0; number < count; ++number) {
      size_t rest = number;
      for (Macro& macro : llvm::reverse(macros)) {
        if (macro.values.empty()) continue;
        macro.chosen = macro.values[rest % macro.values.size()].trim();
        rest /= macro.values.size();
      }
      if (llvm::Error error = AddJob(words, macros, place)) return error;
    }
    return llvm::Error::success();
  }

  std::vector<Job> TakeJobs() { return std::move(jobs_); }

 private:
  llvm::Error AddJob(Words words, llvm::ArrayRef<Macro> macros, const std::string& place) {
    Job job = {.place = place};
    std::vector<bool> is_code(words.arguments.size());
    for (const Macro& macro : macros) {
      is_code[macro.word] = true;
      if (macro.values.empty()) continue;
      words.arguments[macro.word] = (macro.prefix + macro.chosen).str();
      job.permutation +=
          ((job.permutation.empty() ? "" : " ") + macro.name + "=" + macro.chosen).str();
    }
    for (auto [index, word] : llvm::enumerate(words.arguments)) {
      if (llvm::is_contained(word, '{')) word = Substitute(word, macros, is_code[index]);
    }

    if (llvm::Error error = ParseCommandLine(words).moveInto(job.command_line)) return error;
    const std::vector<std::string>& inputs = job.command_line.inputs;
    if (inputs.size() > 1) {
      return llvm::createStringError("expected one input file, not '" + inputs[0] + "' and '" +
                                     inputs[1] + "'");
    }
    if (inputs.empty() || inputs.front() == "-") {
      return llvm::createStringError("expected one input file");
    }
    if (llvm::Error error = CheckPlaceholders(job.command_line, macros)) return error;
    if (llvm::Error error = claims_.Add(job)) return error;
    job.arguments = std::move(words.arguments);
    jobs_.push_back(std::move(job));
    return llvm::Error::success();
  }

  Words common_;
  size_t max_jobs_;
  std::vector<Job> jobs_;
  Claims claims_;
};

}  // namespace

llvm::Expected<std::vector<Job>> ParseList(llvm::StringRef name, std::string bytes,
                                           const Words& common, size_t max_jobs) {
  const std::string text = DecodeSourceText(std::move(bytes));
  ListParser parser(name, common, max_jobs);
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    line = line.trim();
    if (line.empty() || line.starts_with("#")) continue;
    const std::string place = (name + ":" + llvm::Twine(number)).str();
    if (llvm::Error error = parser.ParseLine(line, place)) {
      return llvm::createStringError(place + ": " + llvm::toString(std::move(error)));
    }
  }
  return parser.TakeJobs();
}

}  // namespace weft::batch
