// A target is a table that says how it spells each `hlsl.*` operation and each of LLVM's
// intrinsics. The tables are in targets/.

#ifndef PIPELINE_CORE_TARGET_H_
#define PIPELINE_CORE_TARGET_H_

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

using TargetTable = std::span<const TargetRow> (*)();

struct Target {
  std::string_view name;
  std::span<const TargetTable> tables;  // of two rows for one thing, the first holds

  const TargetRow* Find(IrOp operation) const {
    return FindIf([&](const TargetRow& row) { return row.operation == operation; });
  }
  const TargetRow* Find(llvm::Intrinsic::ID intrinsic) const {
    return FindIf([&](const TargetRow& row) { return row.intrinsic == intrinsic; });
  }

 private:
  // A search is made once for each declaration, so it need not be clever.
  const TargetRow* FindIf(auto matches) const {
    for (const TargetTable table : tables) {
      for (const TargetRow& row : table()) {
        if (matches(row)) return &row;
      }
    }
    return nullptr;
  }
};

}  // namespace weft

#endif  // PIPELINE_CORE_TARGET_H_
