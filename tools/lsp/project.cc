#include "tools/lsp/project.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace weft::lsp {
namespace {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;

constexpr llvm::StringLiteral kListName = "compile_commands.json";

bool LooksLikeHeader(llvm::StringRef path) {
  return llvm::is_contained({".hlsli", ".fxh"}, paths::extension(path).lower());
}

}  // namespace

bool LooksLikeShader(llvm::StringRef path) {
  return llvm::is_contained({".hlsl", ".fx"}, paths::extension(path).lower());
}

size_t Closeness(llvm::StringRef a, llvm::StringRef b) {
  return a.take_front(std::ranges::mismatch(a, b).in1 - a.begin()).rfind('/') + 1;
}

Project::Project(Files& files, std::vector<std::string> roots, Settings settings, Complain complain)
    : files_(files),
      roots_(std::move(roots)),
      settings_(std::move(settings)),
      complain_(std::move(complain)) {
  const auto add = [&](llvm::StringRef given, bool is_batch) {
    std::string path = Resolve(roots_.empty() ? "" : roots_.front(), given);
    if (!is_batch && fs::is_directory(path)) path = Resolve(path, kListName);
    if (!fs::exists(path)) complain_("there is no file " + path);
    lists_[path].is_batch = is_batch;
  };
  if (!settings_.compile_commands.empty()) add(settings_.compile_commands, false);
  if (!settings_.batch_list.empty()) add(settings_.batch_list, true);
  for (const std::string& root : roots_) Discover(root);
}

bool Project::IsInRoot(llvm::StringRef folder) const {
  return llvm::any_of(roots_,
                      [&](const std::string& root) {
                        return (folder + "/")
                            .str()
                            .starts_with(llvm::StringRef(root).rtrim('/').str() + "/");
                      }) &&
         !folder.empty();
}

void Project::Discover(llvm::StringRef folder) {
  if (!IsInRoot(folder)) other_folders_.insert(folder.str());
  if (!settings_.compile_commands.empty() || !settings_.batch_list.empty()) return;
  for (; !folder.empty(); folder = paths::parent_path(folder)) {
    // CMake's own list has no place for shaders, so weft_add_shader() writes one beside it.
    for (const llvm::StringRef below : {".", "build", "build/weft"}) {
      lists_.try_emplace(Resolve(Resolve(folder, below), kListName));
    }
  }
}

bool Project::Refresh() {
  bool has_changed = false;
  for (auto& [path, list] : lists_) {
    const uint64_t stamp = files_.Stamp(path);
    if (std::exchange(list.stamp, stamp) == stamp) continue;
    has_changed = true;
    llvm::Expected<Shaders> read =
        stamp == 0 ? Shaders()
        : list.is_batch
            ? ReadBatchList(path, roots_.empty() ? paths::parent_path(path) : roots_.front(),
                            settings_.flags)
            : ReadCompileCommands(path, settings_.flags);
    // A list that is half written leaves the commands that it had.
    if (llvm::Error error = std::move(read).moveInto(list.shaders))
      complain_(llvm::toString(std::move(error)));
  }
  if (!has_changed) return false;
  commands_.clear();
  for (const List& list : llvm::make_second_range(lists_)) {
    for (const ShaderRef& shader : list.shaders)
      commands_[files_.Identify(shader->path())].push_back(shader);
  }
  return true;
}

Shaders Project::CommandsFor(llvm::StringRef path) {
  return commands_.lookup(files_.Identify(path));
}

ShaderRef Project::Guess(llvm::StringRef path) {
  const Shader* nearest = nullptr;
  for (const List& list : llvm::make_second_range(lists_)) {
    for (const ShaderRef& shader : list.shaders) {
      if (nearest == nullptr ||
          Closeness(path, shader->path()) > Closeness(path, nearest->path())) {
        nearest = shader.get();
      }
    }
  }
  const llvm::StringRef own = paths::parent_path(path);
  std::vector<std::string> flags =
      nearest != nullptr ? nearest->options().arguments : settings_.flags;
  llvm::append_values(flags, "-T", "lib_6_9");
  // Engines often name their headers from some folder above.
  for (llvm::StringRef folder = paths::parent_path(own); IsInRoot(folder);
       folder = paths::parent_path(folder)) {
    llvm::append_values(flags, "-I", folder.str());
  }
  std::string folder = nearest != nullptr ? nearest->folder()
                       : roots_.empty()   ? own.str()
                                          : roots_.front();
  return std::make_shared<Shader>(
      path.str(), std::move(folder), std::move(flags),
      Shader::Origin{.is_guess = true,
                     .is_for_dxil = nearest != nullptr && nearest->is_for_dxil()});
}

std::vector<std::string> Project::FindSources() const {
  // A root may be a home folder.
  constexpr size_t kMaxEntries = 100'000;
  std::vector<std::string> sources;
  const auto walk = [&](const std::string& root, bool goes_down) {
    std::error_code error;
    size_t count = 0;
    for (fs::recursive_directory_iterator entry(root, error, /*follow_symlinks=*/false), end;
         entry != end && ++count < kMaxEntries; entry.increment(error)) {
      const std::string& path = entry->path();
      const bool is_hidden = paths::filename(path).starts_with(".");
      if (is_hidden || !goes_down) entry.no_push();
      if (!is_hidden && (LooksLikeShader(path) || LooksLikeHeader(path)))
        sources.push_back(Resolve("", path));
    }
  };
  for (const std::string& root : roots_) walk(root, /*goes_down=*/true);
  for (const std::string& folder : other_folders_) walk(folder, /*goes_down=*/false);
  std::ranges::sort(sources, {}, [](const std::string& path) {
    return std::pair(LooksLikeHeader(path), llvm::StringRef(path));
  });
  return sources;
}

Shaders Project::Commands() const {
  Shaders all;
  for (const List& list : llvm::make_second_range(lists_)) llvm::append_range(all, list.shaders);
  return all;
}

Shaders Project::All() {
  Shaders all = Commands();
  for (const std::string& path : FindSources()) {
    if (!commands_.contains(files_.Identify(path))) all.push_back(Guess(path));
  }
  return all;
}

}  // namespace weft::lsp
