#ifndef TOOLS_DXCOMPILER_VERSIONED_H_
#define TOOLS_DXCOMPILER_VERSIONED_H_

#include <cstdint>
#include <cstring>
#include <string>

#include "tools/driver/version.h"
#include "tools/dxcompiler/interfaces.h"
#include "tools/dxcompiler/object.h"

namespace weft::dxc {

// Eight hexadecimal digits that change with each build of weft, and of the DXC behind it.
std::string KeyOfCompilers();

// An object that also tells its version. The numbers are those of the DXC that weft follows, since
// engines choose shader models by them. The strings are weft's, since engines key caches on them.
template <typename... Interfaces>
class Versioned : public Object<Interfaces..., IDxcVersionInfo2, IDxcVersionInfo3> {
 public:
  Status GetVersion(uint32_t* major, uint32_t* minor) override {
    if (major == nullptr || minor == nullptr) return kBadArgument;
    *major = 1;
    *minor = 10;
    return kOk;
  }

  Status GetFlags(uint32_t* flags) final {
    if (flags == nullptr) return kBadArgument;
    *flags = 0;
    return kOk;
  }

  Status GetCommitInfo(uint32_t* count, char** hash) final {
    if (count == nullptr) return kBadArgument;
    *count = 0;
    return GiveString(KeyOfCompilers(), hash);
  }

  Status GetCustomVersionString(char** text) final {
    return GiveString(std::string("weft ") + kVersion + " (" + KeyOfCompilers() + ")", text);
  }

 private:
  static Status GiveString(const std::string& text, char** out) {
    if (out == nullptr) return kBadArgument;
    *out = static_cast<char*>(CoTaskMemAlloc(text.size() + 1));
    if (*out == nullptr) return kOutOfMemory;
    std::memcpy(*out, text.c_str(), text.size() + 1);
    return kOk;
  }
};

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_VERSIONED_H_
