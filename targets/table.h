// A target's table says how it spells each `hlsl.*` operation and each of LLVM's intrinsics.

#ifndef TARGETS_TABLE_H_
#define TARGETS_TABLE_H_

#include <span>
#include <string_view>

#include "llvm/IR/Intrinsics.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft {

class Expansion;

// Builds what replaces a call, and returns its value, or for void any instruction. It returns the
// call itself to keep it, and null if the call's types are wrong.
using Expander = llvm::Value* (*)(Expansion & expansion);

struct Spelling {
  // A `spirv.*` operation. Without an expander it takes the call's operands as they are.
  std::string_view instruction = {};
  Effect effect = Effect::kPure;
  Expander expand = nullptr;
  // The types that the expander relies on, where no operation's row gives them; see HasTypes().
  std::string_view types = {};

  constexpr bool empty() const { return instruction.empty() && expand == nullptr; }
};

struct TargetRow {
  IrOp operation;  // none for what only LLVM has
  Spelling spelling = {};
  // The intrinsic with the operation's meaning and operands, if LLVM has one.
  llvm::Intrinsic::ID intrinsic = llvm::Intrinsic::not_intrinsic;
};

using TargetRows = std::span<const TargetRow> (*)();

struct TargetTable {
  std::span<const TargetRows> parts;  // of two rows for one thing, the first holds

  const TargetRow* Find(IrOp operation) const {
    return FindIf([&](const TargetRow& row) { return row.operation == operation; });
  }
  const TargetRow* Find(llvm::Intrinsic::ID intrinsic) const {
    return FindIf([&](const TargetRow& row) { return row.intrinsic == intrinsic; });
  }

 private:
  // A search is made once for each declaration, so it need not be clever.
  const TargetRow* FindIf(auto matches) const {
    for (const TargetRows part : parts) {
      for (const TargetRow& row : part()) {
        if (matches(row)) return &row;
      }
    }
    return nullptr;
  }
};

}  // namespace weft

#endif  // TARGETS_TABLE_H_
