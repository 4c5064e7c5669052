#ifndef TOOLS_DXCOMPILER_STREAM_H_
#define TOOLS_DXCOMPILER_STREAM_H_

#include "tools/dxcompiler/interfaces.h"
#include "tools/dxcompiler/object.h"

namespace weft::dxc {

// Reads the blob's bytes, without the closing zero of a string in UTF-8.
Ref<IStream> MakeStream(IDxcBlob* blob);

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_STREAM_H_
