#ifndef TOOLS_BUILD_EMBEDDED_FILE_H_
#define TOOLS_BUILD_EMBEDDED_FILE_H_

#include <string_view>

namespace weft {

// A file that weft_embed() compiled into the program.
struct EmbeddedFile {
  std::string_view name;      // The path from the Bazel package that embedded it.
  std::string_view contents;  // A zero byte follows the last one.
};

}  // namespace weft

#endif  // TOOLS_BUILD_EMBEDDED_FILE_H_
