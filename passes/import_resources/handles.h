// Declares a resource for each binding that Clang's IR makes a handle from.

#ifndef PASSES_IMPORT_RESOURCES_HANDLES_H_
#define PASSES_IMPORT_RESOURCES_HANDLES_H_

#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/declaration.h"

namespace weft::import_resources {

// Whether `value` is the call that gives a pointer into a buffer or an image.
bool IsGetPointer(const llvm::Value* value);

// The integer that an instruction's operand is, or nothing.
std::optional<int64_t> ConstantOperand(const llvm::CallBase& call, unsigned index);

// `hlsl.handle(@resource, index)`, or of its first element.
llvm::Value* HandleOf(llvm::IRBuilderBase& builder, llvm::GlobalVariable& resource,
                      llvm::Value* index = nullptr);

class Handles {
 public:
  explicit Handles(Unit& unit) : unit_(unit) {}

  // Declares the resources, in the order in which they take free bindings, and puts weft's handle
  // next to each of Clang's. Returns false after an error.
  bool Import(llvm::ArrayRef<llvm::Instruction*> handles);

  llvm::Value* Of(llvm::Value* handle) const;
  // The resource that a variable always holds, or null.
  llvm::GlobalVariable* HeldBy(llvm::Value* variable) const {
    return held_.lookup(PlaceOf(variable));
  }

  // Clang may or may not have dropped what nothing uses, so that takes no binding. A buffer is
  // used if its counter is.
  void EraseUnused();

 private:
  using Key = std::tuple<llvm::Intrinsic::ID, int64_t, int64_t, llvm::Type*>;

  // A global and an offset in it; no global for any other address.
  using Place = std::pair<const llvm::Value*, int64_t>;

  Place PlaceOf(llvm::Value* pointer) const;
  bool DeclareResource(llvm::IntrinsicInst& call);
  void NoteVariables(llvm::ArrayRef<llvm::Instruction*> handles);
  llvm::Value* Convert(llvm::Instruction& handle);

  Unit& unit_;
  std::map<Key, llvm::GlobalVariable*> by_binding_;
  llvm::DenseMap<const llvm::Value*, llvm::GlobalVariable*> resources_;    // by call
  llvm::DenseMap<llvm::GlobalVariable*, llvm::GlobalVariable*> counters_;  // with their buffers
  llvm::DenseMap<Place, llvm::GlobalVariable*> held_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> converted_;
};

}  // namespace weft::import_resources

#endif  // PASSES_IMPORT_RESOURCES_HANDLES_H_
