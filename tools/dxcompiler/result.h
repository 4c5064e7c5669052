#ifndef TOOLS_DXCOMPILER_RESULT_H_
#define TOOLS_DXCOMPILER_RESULT_H_

#include <map>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "tools/dxcompiler/interfaces.h"
#include "tools/dxcompiler/object.h"

namespace weft::dxc {

struct Output {
  Ref<IDxcBlob> blob;
  std::string name;  // of the file that the arguments meant it for, if they did
};

using Outputs = std::map<OutputKind, Output>;

// `primary` is what GetResult() gives.
Ref<IDxcResult> MakeResult(Status status, OutputKind primary, Outputs outputs);

// A result that has only an error.
Ref<IDxcResult> MakeRefusal(Status status, llvm::StringRef reason, CodePage code_page = kUtf8);

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_RESULT_H_
