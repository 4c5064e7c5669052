#include "pipeline/system/links.h"

#include <unistd.h>

#include <array>

namespace weft::system {

std::string ReadLink(const std::string& path) {
  std::array<char, 4096> text;
  const ssize_t size = readlink(path.c_str(), text.data(), text.size());
  return size > 0 ? std::string(text.data(), size) : "";
}

}  // namespace weft::system
