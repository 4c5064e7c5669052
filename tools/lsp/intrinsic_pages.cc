#include "tools/lsp/intrinsic_pages.h"

#include <algorithm>
#include <functional>
#include <string>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "passes/parse_hlsl/builtins/builtins.h"
#include "pipeline/support/files.h"
#include "tools/lsp/descriptions.h"
#include "tools/lsp/files.h"
#include "tools/lsp/text.h"

namespace weft::lsp {

std::optional<json::Value> PageOfIntrinsic(llvm::StringRef name, const hlsl::Type* object) {
  std::string title = (object != nullptr ? object->ToString() + "::" : "") + name.str();
  std::string page =
      "// Built into weft. " + DescribeIntrinsic(name, object != nullptr).str() + "\n//\n";
  const size_t forms = page.size();
  for (const std::string& form : hlsl::DescribeBuiltin(name, object)) page += "//   " + form + "\n";

  llvm::SmallString<256> folder;
  if (!llvm::sys::path::cache_directory(folder)) return std::nullopt;
  llvm::sys::path::append(folder, "weft", "intrinsics");
  std::ranges::replace_if(title, std::not_fn(IsWordCharacter), '_');
  const std::string path = Resolve(folder, title + ".hlsli");
  if (llvm::sys::fs::create_directories(folder) || llvm::errorToBool(WriteFile(path, page)))
    return std::nullopt;
  const unsigned at = page.find((" " + name + "(").str(), forms) + 1;
  return json::Object{{"uri", UriOfPath(path)},
                      {"range", Text(page).RangeOf(at, at + name.size())}};
}

}  // namespace weft::lsp
