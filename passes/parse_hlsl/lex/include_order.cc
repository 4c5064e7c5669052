#include "passes/parse_hlsl/lex/include_order.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/lex/include_files.h"

namespace weft::hlsl {
namespace {

using clang::DirectoryEntryRef;
using clang::SourceLocation;
using Folders = std::vector<DirectoryEntryRef>;

// `#include_next` goes on from an index in Clang's list of folders. So that the indexes stay put,
// the includers' part of the list is padded to this length.
constexpr size_t kSlots = 8;

// Keeps the includers' folders at the head of Clang's list, where only names in quotes see them.
class IncludeOrder : public clang::PPCallbacks {
 public:
  IncludeOrder(clang::Preprocessor& preprocessor, llvm::ArrayRef<std::string> folders)
      : sources_(preprocessor.getSourceManager()), headers_(preprocessor.getHeaderSearchInfo()) {
    clang::FileManager& files = preprocessor.getFileManager();
    for (const std::string& path : folders) {
      if (auto folder = files.getOptionalDirectoryRef(path.empty() ? "." : path)) {
        common_.push_back(*folder);
      }
    }
    padding_ = files.getOptionalDirectoryRef(IncludeFiles::kEmptyFolder);
    Publish();
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID, SourceLocation) override {
    Folders includers = FoldersOfIncluders(file);
    if (includers == includers_) return;
    includers_ = std::move(includers);
    Publish();
  }

  void InclusionDirective(SourceLocation, const clang::Token&, llvm::StringRef name, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef, llvm::StringRef,
                          llvm::StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    Forget(name);
  }

  void HasInclude(SourceLocation, llvm::StringRef name, bool, clang::OptionalFileEntryRef,
                  clang::SrcMgr::CharacteristicKind) override {
    Forget(name);
  }

 private:
  // Innermost first, each once, and without the file's own, which Clang tries by itself.
  Folders FoldersOfIncluders(clang::FileID file) const {
    Folders folders;
    while (const clang::OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file)) {
      if (!llvm::is_contained(folders, entry->getDir())) folders.push_back(entry->getDir());
      const SourceLocation directive = sources_.getIncludeLoc(file);
      if (directive.isInvalid()) break;
      file = sources_.getFileID(sources_.getExpansionLoc(directive));
    }
    if (!folders.empty()) folders.erase(folders.begin());
    return folders;
  }

  void Publish() {
    Folders folders = includers_;
    const size_t slots = std::max(folders.size(), kSlots);
    folders.resize(slots, *padding_);
    llvm::append_range(folders, common_);
    std::vector<clang::DirectoryLookup> list;
    list.reserve(folders.size());
    for (const DirectoryEntryRef folder : folders) {
      list.emplace_back(folder, clang::SrcMgr::C_User, /*isFramework=*/false);
    }
    headers_.SetSearchPaths(std::move(list), /*angledDirIdx=*/slots,
                            /*systemDirIdx=*/folders.size(), llvm::DenseMap<unsigned, unsigned>());
  }

  // Clang starts a search at the index where the last one for that name ended, which another stack
  // makes wrong. A search from the end of the list tries no file, and takes that memory's place.
  void Forget(llvm::StringRef name) {
    headers_.LookupFile(name, {}, /*isAngled=*/true, std::as_const(headers_).search_dir_end(),
                        nullptr, {}, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                        /*SkipCache=*/true);
  }

  const clang::SourceManager& sources_;
  clang::HeaderSearch& headers_;
  Folders includers_;
  Folders common_;
  clang::OptionalDirectoryEntryRef padding_;
};

}  // namespace

void SearchAsDxc(clang::Preprocessor& preprocessor, llvm::ArrayRef<std::string> folders) {
  preprocessor.addPPCallbacks(std::make_unique<IncludeOrder>(preprocessor, folders));
}

}  // namespace weft::hlsl
