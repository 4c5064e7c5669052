// The table of operations, whose rows are in operations.def. Passes name an operation by its `IrOp`
// and ask its row what it does; its spelling is only for text.

#ifndef PIPELINE_IR_OPERATION_TABLE_H_
#define PIPELINE_IR_OPERATION_TABLE_H_

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Constant.h"
#include "pipeline/ir/operations.h"

namespace weft {

enum class IrOp : uint16_t {
  kNone,
#define OPERATION(id, ...) k##id,
#define INSTRUCTION(id, ...) k##id,
#include "pipeline/ir/operations.def"
};

struct OperationRow {
  enum Trait : uint16_t {
    // Without one of these three, the result is the same in lanes whose operands are.
    kPerLane = 1 << 0,        // it may differ whatever the operands
    kPerWave = 1 << 1,        // it is the same in all lanes that run it together
    kCombinesLanes = 1 << 2,  // per wave if its second operand is `Reduce`, and otherwise per lane

    kDerivative = 1 << 3,      // it reads the other lanes of its quad, so only some stages have it
    kAtomic = 1 << 4,          // on the memory at its first operand
    kEndsInvocation = 1 << 5,  // and so its block
    kSamples = 1 << 6,         // it starts with an image and a sampler
    kGivesTexels = 1 << 7,
    kGathers = 1 << 8,

    kShapesIr = 1 << 9,      // a pass lowers it, and not a target's table
    kNeedsCaller = 1 << 10,  // an operand must be traced to a constant or an entry point's input
    kReadsInput = 1 << 11,   // its first operand derives from a pixel shader's input
  };

  using Fold = llvm::Constant* (*)(llvm::Type * result, llvm::ArrayRef<llvm::Constant*> operands);

  bool Has(uint16_t any_of) const { return (traits & any_of) != 0; }
  // Whether it is an `hlsl.*` operation, which is for any target.
  bool IsNeutral() const { return !types.empty(); }

  IrOp id = IrOp::kNone;
  llvm::StringLiteral name = "";   // with its "hlsl." or "spirv."
  llvm::StringLiteral types = "";  // see HasTypes()
  Effect effect = Effect::kPure;
  uint16_t traits = 0;
  Fold fold = nullptr;  // gives null for operands on which it does not fold
  llvm::StringLiteral meaning = "";
};

llvm::ArrayRef<OperationRow> OperationTable();
const OperationRow& RowOf(IrOp operation);

// These give the empty row of IrOp::kNone if there is no other.
const OperationRow& OperationNamed(llvm::StringRef name);
// For a call or its callee. An `llvm.spv.*` or `llvm.dx.*` intrinsic has no row; see TraitsOf().
const OperationRow& OperationOf(const llvm::Value* value);

// The traits of a call or its callee, which may be a target's intrinsic too.
uint16_t TraitsOf(const llvm::Value* value);

// Whether a call has these types, given as "result:operands" with a letter for each:
//
//   f, i, n     a scalar or vector of floats, of integers, of either
//   b, w, p, h  i1, i32, a pointer, a handle
//   v           void
//   =           the type of the one before
//   ~i          an `i` with the length of the one before
//   *           any type
//   .           any number more
bool HasTypes(const llvm::CallBase& call, llvm::StringRef types);

// The value of an operation on constants, or null if it does not fold.
llvm::Constant* FoldOperation(IrOp operation, llvm::Type* result,
                              llvm::ArrayRef<llvm::Constant*> operands);

}  // namespace weft

#endif  // PIPELINE_IR_OPERATION_TABLE_H_
