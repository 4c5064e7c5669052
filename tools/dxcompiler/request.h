// What weft itself does for a client, from DXC's arguments to DXC's outputs.

#ifndef TOOLS_DXCOMPILER_REQUEST_H_
#define TOOLS_DXCOMPILER_REQUEST_H_

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "tools/dxcompiler/interfaces.h"
#include "tools/dxcompiler/object.h"

namespace weft::dxc {

struct Request {
  llvm::StringRef source;
  CodePage code_page = kAnyBytes;
  std::vector<std::string> arguments;      // each flag apart from its values
  IDxcIncludeHandler* includes = nullptr;  // without one, no include is found
};

// Compiles or preprocesses. It writes no file: a flag such as -Fo only names an output.
Ref<IDxcResult> Answer(Request request);

Ref<IDxcResult> DisassembleSpirv(llvm::StringRef bytes);

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_REQUEST_H_
