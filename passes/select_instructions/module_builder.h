// The SPIR-V module under construction: its sections, what is known of each id, and the first
// error. After an error every function here and above still returns something harmless, so callers
// need to look at failed() only before they rely on a type's shape.

#ifndef PASSES_SELECT_INSTRUCTIONS_MODULE_BUILDER_H_
#define PASSES_SELECT_INSTRUCTIONS_MODULE_BUILDER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/IR/Constant.h"
#include "llvm/IR/Instruction.h"
#include "pipeline/core/unit.h"
#include "pipeline/spirv/module.h"
#include "pipeline/spirv/operands.h"

namespace weft::selection {

using spirv::Id;
using spirv::Section;
using spirv::Word;
using spv::Op;
using Words = llvm::SmallVector<uint32_t, 8>;

struct Type;

struct Facts {
  const Type* type = nullptr;          // of a value; of a type, the type itself
  llvm::Constant* constant = nullptr;  // lets a constant be spelled again in another type
  uint32_t position = 0;               // in the current function's code, from 1; 0 if not there
  uint32_t uses = 0;
  uint32_t alignment = 0;  // of a pointer to device memory
  bool any_sign = false;   // unused so far, and its instruction may give either signedness
  bool non_uniform = false;
  bool relaxed = false;
  bool precise = false;
};

class ModuleBuilder {
 public:
  explicit ModuleBuilder(Unit& unit);

  Unit& unit() const { return unit_; }
  llvm::LLVMContext& context() const { return *unit_.context; }
  spirv::Module& module() { return module_; }
  // Whether the target has the Kernel capability and physical pointers.
  bool kernel() const { return kernel_; }
  bool HasVersion(uint32_t major, uint32_t minor) const {
    return module_.version >= spirv::Version(major, minor);
  }

  Id NewId(const Type* type = nullptr);
  void ReserveIds(size_t more) { facts_.reserve(facts_.size() + more); }
  // The reference lasts until the next new id.
  Facts& facts(Id id) { return facts_[id]; }
  const Type* TypeOf(Id id) const { return facts_[id].type; }

  void Add(Section section, Op opcode, llvm::ArrayRef<uint32_t> operands);
  // Adds a constant or variable.
  Id AddGlobal(Op opcode, const Type* type, llvm::ArrayRef<uint32_t> operands);
  // The same, unless an equal one exists.
  Id InternGlobal(Op opcode, const Type* type, llvm::ArrayRef<uint32_t> operands);
  void Name(Id id, llvm::StringRef name);
  void Decorate(Id id, spv::Decoration decoration, llvm::ArrayRef<uint32_t> operands = {});
  void RequireCapability(uint32_t capability);
  void RequireExtension(llvm::StringRef name);
  Id String(llvm::StringRef text);
  Id Import(llvm::StringRef instruction_set);

  // Errors are reported at the instruction being selected, or else at a declaration.
  void WorkOn(const llvm::Instruction* instruction) { instruction_ = instruction; }
  void WorkOn(Location location);
  void Fail(const llvm::Twine& message);
  bool failed() const { return failed_; }

 private:
  Id InternText(llvm::StringMap<Id>& known, Section section, Op opcode, llvm::StringRef text);
  void AddOnce(Section section, Op opcode, llvm::ArrayRef<uint32_t> operands);

  Unit& unit_;
  spirv::Module module_;
  bool kernel_;
  llvm::SmallVector<Facts, 0> facts_;
  llvm::StringMap<Id> globals_, strings_, imports_;
  const llvm::Instruction* instruction_ = nullptr;
  Location location_;
  bool failed_ = false;
};

// Words as the key of a string map.
inline llvm::StringRef AsKey(llvm::ArrayRef<uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

// The most words that an instruction has room for after its type and result.
inline constexpr size_t kMaxOperands = 65535 - 3;

// As LLVM prints it, for messages.
std::string Describe(const llvm::Type* type);

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_MODULE_BUILDER_H_
