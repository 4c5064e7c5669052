#include "passes/declare_capabilities/memory_model.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/spirv/operands.h"

namespace weft::passes {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::OperandAt;
using spirv::OperandKind;
using spirv::Section;
using spirv::Word;
using spv::Op;
using spv::StorageClass;

// How memory is shared. A type has the marks of its members, and a pointer or an image those of
// its variable.
enum Marks : uint8_t {
  kCoherent = 1,
  kVolatile = 2,
  kBufferBlock = 4,
  kReadOnly = 8,
  kAliased = 16
};

// The bits of an access's mask, which is its operand at `index`.
struct Access {
  Op opcode;
  size_t index;
  OperandKind kind;
  uint32_t scoped, non_private, is_volatile;
};

constexpr Access PointerAccess(Op opcode, size_t index, spv::MemoryAccessMask scoped) {
  using enum spv::MemoryAccessMask;
  return {opcode,        index, OperandKind::kMemoryAccess, Word(scoped), Word(NonPrivatePointer),
          Word(Volatile)};
}

constexpr Access TexelAccess(Op opcode, size_t index, spv::ImageOperandsMask scoped) {
  using enum spv::ImageOperandsMask;
  return {opcode,
          index,
          OperandKind::kImageOperands,
          Word(scoped),
          Word(NonPrivateTexel),
          Word(VolatileTexel)};
}

constexpr Access kAccesses[] = {
    PointerAccess(Op::OpLoad, 1, spv::MemoryAccessMask::MakePointerVisible),
    PointerAccess(Op::OpStore, 2, spv::MemoryAccessMask::MakePointerAvailable),
    TexelAccess(Op::OpImageRead, 2, spv::ImageOperandsMask::MakeTexelVisible),
    TexelAccess(Op::OpImageSparseRead, 2, spv::ImageOperandsMask::MakeTexelVisible),
    TexelAccess(Op::OpImageWrite, 3, spv::ImageOperandsMask::MakeTexelAvailable),
};

class Upgrader {
 public:
  explicit Upgrader(spirv::Module& module)
      : module_(module), definitions_(module), marks_(module.bound) {}

  void Run() {
    std::erase_if(module_[Section::kAnnotations],
                  [&](const Instruction& it) { return Absorb(it); });
    for (const Instruction& global : module_[Section::kGlobals]) Propagate(global);
    has_patches_ = llvm::any_of(module_[Section::kEntryPoints], [](const Instruction& it) {
      return OperandAt(it, 0) == Word(spv::ExecutionModel::TessellationControl);
    });
    for (const Instruction& it : module_[Section::kFunctions]) {
      if (it.opcode != Op::OpControlBarrier && it.opcode != Op::OpMemoryBarrier) continue;
      ordered_ |= definitions_.Constant(it.operands.back()).value_or(0);
    }
    for (Instruction& instruction : module_[Section::kFunctions]) {
      Propagate(instruction);
      UpgradeScopes(instruction);
      for (const Access& access : kAccesses) {
        if (access.opcode == instruction.opcode) UpgradeAccess(instruction, access);
      }
    }
    llvm::append_range(module_[Section::kGlobals], added_);
  }

 private:
  uint8_t MarksOf(Id id) const { return id < marks_.size() ? marks_[id] : 0; }
  void Mark(Id id, uint8_t marks) {
    if (id < marks_.size()) marks_[id] |= marks;
  }

  bool Absorb(const Instruction& it) {
    if (it.opcode != Op::OpDecorate && it.opcode != Op::OpMemberDecorate) return false;
    const auto decoration = OperandAt<spv::Decoration>(it, it.opcode == Op::OpDecorate ? 1 : 2);
    if (decoration == spv::Decoration::BufferBlock) Mark(OperandAt(it, 0), kBufferBlock);
    if (decoration == spv::Decoration::NonWritable) Mark(OperandAt(it, 0), kReadOnly);
    if (decoration == spv::Decoration::Aliased) Mark(OperandAt(it, 0), kAliased);
    const uint8_t marks = decoration == spv::Decoration::Coherent   ? kCoherent
                          : decoration == spv::Decoration::Volatile ? kVolatile
                                                                    : 0;
    Mark(OperandAt(it, 0), marks);
    any_coherent_ |= marks & kCoherent;
    return marks != 0;
  }

