// Between the encodings of DXC's interface and weft's UTF-8.

#ifndef TOOLS_DXCOMPILER_TEXT_H_
#define TOOLS_DXCOMPILER_TEXT_H_

#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "tools/dxcompiler/interfaces.h"

namespace weft::dxc {

// Removes a byte-order mark, and gives its encoding; kAnyBytes if there is none.
CodePage ConsumeMark(llvm::StringRef& bytes);

// Without a mark or a closing zero. Nothing if the bytes are not in the encoding that they claim.
// Bytes of no Unicode encoding stay as they are, as they do in a file.
std::optional<std::string> Decode(llvm::StringRef bytes, CodePage code_page);

// Nothing if `text` is null or is not Unicode.
std::optional<std::string> Narrow(Wide text);

// What is not UTF-8 becomes U+FFFD.
std::wstring Widen(llvm::StringRef text);

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_TEXT_H_
