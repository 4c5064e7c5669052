// A variable of the source, or a part of one, as one thread has it now.

#ifndef PIPELINE_EXECUTE_DEBUGGER_VALUE_H_
#define PIPELINE_EXECUTE_DEBUGGER_VALUE_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <string>

#include "llvm/ADT/DenseMap.h"
#include "pipeline/execute/sim/machine.h"

namespace weft::debugger {

using sim::Cell;
using spirv::Id;
using spirv::Type;

// In place of the origin of an undefined value: the module does not say what the value is.
inline constexpr uint32_t kUnavailable = 0xFFFFFFFF;

// It reads from the simulation, so it is good only until that goes on.
class Value {
 public:
  using Reader = std::function<Cell(uint64_t scalar)>;

  // `scalars` says how long a runtime array at the end of the type is.
  Value(const Type& type, Reader read, uint64_t scalars = 0);
  Value(const Type& scalar, Cell cell);

  const Type& type() const { return *type_; }
  bool IsScalar() const { return type_->width != 0 && !type_->IsComposite(); }
  Cell Scalar() const { return read_(first_); }

  uint64_t PartCount() const;
  Value Part(uint64_t index) const;
  // "position", "x" or "[3]".
  std::string PartName(uint64_t index) const;
  // Some components of a vector.
  Value Swizzle(llvm::ArrayRef<uint32_t> components) const;

  // "3", "(1, 0.5)" or "{mass = 2, ...}".
  std::string Text() const;
  std::string TypeName() const;

 private:
  void AppendText(std::string& text) const;

  const Type* type_;
  Reader read_;
  uint64_t first_ = 0;
  uint64_t scalars_;
};

struct NamedValue {
  std::string name;
  Value value;
};

// The types of the debug information, in the simulator's terms. They have no layout, and what is
// opaque has no scalars.
class SourceTypes {
 public:
  explicit SourceTypes(const sim::DebugInfo& info) : info_(info) {}

  const Type& Of(Id debug_type);

 private:
  Type Read(Id node);
  const Type& Keep(Type type) { return types_.emplace_back(std::move(type)); }

  const sim::DebugInfo& info_;
  std::deque<Type> types_;
  llvm::DenseMap<Id, const Type*> known_;
  unsigned depth_ = 0;
};

}  // namespace weft::debugger

#endif  // PIPELINE_EXECUTE_DEBUGGER_VALUE_H_
