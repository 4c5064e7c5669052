// Bytes with an encoding. A blob also serves as a string if it is UTF-8 or wide text, and is empty
// or ends with a zero.

#ifndef TOOLS_DXCOMPILER_BLOBS_H_
#define TOOLS_DXCOMPILER_BLOBS_H_

#include <memory>
#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "tools/dxcompiler/interfaces.h"
#include "tools/dxcompiler/object.h"

namespace weft::dxc {

// In these, a blob with a stated encoding leaves out a byte-order mark.

// The bytes stay where they are, and last as long as `owner` does, or as the client sees to.
Ref<IDxcBlobEncoding> ViewBlob(llvm::StringRef bytes, std::optional<CodePage> code_page,
                               std::shared_ptr<const void> owner = nullptr);
// A copy of UTF-8 or wide text gets its closing zero.
Ref<IDxcBlobEncoding> CopyBlob(llvm::StringRef bytes, std::optional<CodePage> code_page);

// `text` in UTF-8 or wide text.
Ref<IDxcBlobEncoding> TextBlob(llvm::StringRef text, CodePage code_page = kUtf8);

// The next three take a blob of any maker's.
llvm::StringRef BytesOf(IDxcBlob* blob);
std::optional<CodePage> EncodingOf(IDxcBlob* blob);
// See Decode().
std::optional<std::string> TextOf(IDxcBlob* blob);

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_BLOBS_H_
