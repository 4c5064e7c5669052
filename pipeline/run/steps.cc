#include "pipeline/run/steps.h"

#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"
#include "pipeline/run/llvm_passes.h"
#include "pipeline/support/near_name.h"

namespace weft {
namespace {

using llvm::StringRef;

// In the order of PassArguments::Value's alternatives.
constexpr llvm::StringLiteral kTypeNames[] = {"a boolean", "an integer", "a string"};

const PassOption* FindOption(const Pass& pass, StringRef name) {
  for (const PassOption& option : pass.options) {
    if (StringRef(option.name) == name) return &option;
  }
  return nullptr;
}

llvm::Error UnknownOption(const Pass& pass, StringRef name) {
  const auto names = llvm::map_range(pass.options, [](const PassOption& o) { return o.name; });
  return llvm::createStringError("`" + StringRef(pass.name) + "` has no option '" + name + "'" +
                                 DidYouMean(name, names));
}

// Splits at the commas outside parentheses and quotes.
llvm::Expected<llvm::SmallVector<StringRef>> SplitList(StringRef text) {
  llvm::SmallVector<StringRef> items;
  int depth = 0;
  bool quoted = false;
  size_t start = 0;
  for (size_t i = 0; i < text.size() && depth >= 0; ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (quoted) {
      if (text[i] == '\\') ++i;
    } else if (text[i] == '(' || text[i] == ')') {
      depth += text[i] == '(' ? 1 : -1;
    } else if (text[i] == ',' && depth == 0) {
      items.push_back(text.slice(start, i).trim());
      start = i + 1;
    }
  }
  if (depth != 0 || quoted) {
    return llvm::createStringError("unbalanced parentheses or quotes in '" + text + "'");
  }
  items.push_back(text.substr(start).trim());
  llvm::erase(items, "");
  return items;
}

// Text that does not fit the option's type stays a string, for MakeStep to refuse.
PassArguments::Value ParseValue(const PassOption& option, StringRef text) {
  if (std::holds_alternative<bool>(option.default_value)) {
    if (text.empty() || text == "true" || text == "false") return text != "false";
  } else if (std::holds_alternative<int64_t>(option.default_value)) {
    if (int64_t number = 0; !text.getAsInteger(0, number)) return number;
  } else if (text.starts_with("\"")) {
    const auto value = llvm::expectedToOptional(llvm::json::parse(text));
    if (value && value->getAsString()) return value->getAsString()->str();
  }
  return text.str();
}

llvm::Expected<Step> ParsePass(const Pass& pass, StringRef options) {
  auto items = SplitList(options);
  if (!items) return items.takeError();
  PassArguments given;
  for (const StringRef item : *items) {
    const auto [name, value] = item.split('=');
    const PassOption* option = FindOption(pass, name.trim());
    if (option == nullptr) return UnknownOption(pass, name.trim());
    given.values[name.trim().str()] = ParseValue(*option, value.trim());
  }
  return MakeStep(pass, given);
}

struct Parser {
  llvm::Expected<Steps> List(StringRef text, unsigned depth) const {
    if (depth > kMaxPipelineDepth) {
      return llvm::createStringError("loops of passes nest more than " +
                                     llvm::Twine(kMaxPipelineDepth) + " deep");
    }
    auto items = SplitList(text);
    if (!items) return items.takeError();
    Steps steps;
    for (const StringRef item : *items) {
      llvm::Expected<Step> step = Item(item, depth);
      if (!step) return step.takeError();
      steps.push_back(std::move(*step));
    }
    return steps;
  }

  llvm::Expected<Step> Item(StringRef item, unsigned depth) const {
    auto [name, inside] = item.split('(');
    name = name.rtrim();
    if (item.contains('(') && !inside.consume_back(")")) {
      return llvm::createStringError("expected a comma after the parenthesis in '" + item + "'");
    }
    if (name == "repeat") return Loop(inside, depth);
    if (name == "llvm") return LlvmStep("llvm", inside);
    for (const Pass* pass : passes) {
      if (StringRef(pass->name) == name) return ParsePass(*pass, inside);
    }
    std::vector<StringRef> names;
    for (const Pass* pass : passes) names.emplace_back(pass->name);
    for (const Occurrence& other : Occurrences(others)) {
      if (other.step->text == item) return *other.step;
      names.emplace_back(other.step->name);
    }
    if (IsLlvmPass(item)) return LlvmStep(name, item);
    return llvm::createStringError("there is no pass '" + name + "'" + DidYouMean(name, names));
  }

  // repeat(a,b) or repeat(4,a,b).
  llvm::Expected<Step> Loop(StringRef inside, unsigned depth) const {
    Step loop;
    if (!inside.consumeInteger(10, loop.rounds) && loop.rounds == 0) {
      return llvm::createStringError("a loop of passes needs at least one round");
    }
    if (llvm::Error error = List(inside, depth + 1).moveInto(loop.body)) return error;
    return loop;
  }

