// DXC's own library, which gets whatever concerns DXIL. It is loaded when it is first needed, from
// $WEFT_DXCOMPILER or else from libdxcompiler.real.so beside this library.

#ifndef TOOLS_DXCOMPILER_REAL_DXC_H_
#define TOOLS_DXCOMPILER_REAL_DXC_H_

#include <string>

#include "llvm/Support/Error.h"
#include "tools/dxcompiler/interfaces.h"
#include "tools/dxcompiler/object.h"

namespace weft::dxc {

// That of weft's, which is absolute.
const std::string& PathOfThisLibrary();

// What its DxcCreateInstance says, or with an allocator its DxcCreateInstance2. An error says why
// there is no such library, and how to provide it.
llvm::Expected<Status> CreateInRealDxc(IMalloc* allocator, const Guid& type, const Guid& id,
                                       void** out);

template <typename Interface>
llvm::Expected<Ref<Interface>> FromRealDxc(IMalloc* allocator, const Guid& type) {
  Ref<Interface> object;
  llvm::Expected<Status> status = CreateInRealDxc(allocator, type, Interface::kId, object.AnyOut());
  if (!status) return status.takeError();
  if (Failed(*status)) return llvm::createStringError("DXC's own library lacks this interface");
  return object;
}

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_REAL_DXC_H_
