// The rows of OpenCL's built-in functions, and the call that a row's expander works with.

#ifndef TARGETS_OPENCL_CALL_H_
#define TARGETS_OPENCL_CALL_H_

#include <cstdint>
#include <optional>
#include <span>

#include "llvm/ADT/StringRef.h"
#include "pipeline/spirv/grammar.h"
#include "targets/expansion.h"
#include "targets/opencl/signature.h"

namespace weft::opencl {

class Call;

// An opcode or an enumerant.
struct Code {
  constexpr Code() = default;
  template <typename Enum>
  constexpr Code(Enum value) : word(static_cast<uint32_t>(value)) {}  // NOLINT: implicit

  uint32_t word = 0;
};

// The texts are arrays, so that a row costs the loader one relocation.
struct Row {
  char name[40];  // a final `*` stands for any ending
  // Builds what replaces the call, as an Expander does.
  llvm::Value* (*expand)(Call& call);
  char types[12] = "";  // see HasTypes()
  Code code = {};       // for the expander
};

// Of two rows that match a name, the first holds.
std::span<const Row> WorkItemRows();
std::span<const Row> AtomicRows();
std::span<const Row> GroupRows();
std::span<const Row> ImageRows();
std::span<const Row> MemoryRows();
std::span<const Row> NumberRows();
std::span<const Row> ConversionRows();
std::span<const Row> InstructionRows();

class Call {
 public:
  using Operands = Expansion::Operands;

  Call(Expansion& expansion, const Row& row);

  Expansion& expansion() const { return expansion_; }
  llvm::IRBuilder<>& ir() const { return expansion_.ir(); }
  llvm::Value* operator[](unsigned index) const { return expansion_[index]; }
  llvm::SmallVector<llvm::Value*, 12> operands() const { return expansion_.operands(); }
  unsigned size() const { return expansion_.call().arg_size(); }
  llvm::Type* result() const { return expansion_.result(); }
  llvm::ConstantInt* Word(auto value) const { return expansion_.Word(value); }

  llvm::StringRef symbol() const { return symbol_; }
  llvm::StringRef name() const { return NameIn(symbol_); }
  // What the row's `*` stands for.
  llvm::StringRef ending() const;
  template <typename Enum = spv::Op>
  Enum code() const {
    return static_cast<Enum>(row_.code.word);
  }
  bool IsUnsigned(unsigned parameter) const;
  // What the mangled name says that the first pointer points to, or null.
  llvm::Type* Pointee() const;

  // These call one instruction, with the effect that it has.
  llvm::Value* Emit(spv::Op opcode, llvm::Type* type, Operands operands) const;
  llvm::Value* Emit(Operands operands) const { return Emit(code(), result(), operands); }
  // One of OpenCL.std. Null if there is no such.
  llvm::Value* Extended(llvm::StringRef instruction, llvm::Type* type, Operands operands) const;
  llvm::Value* BuiltIn(spv::BuiltIn built_in, llvm::Type* type) const;

  // A condition as the call's result: true is 1 in a scalar and -1 in a vector.
  llvm::Value* Truth(llvm::Value* condition) const;

  // Reports that weft lacks the function, and returns null.
  llvm::Value* Refuse() const;

 private:
  Expansion& expansion_;
  const Row& row_;
  llvm::StringRef symbol_;
};

// Says that the pointer operands of an instruction point to `type`, and returns the instruction.
llvm::Value* PointingTo(llvm::Type* type, llvm::Value* instruction);

// The expander of a row whose instruction takes the call's operands as they are.
inline llvm::Value* Direct(Call& call) { return call.Emit(call.operands()); }

// work_items.cc: the component of a built-in vector that the call's operand names.
llvm::Value* Dimension(Call& call, spv::BuiltIn built_in);

// images.cc: an instruction that reads an image, whose result may be a texel's first component.
llvm::Value* ReadTexel(Call& call, spv::Op opcode, Call::Operands operands);
// The image operand that tells signed texels from unsigned ones, where the version has it.
spv::ImageOperandsMask Extension(const Call& call, llvm::Type* texel, bool is_unsigned);

// memory.cc: OpGroupAsyncCopy and OpGroupWaitEvents.
llvm::Value* CopyInGroup(Call& call, Call::Operands operands);
llvm::Value* WaitForEvents(Call& call, Call::Operands operands);

// conversions.cc: the mode that a name ends with, as in `_rtz`.
std::optional<spv::FPRoundingMode> RoundingIn(llvm::StringRef name);

}  // namespace weft::opencl

#endif  // TARGETS_OPENCL_CALL_H_