  void Propagate(const Instruction& it) {
    switch (it.opcode) {
      case Op::OpTypeStruct:
        for (const Id member : it.operands) Mark(it.result, MarksOf(member));
        break;
      case Op::OpTypePointer:
        Mark(it.result, MarksOf(OperandAt(it, 1)));
        break;
      case Op::OpVariable:
        Mark(it.result, MarksOf(it.type));
        break;
      case Op::OpFunctionParameter:  // any caller may pass a coherent resource
        Mark(it.result, any_coherent_);
        break;
      case Op::OpTypeArray:
      case Op::OpTypeRuntimeArray:
      case Op::OpAccessChain:
      case Op::OpInBoundsAccessChain:
      case Op::OpCopyObject:
      case Op::OpLoad:
        Mark(it.result, MarksOf(OperandAt(it, 0)));
        break;
      default:
        break;
    }
  }

  void UpgradeScopes(Instruction& it) {
    if (it.opcode == Op::OpReadClockKHR) return;
    spirv::ForEachOperand(it, definitions_, [&](OperandKind kind, size_t index) {
      uint32_t& id = it.operands[index];
      const auto value = static_cast<uint32_t>(definitions_.Constant(id).value_or(0));
      if (kind == OperandKind::kIdScope && value == Word(spv::Scope::Device)) {
        id = Constant(Word(spv::Scope::QueueFamily));
      } else if (kind == OperandKind::kIdMemorySemantics && has_patches_ &&
                 it.opcode == Op::OpControlBarrier) {
        // A hull shader's barrier no longer orders its outputs by itself.
        using enum spv::MemorySemanticsMask;
        id = Constant(value | Word(OutputMemory | AcquireRelease | MakeAvailable | MakeVisible));
        it.operands[1] = Constant(Word(spv::Scope::Workgroup));
      }
    });
  }

  void UpgradeAccess(Instruction& it, const Access& access) {
    if (it.operands.size() < access.index) return;
    uint8_t marks = MarksOf(it.operands[0]);
    spv::Scope scope = spv::Scope::QueueFamily;
    // A barrier orders only accesses that are not private, and HLSL's orders those to any UAV.
    bool is_ordered = (ordered_ & Word(spv::MemorySemanticsMask::ImageMemory)) != 0;
    if (access.kind == OperandKind::kMemoryAccess) {
      is_ordered = (ordered_ & Word(spv::MemorySemanticsMask::UniformMemory)) != 0 &&
                   (marks & (kReadOnly | kAliased)) != kReadOnly;
      switch (OperandAt<StorageClass>(definitions_.TypeOf(it.operands[0]), 0)) {
        case StorageClass::Workgroup:
          marks |= kCoherent;
          scope = spv::Scope::Workgroup;
          break;
        case StorageClass::Uniform:
          is_ordered &= (marks & kBufferBlock) != 0;
          break;
        case StorageClass::StorageBuffer:
        case StorageClass::PhysicalStorageBuffer:
          break;
        case StorageClass::UniformConstant:  // the marks are for its texels
          return;
        default:
          marks &= kVolatile;
          is_ordered = false;
      }
    }
    if (!is_ordered && (marks & (kCoherent | kVolatile)) == 0) return;

    if (it.operands.size() == access.index) it.operands.push_back(0);
    const uint32_t mask = it.operands[access.index];
    if (is_ordered) it.operands[access.index] |= access.non_private;
    if (marks & kVolatile) it.operands[access.index] |= access.is_volatile;
    if (!(marks & kCoherent) || (mask & access.scoped)) return;
    it.operands[access.index] |= access.scoped | access.non_private;
    // No later bit that such an access may have takes a parameter.
    it.operands.push_back(Constant(Word(scope)));
  }

  Id Constant(uint32_t value) {
    if (uint_ == 0) uint_ = FindOrAdd({.opcode = Op::OpTypeInt, .operands = {32, 0}});
    Id& id = constants_[value];
    if (id == 0) id = FindOrAdd({.opcode = Op::OpConstant, .type = uint_, .operands = {value}});
    return id;
  }

  Id FindOrAdd(Instruction wanted) {
    for (const Instruction& it : module_[Section::kGlobals]) {
      wanted.result = it.result;
      if (it == wanted) return it.result;
    }
    wanted.result = module_.NewId();
    added_.push_back(wanted);
    return wanted.result;
  }

  spirv::Module& module_;
  const spirv::Definitions definitions_;
  std::vector<uint8_t> marks_;
  uint8_t any_coherent_ = 0;
  uint64_t ordered_ = 0;  // the semantics of all barriers
  bool has_patches_ = false;
  Id uint_ = 0;
  std::map<uint32_t, Id> constants_;
  std::vector<Instruction> added_;  // apart, so that the definitions stay in place
};

}  // namespace

void UpgradeMemoryModel(spirv::Module& module) { Upgrader(module).Run(); }

}  // namespace weft::passes
