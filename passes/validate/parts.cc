#include "passes/validate/parts.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "passes/validate/blocks.h"
#include "passes/validate/plain_types.h"

namespace weft::validate {
namespace {

using spv::ExecutionModel;
using spv::Op;

// SPIR-V's limit on those outside functions, which is lower than on those inside.
constexpr size_t kMaxVariables = 65535;
// What all parts have may add up to so many times the module.
constexpr size_t kMaxRepeats = 4;

// The rules that a module may break though none of its parts does.
bool KeepsRulesBetweenParts(const Module& module) {
  // SPIRV-Tools follows those through parameters and variables, from one entry point to another.
  if (Dialect::Of(module).has_variable_pointers) return false;
  llvm::DenseSet<std::pair<ExecutionModel, llvm::StringRef>> names;
  bool has_mesh_nv = false;
  bool has_mesh_ext = false;
  for (const Instruction& entry_point : module[Section::kEntryPoints]) {
    const auto model = OperandAt<ExecutionModel>(entry_point, 0);
    if (entry_point.opcode != Op::OpEntryPoint ||
        !names.insert({model, spirv::StringAt(entry_point, 2)}).second) {
      return false;
    }
    has_mesh_nv |= model == ExecutionModel::TaskNV || model == ExecutionModel::MeshNV;
    has_mesh_ext |= model == ExecutionModel::TaskEXT || model == ExecutionModel::MeshEXT;
  }
  size_t variables = 0;
  for (const auto& section : module.sections) variables += llvm::count_if(section, IsVariable);
  return !(has_mesh_nv && has_mesh_ext) && variables <= kMaxVariables;
}

// Other types must differ from each other, and a composite may give every entry point its size.
// Debug information that ends in text may be a source, which the next instruction continues.
bool BearsOnlyOnItsUsers(const Instruction& global, const Definitions& definitions) {
  if (global.opcode == Op::OpExtInst) {
    return global.operands.size() > 2 && definitions[global.operands.back()].opcode != Op::OpString;
  }
  return llvm::is_contained(
      {Op::OpTypeArray, Op::OpTypeRuntimeArray, Op::OpTypeStruct, Op::OpTypePointer, Op::OpConstant,
       Op::OpConstantNull, Op::OpUndef, Op::OpVariable},
      global.opcode);
}

// Each instruction has an owner: the function or global that it is, is inside, or says something
// of. A part has all instructions of an owner or none.
class Owners {
 public:
  // The owner of what every part has.
  static constexpr Id kAll = 0;

  explicit Owners(const Module& module)
      : module_(module), definitions_(module), of_id_(module.bound), named_(module.bound) {
    OwnGlobals();
    OwnFunctions();
    for (size_t section = 0; section < static_cast<size_t>(Section::kGlobals); ++section) {
      for (const Instruction& it : module.sections[section]) {
        const llvm::SmallVector<Id> named = NamedBy(it);
        of_instruction_[section].push_back(named.empty() || it.result != 0 ? kAll : named.front());
      }
    }
    for (const auto [instructions, owners] : llvm::zip_equal(module.sections, of_instruction_)) {
      for (const auto [it, owner] : llvm::zip_equal(instructions, owners)) {
        named_[owner].append(NamedBy(it));
      }
    }
  }

  llvm::ArrayRef<Id> In(Section section) const {
    return of_instruction_[static_cast<size_t>(section)];
  }

  // The owners that a part with these must have.
  llvm::BitVector Around(llvm::ArrayRef<Id> owners) const {
    llvm::BitVector found(module_.bound);
    std::vector<Id> pending = owners;
    pending.push_back(kAll);
    while (!pending.empty()) {
      const Id owner = pending.back();
      pending.pop_back();
      if (found[owner]) continue;
      found.set(owner);
      llvm::append_range(pending, named_[owner]);
    }
    return found;
  }

  Module Part(const llvm::BitVector& owners) const {
    Module part = {.version = module_.version, .bound = module_.bound};
    for (size_t section = 0; section < spirv::kSectionCount; ++section) {
      for (const auto [index, owner] : llvm::enumerate(of_instruction_[section])) {
        if (owners[owner]) part.sections[section].push_back(module_.sections[section][index]);
      }
    }
    return part;
  }

 private:
  void Own(Section section, const Instruction& instruction, Id owner) {
    of_instruction_[static_cast<size_t>(section)].push_back(owner);
    if (instruction.result != 0) of_id_[instruction.result] = owner;
  }

  void OwnGlobals() {
    for (const Instruction& global : module_[Section::kGlobals]) {
      const bool is_own = BearsOnlyOnItsUsers(global, definitions_);
      Own(Section::kGlobals, global, is_own ? global.result : kAll);
    }
  }

  void OwnFunctions() {
    Id function = kAll;
    bool has_body = false;
    for (const Instruction& it : module_[Section::kFunctions]) {
      if (it.opcode == Op::OpFunction) function = it.result;
      has_body |= it.opcode == Op::OpLabel;
      // One without a body must come before all that have one.
      if (it.opcode == Op::OpFunctionEnd && !std::exchange(has_body, false)) {
        named_[kAll].push_back(function);
      }
      Own(Section::kFunctions, it, function);
    }
  }

  // The owners of the ids in an instruction.
  llvm::SmallVector<Id> NamedBy(const Instruction& it) const {
    llvm::SmallVector<Id> owners;
    const auto add = [&](Id id) { owners.push_back(of_id_[definitions_[id].result]); };
    ForEachId(it, definitions_, [&](size_t index) { add(it.operands[index]); });
    if (it.type != 0) add(it.type);
    return owners;
  }

  const Module& module_;
  const Definitions definitions_;
  std::vector<Id> of_id_;
  std::array<std::vector<Id>, spirv::kSectionCount> of_instruction_;
  std::vector<llvm::SmallVector<Id, 0>> named_;  // by an owner's instructions
};

size_t SizeOf(const Module& module) {
  size_t size = 0;
  for (const auto& section : module.sections) size += section.size();
  return size;
}

}  // namespace

bool AllParts(const Module& digest, llvm::function_ref<bool(const Module&)> is_valid,
              size_t entry_points_in_part) {
  if (digest[Section::kEntryPoints].size() <= entry_points_in_part ||
      !KeepsRulesBetweenParts(digest)) {
    return is_valid(digest);
  }
  const Owners owners(digest);
  llvm::ArrayRef<Id> rest = owners.In(Section::kEntryPoints);
  const size_t shared = 1 + SizeOf(owners.Part(owners.Around({})));
  const size_t most_parts = 1 + kMaxRepeats * SizeOf(digest) / shared;
  const size_t step = std::max(entry_points_in_part, llvm::divideCeil(rest.size(), most_parts));

  llvm::BitVector unseen(digest.bound, true);
  for (; rest.size() > step; rest = rest.drop_front(step)) {
    const llvm::BitVector part = owners.Around(rest.take_front(step));
    if (!is_valid(owners.Part(part))) return false;
    unseen.reset(part);
  }
  // The last part also has what no entry point reaches.
  std::vector<Id> last = rest;
  llvm::append_range(last, unseen.set_bits());
  return is_valid(owners.Part(owners.Around(last)));
}

}  // namespace weft::validate
