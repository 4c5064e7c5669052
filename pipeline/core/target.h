// What passes may ask of the target that a unit is for. Only triple.h reads triples; how a target
// spells each operation is in targets/.

#ifndef PIPELINE_CORE_TARGET_H_
#define PIPELINE_CORE_TARGET_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "llvm/ADT/Twine.h"
#include "llvm/IR/Function.h"
#include "llvm/TargetParser/Triple.h"

namespace weft {

struct Target {
  // What the IR is lowered to, and what a unit in Form::kBinary holds. Both are made of words.
  enum class Format : uint8_t { kSpirv, kDxil };

  bool IsSpirv() const { return format == Format::kSpirv; }
  // Whether a pointer is an address, so that memory need not keep its types. Such code is a kernel.
  bool HasPhysicalPointers() const { return pointer_bits != 0; }
  // Whether a call to `callee` may be left once intrinsics are dispatched: it is no operation that
  // a table spells, and nothing of SPIR-V for a target that is not.
  bool CanCall(const llvm::Function& callee) const;
  // The error for something that it has no form of.
  std::string CannotExpress(const llvm::Twine& what) const;

  std::string_view name;   // that of its stock pipeline
  std::string_view title;  // as messages call it
  Format format = Format::kSpirv;
  unsigned pointer_bits = 0;  // 0 for logical addressing
  bool links = false;         // whether modules may import and export functions and variables
};

const Target& TargetOf(const llvm::Triple& triple);

}  // namespace weft

#endif  // PIPELINE_CORE_TARGET_H_
