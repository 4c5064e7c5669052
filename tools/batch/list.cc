#include "tools/batch/list.h"

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"
#include "pipeline/support/source_text.h"

namespace weft::batch {
namespace {

// One `-D NAME={A,B}`.
struct Axis {
  size_t word = 0;
  std::string name;
  llvm::SmallVector<llvm::StringRef> values;
  llvm::StringRef prefix;  // of the word, up to the brace
  llvm::StringRef chosen;
};

bool IsDefineFlag(llvm::StringRef word) { return word == "-D" || word == "/D"; }

std::vector<Axis> FindAxes(llvm::ArrayRef<std::string> words) {
  std::vector<Axis> axes;
  for (size_t i = 0; i < words.size(); ++i) {
    const llvm::StringRef word = words[i];
    const bool separate = i > 0 && IsDefineFlag(words[i - 1]);
    if (!separate && !IsDefineFlag(word.take_front(2))) continue;
    auto [name, values] = word.drop_front(separate ? 0 : 2).split('=');
    const llvm::StringRef prefix = word.drop_back(values.size());
    if (!values.consume_front("{") || !values.consume_back("}")) continue;
    // Without a comma, braces around another macro's name stand for its value.
    if (llvm::any_of(axes, [values](const Axis& axis) { return axis.name == values; })) continue;
    Axis& axis = axes.emplace_back(Axis{.word = i, .name = name.str(), .prefix = prefix});
    values.split(axis.values, ',');
  }
  return axes;
}

std::string Substitute(llvm::StringRef word, llvm::ArrayRef<Axis> axes) {
  std::string result;
  while (!word.empty()) {
    const Axis* axis = axes.end();
    if (word.front() == '{') {
      axis =
          llvm::find_if(axes, [&](const Axis& a) { return word.starts_with("{" + a.name + "}"); });
    }
    result += axis != axes.end() ? axis->chosen : word.take_front();
    word = word.drop_front(axis != axes.end() ? axis->name.size() + 2 : 1);
  }
  return result;
}

class ListParser {
 public:
  ListParser(llvm::ArrayRef<std::string> common, size_t max_jobs)
      : common_(common), max_jobs_(max_jobs) {}

  llvm::Error ParseLine(llvm::StringRef line, const std::string& place) {
    llvm::Expected<std::vector<std::string>> words = ExpandResponseFiles(SplitArguments(line));
    if (!words) return words.takeError();
    words->insert(words->begin(), common_.begin(), common_.end());

    std::vector<Axis> axes = FindAxes(*words);
    size_t count = 1;
    for (const Axis& axis : axes) count = llvm::SaturatingMultiply(count, axis.values.size());
    if (count > max_jobs_ - jobs_.size()) {
      return llvm::createStringError("a batch has at most " + llvm::Twine(max_jobs_) + " jobs");
    }
    for (size_t number = 0; number < count; ++number) {
      size_t rest = number;
      for (Axis& axis : llvm::reverse(axes)) {
        axis.chosen = axis.values[rest % axis.values.size()].trim();
        rest /= axis.values.size();
      }
      if (llvm::Error error = AddJob(*words, axes, place)) return error;
    }
    return llvm::Error::success();
  }

  std::vector<Job> TakeJobs() { return std::move(jobs_); }

 private:
  llvm::Error AddJob(std::vector<std::string> words, llvm::ArrayRef<Axis> axes,
                     const std::string& place) {
    Job job = {.place = place};
    for (const Axis& axis : axes) {
      words[axis.word] = (axis.prefix + axis.chosen).str();
      job.permutation +=
          ((job.permutation.empty() ? "" : " ") + axis.name + "=" + axis.chosen).str();
    }
    if (!axes.empty()) {
      for (std::string& word : words) word = Substitute(word, axes);
    }

    llvm::Expected<CommandLine> command_line = ParseCommandLine(words);
    if (!command_line) return command_line.takeError();
    if (command_line->inputs.size() != 1 || command_line->inputs.front() == "-") {
      return llvm::createStringError("expected one input file");
    }
    job.command_line = std::move(*command_line);
    if (llvm::Error error = ClaimOutputs(job)) return error;
    jobs_.push_back(std::move(job));
    return llvm::Error::success();
  }

  llvm::Error ClaimOutputs(const Job& job) {
    for (llvm::SmallString<128> path : OutputPaths(job.command_line.outputs)) {
      llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
      const auto [writer, is_new] = writers_.try_emplace(path, job.place);
      if (is_new || path == "/dev/null") continue;
      if (writer->second == job.place && !job.permutation.empty()) {
        return llvm::createStringError("several permutations write '" + path +
                                       "'; put {NAME} in the path for each macro that varies");
      }
      return llvm::createStringError("'" + path + "' is also written by " + writer->second);
    }
    return llvm::Error::success();
  }

  llvm::ArrayRef<std::string> common_;
  size_t max_jobs_;
  std::vector<Job> jobs_;
  llvm::StringMap<std::string> writers_;  // the place of the job that writes each path
};

}  // namespace

llvm::Expected<std::vector<Job>> ParseList(llvm::StringRef name, std::string bytes,
                                           llvm::ArrayRef<std::string> common, size_t max_jobs) {
  const std::string text = DecodeSourceText(std::move(bytes));
  ListParser parser(common, max_jobs);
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
