#include "tools/dxcompiler/versioned.h"

#include <cstdint>
#include <string>

#include "llvm/Support/FormatVariadic.h"
#include "pipeline/support/files.h"
#include "tools/driver/sources.h"
#include "tools/dxcompiler/real_dxc.h"

namespace weft::dxc {
namespace {

// A build is known by its bytes.
const std::string& IdentityOfWeft() {
  static const auto* const identity = new std::string(
      driver::Digest(llvm::expectedToOptional(ReadFile(PathOfThisLibrary())).value_or(kVersion)));
  return *identity;
}

std::string IdentityOfDxc() {
  const auto real =
      llvm::expectedToOptional(FromRealDxc<IDxcVersionInfo2>(nullptr, kCompilerClass));
  uint32_t count = 0;
  char* hash = nullptr;
  if (!real || Failed((*real)->GetCommitInfo(&count, &hash))) return "";
  std::string identity = llvm::formatv("{0} {1}", count, llvm::StringRef(hash));
  CoTaskMemFree(hash);
  return identity;
}

}  // namespace

std::string KeyOfCompilers() {
  constexpr size_t kDigits = 8;
  return driver::Digest(IdentityOfWeft() + IdentityOfDxc()).substr(0, kDigits);
}

}  // namespace weft::dxc
