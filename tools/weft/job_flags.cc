#include "tools/weft/job_flags.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"

namespace weft {
namespace {

using llvm::StringRef;

// Those that Direct3D allows.
constexpr uint32_t kAllWaves[] = {4, 8, 16, 32, 64, 128};

llvm::Error Misuse(StringRef flag, StringRef wanted, StringRef given) {
  return llvm::createStringError(flag + " takes " + wanted + ", not '" + given + "'");
}

// Empty unless all are numbers, from `least` on.
std::vector<uint32_t> Numbers(StringRef text, StringRef separator, uint32_t least) {
  std::vector<uint32_t> numbers;
  for (const StringRef part : llvm::split(text, separator)) {
    if (!llvm::to_integer(part, numbers.emplace_back(), 10) || numbers.back() < least) return {};
  }
  return numbers;
}

llvm::Error TakeThreads(Arguments& arguments, JobFlags& flags) {
  if (const std::optional<std::string> text = arguments.TakeValue("--wave")) {
    flags.waves = *text == "all" ? llvm::ArrayRef(kAllWaves).vec() : Numbers(*text, ",", 1);
    if (flags.waves.empty()) return Misuse("--wave", "a positive number, several, or all", *text);
  }
  const std::optional<std::string> groups = arguments.TakeValue("--groups");
  const std::vector<uint32_t> counts = Numbers(groups.value_or("1"), ",", 1);
  if (counts.empty() || counts.size() > flags.groups.size())
    return Misuse("--groups", "one to three positive numbers", *groups);
  llvm::copy(counts, flags.groups.begin());

  if (const std::optional<std::string> text = arguments.TakeValue("--pixels")) {
    constexpr uint32_t kLongestSide = 65536;
    const std::vector<uint32_t> size = Numbers(*text, "x", 1);
    if (size.size() != 2 || std::max(size[0], size[1]) > kLongestSide)
      return Misuse("--pixels", "a size such as 64x48", *text);
    if (groups) return llvm::createStringError("--pixels takes the place of --groups");
    flags.pixels = {size[0], size[1]};
  }
  if (const std::optional<std::string> text = arguments.TakeValue("--pixel")) {
    const std::vector<uint32_t> place = Numbers(*text, ",", 0);
    if (place.size() != 2) return Misuse("--pixel", "X,Y", *text);
    if (!flags.pixels)
      return llvm::createStringError("--pixel needs the picture's size: --pixels=WxH");
    flags.pixels->only = {place[0], place[1]};
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<JobFlags> TakeJobFlags(Arguments& arguments) {
  JobFlags flags = {.function = arguments.TakeValue("--function").value_or(""),
                    .contents = arguments.TakeValues("--set"),
                    .expectations = arguments.TakeValues("--expect"),
                    .pictures = arguments.TakeValues("--save")};
  if (const auto values = arguments.TakeValue("--expects"))
    flags.expectations.push_back("return=" + *values);
  for (const std::string& pair : llvm::concat<std::string>(flags.contents, flags.expectations)) {
    if (!llvm::is_contained(pair, '='))
      return llvm::createStringError("expected NAME=VALUES, not '" + pair + "'");
  }
  for (const StringRef pair : flags.pictures) {
    if (!pair.split('=').second.ends_with_insensitive(".png"))
      return Misuse("--save", "NAME=FILE.png", pair);
  }
  if (llvm::Error error = TakeNumber(arguments, "--tolerance", flags.tolerance)) return error;
  if (llvm::Error error = TakeThreads(arguments, flags)) return error;
  if (flags.waves.size() > 1 && !flags.pictures.empty())
    return llvm::createStringError("--save takes one wave size");
  return flags;
}

llvm::Expected<sim::Settings> TakeSimulatorFlags(Arguments& arguments) {
  sim::Settings settings = {.finds_races = !arguments.TakeSwitch("--no-races")};
  if (llvm::Error error = TakeNumber(arguments, "--max-steps", settings.max_steps)) return error;
  for (const std::string& text : arguments.TakeValues("--threads")) {
    for (const StringRef range : llvm::split(text, ',')) {
      const std::vector<uint32_t> ends = Numbers(range, "..", 0);
      if (ends.empty() || ends.size() > 2 || ends.front() > ends.back())
        return Misuse("--threads", "numbers and ranges such as 0..3,32", text);
      settings.threads.emplace_back(ends.front(), ends.back());
    }
  }
  return settings;
}

}  // namespace weft
