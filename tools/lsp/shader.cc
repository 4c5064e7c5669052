#include "tools/lsp/shader.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/support/files.h"
#include "pipeline/support/source_text.h"
#include "tools/batch/list.h"
#include "tools/editor/channel.h"
#include "tools/lsp/files.h"

namespace weft::lsp {
namespace {

namespace json = llvm::json;
namespace paths = llvm::sys::path;
using Strings = std::vector<std::string>;

std::optional<Options> TryOptions(llvm::ArrayRef<std::string> flags) {
  std::optional<CommandLine> parsed = llvm::expectedToOptional(ParseCommandLine(flags));
  return parsed ? std::optional(std::move(parsed->options)) : std::nullopt;
}

// Takes one flag after another, each with as few values as make it acceptable. What was left out
// gets a second chance, since it may have needed a later flag.
Options AcceptableOptions(const Strings& flags) {
  if (std::optional<Options> all = TryOptions(flags)) return *all;
  constexpr size_t kLongestFlag = 5;
  Strings taken;
  Strings rest = SeparateValues(flags);
  for (int round = 0; round < 2; ++round) {
    const Strings words = std::exchange(rest, {});
    for (size_t i = 0; i < words.size();) {
      size_t count = 1;
      const size_t most = std::min(kLongestFlag, words.size() - i);
      for (Strings longer = taken; count <= most; ++count) {
        longer.push_back(words[i + count - 1]);
        if (TryOptions(longer)) break;
      }
      if (count > most) {
        // Its values go with it.
        do rest.push_back(words[i++]);
        while (i < words.size() && !words[i].starts_with('-') && !words[i].starts_with('/'));
      } else {
        llvm::append_range(taken, llvm::ArrayRef(words).slice(i, count));
        i += count;
      }
    }
  }
  return TryOptions(taken).value_or(Options());
}

Strings Expanded(Strings flags, llvm::StringRef folder) {
  Strings words;
  for (std::string& flag : flags) {
    if (flag.starts_with('@')) flag = "@" + Resolve(folder, flag.substr(1));
    // The build may not have written a response file yet.
    if (const auto more = llvm::expectedToOptional(ExpandResponseFiles(flag))) {
      llvm::append_range(words, more->arguments);
    }
  }
  return words;
}

Strings WordsOf(const json::Object& entry) {
  Strings words;
  if (const json::Array* arguments = entry.getArray("arguments")) {
    for (const json::Value& word : *arguments) words.emplace_back(word.getAsString().value_or(""));
    return words;
  }
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> parts;
  const auto tokenize = paths::is_style_windows(paths::Style::native)
                            ? llvm::cl::TokenizeWindowsCommandLine
                            : llvm::cl::TokenizeGNUCommandLine;
  tokenize(entry.getString("command").value_or(""), saver, parts, /*MarkEOLs=*/false);
  return {parts.begin(), parts.end()};
}

bool IsProgram(llvm::StringRef word, llvm::StringRef name) {
  return paths::stem(word, paths::Style::windows).equals_insensitive(name);
}

// Null for a command that compiles something else.
ShaderRef ShaderOf(const json::Object& entry, llvm::StringRef home,
                   llvm::ArrayRef<std::string> more) {
  const std::string folder = Resolve(home, entry.getString("directory").value_or("."));
  const llvm::StringRef file = entry.getString("file").value_or("");
  Strings words = WordsOf(entry);
  if (file.empty() || words.empty()) return nullptr;
  // A wrapper, such as `wine`, may come first.
  const auto first_flag =
      llvm::find_if(words, [](const std::string& word) { return word.starts_with('-'); });
  auto compiler = std::find_if(words.begin(), first_flag, [&](const std::string& word) {
    return word != file && (IsProgram(word, "dxc") || IsProgram(word, "weft"));
  });
  if (compiler == first_flag) {
    if (!paths::extension(file).equals_insensitive(".hlsl")) return nullptr;
    compiler = words.begin();
  }
  const bool is_weft = IsProgram(*compiler, "weft");
  words.erase(words.begin(), compiler + 1);
  std::erase(words, file);
  llvm::append_range(words, more);
  words = Expanded(std::move(words), folder);
  const bool makes_spirv =
      is_weft || llvm::is_contained(words, "-spirv") || llvm::is_contained(words, "/spirv");
  return std::make_shared<Shader>(Resolve(folder, file), folder, std::move(words),
                                  Shader::Origin{.is_for_dxil = !makes_spirv});
}

}  // namespace

Shader::Shader(std::string path, std::string folder, Strings flags, Origin origin)
    : path_(std::move(path)),
      folder_(std::move(folder)),
      flags_(std::move(flags)),
      origin_(origin) {}

const Options& Shader::options() const {
  if (!options_) {
    options_ = AcceptableOptions(flags_);
    for (std::string& path : options_->include_directories) path = Resolve(folder_, path);
    if (is_for_dxil()) options_->layout = LayoutRules::kDx;
    // Messages must point into the files that the editor has.
    options_->ignore_line_directives = true;
  }
  return *options_;
}

llvm::Expected<Shaders> ReadCompileCommands(llvm::StringRef path,
                                            llvm::ArrayRef<std::string> flags) {
  llvm::Expected<std::string> bytes = ReadFile(path);
  if (!bytes) return bytes.takeError();
  llvm::Expected<json::Value> list =
      editor::ParseJson(editor::Utf8(DecodeSourceText(std::move(*bytes))));
  if (!list) return llvm::createStringError(path + " " + llvm::toString(list.takeError()));
  if (list->getAsArray() == nullptr)
    return llvm::createStringError(path + " is no list of commands");
  Shaders shaders;
  for (const json::Value& entry : *list->getAsArray()) {
    if (entry.getAsObject() == nullptr) continue;
    if (ShaderRef shader = ShaderOf(*entry.getAsObject(), paths::parent_path(path), flags)) {
      shaders.push_back(std::move(shader));
    }
  }
  return shaders;
}

llvm::Expected<Shaders> ReadBatchList(llvm::StringRef path, llvm::StringRef folder,
                                      llvm::ArrayRef<std::string> flags) {
  llvm::Expected<std::string> bytes = ReadFile(path);
  if (!bytes) return bytes.takeError();
  llvm::Expected<std::vector<batch::Job>> jobs =
      batch::ParseList(path, std::move(*bytes), {.arguments = flags.vec()});
  if (!jobs) return jobs.takeError();
  Shaders shaders;
  for (batch::Job& job : *jobs) {
    shaders.push_back(std::make_shared<Shader>(Resolve(folder, job.command_line.inputs.front()),
                                               folder.str(), std::move(job.arguments),
                                               Shader::Origin()));
  }
  return shaders;
}

}  // namespace weft::lsp