  PassList passes;
  const Steps& others;
};

void AddOccurrences(const Steps& steps, llvm::StringMap<unsigned>& counts,
                    std::vector<Occurrence>& occurrences) {
  for (const Step& step : steps) {
    AddOccurrences(step.body, counts, occurrences);
    if (!step.run) continue;
    const unsigned count = ++counts[step.name];
    occurrences.push_back({&step, step.name + (count == 1 ? "" : ":" + llvm::utostr(count))});
  }
}

}  // namespace

PassArguments::Value DefaultOf(const PassOption& option) {
  if (const bool* flag = std::get_if<bool>(&option.default_value)) return *flag;
  if (const int64_t* number = std::get_if<int64_t>(&option.default_value)) return *number;
  return std::string(std::get<std::string_view>(option.default_value));
}

std::string OptionText(const PassArguments::Value& value) {
  if (const bool* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const int64_t* number = std::get_if<int64_t>(&value)) return llvm::itostr(*number);
  const auto& string = std::get<std::string>(value);
  std::string text;
  llvm::raw_string_ostream(text) << llvm::json::Value(
      llvm::json::isUTF8(string) ? string : llvm::json::fixUTF8(string));
  return text;
}

llvm::Expected<Step> MakeStep(const Pass& pass, const PassArguments& given) {
  PassArguments arguments;
  for (const PassOption& option : pass.options) {
    arguments.values.emplace(option.name, DefaultOf(option));
  }
  std::vector<std::string> spelled;
  for (const auto& [name, value] : given.values) {
    const PassOption* option = FindOption(pass, name);
    if (option == nullptr) return UnknownOption(pass, name);
    if (value.index() != option->default_value.index()) {
      return llvm::createStringError("option '" + name + "' of `" + StringRef(pass.name) +
                                     "` takes " + kTypeNames[option->default_value.index()] +
                                     ", not " + OptionText(value));
    }
    arguments.values[name] = value;
    spelled.push_back(name + "=" + OptionText(value));
  }
  const std::string name(pass.name);
  return Step{.name = name,
              .text = spelled.empty() ? name : name + "(" + llvm::join(spelled, ",") + ")",
              .takes = pass.takes,
              .gives = pass.gives,
              .needs = pass.needs,
              .provides = pass.provides,
              .invalidates = pass.invalidates,
              .pass = &pass,
              .run = [run = pass.run, arguments = std::move(arguments)](Unit& unit) {
                return run(unit, arguments);
              }};
}

llvm::Expected<Steps> ParseSteps(StringRef text, PassList passes, const Steps& others) {
  return Parser{passes, others}.List(text, 0);
}

std::string StepsText(llvm::ArrayRef<Step> steps) {
  std::vector<std::string> items;
  for (const Step& step : steps) {
    const std::string rounds = step.rounds == kDefaultRounds ? "" : llvm::utostr(step.rounds) + ",";
    items.push_back(step.run ? step.text : "repeat(" + rounds + StepsText(step.body) + ")");
  }
  return llvm::join(items, ",");
}

std::vector<Occurrence> Occurrences(const Steps& steps) {
  llvm::StringMap<unsigned> counts;
  std::vector<Occurrence> occurrences;
  AddOccurrences(steps, counts, occurrences);
  return occurrences;
}

llvm::Expected<std::vector<const Step*>> FindSteps(llvm::ArrayRef<Occurrence> occurrences,
                                                   StringRef selector) {
  const auto [name, number_text] = selector.split(':');
  std::vector<const Step*> found;
  for (const Occurrence& occurrence : occurrences) {
    if (selector == "all" || occurrence.step->name == name) found.push_back(occurrence.step);
  }
  if (found.empty() && selector != "all") {
    const auto names =
        llvm::map_range(occurrences, [](const Occurrence& o) -> StringRef { return o.step->name; });
    return llvm::createStringError("the pipeline has no pass '" + name + "'" +
                                   DidYouMean(name, names));
  }
  if (!selector.contains(':')) return found;
  size_t number = 0;
  if (number_text.getAsInteger(10, number) || number == 0 || number > found.size()) {
    return llvm::createStringError("there is no '" + selector + "': the pipeline has `" + name +
                                   "` " + llvm::Twine(found.size()) +
                                   (found.size() == 1 ? " time" : " times"));
  }
  return std::vector{found[number - 1]};
}

llvm::Error SelectSteps(llvm::ArrayRef<Occurrence> occurrences, llvm::ArrayRef<std::string> lists,
                        StepSet& steps) {
  for (const std::string& list : lists) {
    for (const StringRef selector : llvm::split(list, ',')) {
      auto found = FindSteps(occurrences, selector);
      if (!found) return found.takeError();
      steps.insert_range(*found);
    }
  }
  return llvm::Error::success();
}

}  // namespace weft
