// A line about each intrinsic, method, semantic and attribute.

#ifndef TOOLS_LSP_DESCRIPTIONS_H_
#define TOOLS_LSP_DESCRIPTIONS_H_

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "pipeline/ir/attributes.h"

namespace weft::lsp {

struct Description {
  llvm::StringRef name;
  llvm::StringRef text;
};

// These are empty for an unknown name.
llvm::StringRef DescribeIntrinsic(llvm::StringRef name, bool is_method);
llvm::StringRef DescribeSemantic(llvm::StringRef name);
std::string DescribeAttribute(const AttributeRow& row);

std::vector<Description> Semantics();

}  // namespace weft::lsp

#endif  // TOOLS_LSP_DESCRIPTIONS_H_
