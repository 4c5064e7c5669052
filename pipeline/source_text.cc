#include "pipeline/source_text.h"

#include <string>
#include <utility>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/ConvertUTF.h"

namespace weft {

std::string DecodeSourceText(std::string bytes) {
  const llvm::ArrayRef<char> raw(bytes.data(), bytes.size());
  if (std::string utf8;
      llvm::hasUTF16ByteOrderMark(raw) && llvm::convertUTF16ToUTF8String(raw, utf8)) {
    bytes = std::move(utf8);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  std::erase(bytes, '\r');
  return bytes;
}

}  // namespace weft
