// PNG, with the numbers as they are stored: no gamma or colour profile is applied.

#ifndef TOOLS_WEFT_PNG_FILES_H_
#define TOOLS_WEFT_PNG_FILES_H_

#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/execute/sim/job.h"

namespace weft {

llvm::Expected<Picture> ReadPng(llvm::StringRef path);
// The picture's white must be 255.
llvm::Expected<std::string> EncodePng(const Picture& picture);

}  // namespace weft

#endif  // TOOLS_WEFT_PNG_FILES_H_
