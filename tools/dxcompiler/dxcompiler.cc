// The two functions that libdxcompiler.so exports. See docs/dxcompiler.md.

#include "llvm/Support/Error.h"
#include "tools/dxcompiler/arguments.h"
#include "tools/dxcompiler/classes.h"
#include "tools/dxcompiler/interfaces.h"
#include "tools/dxcompiler/real_dxc.h"

namespace weft::dxc {
namespace {

Status Create(IMalloc* allocator, const Guid& type, const Guid& id, void** out) {
  if (out == nullptr) return kNullPointer;
  *out = nullptr;
  if (type == kCompilerClass) return MakeCompiler(allocator)->QueryInterface(id, out);
  if (type == kUtilsClass) return MakeUtils(allocator)->QueryInterface(id, out);
  if (type == kArgumentsClass) return MakeArguments()->QueryInterface(id, out);

  llvm::Expected<Status> status = CreateInRealDxc(allocator, type, id, out);
  if (status) return *status;
  const std::string reason = llvm::toString(status.takeError());
  if (type == kValidatorClass) return MakeAbsentValidator(reason)->QueryInterface(id, out);
  return kUnknownClass;
}

}  // namespace

Status DxcCreateInstance(const Guid& type, const Guid& id, void** out) {
  return Create(nullptr, type, id, out);
}

Status DxcCreateInstance2(IMalloc* allocator, const Guid& type, const Guid& id, void** out) {
  return Create(allocator, type, id, out);
}

}  // namespace weft::dxc
