// The tables of operations, attributes and objects in Markdown, as docs/ir.md ends.

#ifndef PIPELINE_DEBUG_IR_TABLES_H_
#define PIPELINE_DEBUG_IR_TABLES_H_

#include "llvm/Support/raw_ostream.h"

namespace weft {

void PrintIrTables(llvm::raw_ostream& out);

}  // namespace weft

#endif  // PIPELINE_DEBUG_IR_TABLES_H_
