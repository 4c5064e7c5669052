#include "passes/parse_hlsl/lex/line_starts.h"

#include <bit>
#include <cstdint>

#include "llvm/ADT/SmallVector.h"
#include "passes/parse_hlsl/lex/byte_block.h"

namespace weft::hlsl {

void ListLineStarts(const clang::SourceManager& manager, clang::FileID file,
                    llvm::BumpPtrAllocator& memory) {
  clang::SrcMgr::LineOffsetMapping& lines =
      manager.getSLocEntry(file).getFile().getContentCache().SourceLineCache;
  if (lines) return;
  constexpr size_t kStep = 64;
  const llvm::StringRef text = manager.getBufferData(file);
  llvm::SmallVector<unsigned, 256> starts = {0};
  size_t at = 0;
  for (; at + kStep <= text.size(); at += kStep) {
    uint64_t ends = 0;
    for (size_t i = 0; i < kStep; i += ByteBlock::kSize) {
      ends |= uint64_t{ByteBlock(text.data() + at + i).Where<'\n'>()} << i;
    }
    // Four at a time, whether or not there are so many, so that the loop mostly runs once.
    const size_t count = starts.size() + std::popcount(ends);
    size_t next = starts.size();
    starts.resize_for_overwrite(next + kStep);
    do {
      for (int i = 0; i < 4; ++i, ends &= ends - 1)
        starts[next++] = at + std::countr_zero(ends) + 1;
    } while (ends != 0);
    starts.truncate(count);
  }
  for (; at < text.size(); ++at) {
    if (text[at] == '\n') starts.push_back(at + 1);
  }
  lines = {starts, memory};
}

}  // namespace weft::hlsl
