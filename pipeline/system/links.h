// Symbolic links, which LLVM resolves only if their file exists.

#ifndef PIPELINE_SYSTEM_LINKS_H_
#define PIPELINE_SYSTEM_LINKS_H_

#include <string>

namespace weft::system {

// What a link points to, which may be relative to the link's folder. Empty if it is no link.
std::string ReadLink(const std::string& path);

}  // namespace weft::system

#endif  // PIPELINE_SYSTEM_LINKS_H_
