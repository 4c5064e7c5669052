#include "passes/declare_capabilities/entry_points.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallString.h"
#include "passes/declare_capabilities/stages.h"
#include "pipeline/core/target.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/spirv/lines.h"
#include "pipeline/spirv/operands.h"
#include "targets/vulkan/models.h"

namespace weft::passes {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::OperandAt;
using spirv::Section;
using spirv::Word;
using spv::Op;
using Mode = spv::ExecutionMode;
using Model = spv::ExecutionModel;

// What a function uses, by itself or with its callees.
struct Uses {
  llvm::SetVector<Id> variables;
  llvm::SetVector<Id> functions;
  llvm::SmallMapVector<const StageLimit*, const Instruction*, 2> limits;  // with the first use
  const Instruction* derivative = nullptr;
  bool quads = false;
  bool interlock = false;
};

bool IsGlobalVariable(const Instruction& it) {
  return (it.opcode == Op::OpVariable || it.opcode == Op::OpUntypedVariableKHR) &&
         OperandAt<spv::StorageClass>(it, 0) != spv::StorageClass::Function;
}

// A kernel's constant may hold the address of a variable.
bool MayHoldAddress(const Instruction& it) {
  return it.opcode == Op::OpSpecConstantOp || it.opcode == Op::OpSpecConstantComposite;
}

bool TakesDerivatives(const Instruction& instruction) {
  const spirv::Entry* entry = spirv::FindOpcode(instruction.opcode);
  if (!entry) return false;
  return entry->instruction_class == spirv::InstructionClass::kDerivative ||
         (entry->instruction_class == spirv::InstructionClass::kImage &&
          OperationNamed(llvm::SmallString<64>({"spirv.", entry->Name()}))
              .Has(OperationRow::kDerivative));
}

class Completer {
 public:
  explicit Completer(Unit& unit)
      : unit_(unit),
        module_(unit.spirv),
        definitions_(module_),
        variable_limits_(LimitsOfVariables(module_)) {
    Uses* uses = nullptr;
    for (const Instruction& it : module_[Section::kFunctions]) {
      if (it.opcode == Op::OpFunction) uses = &direct_[it.result];
      if (uses && it.opcode != Op::OpLine) Record(it, *uses);
    }
  }

  bool Complete(Instruction& entry_point) {
    const auto model = OperandAt<Model>(entry_point, 0);
    const std::optional<Stage> stage = vulkan::StageOf(model);
    const Id function = OperandAt(entry_point, 1);
    const Uses uses = Reach(function);
    for (const auto& [limit, use] : uses.limits) {
      if (const std::optional<std::string> message = limit->Refuse(stage)) {
        unit_.Error(spirv::Locate(module_, *use), *message);
        return false;
      }
    }
    ListInterface(entry_point, uses);
    if (stage) MarkVolatile(*stage, uses);
    if (uses.interlock) {
      AddUnlessAny(function,
                   {Mode::PixelInterlockOrderedEXT, Mode::PixelInterlockUnorderedEXT,
                    Mode::SampleInterlockOrderedEXT, Mode::SampleInterlockUnorderedEXT,
                    Mode::ShadingRateInterlockOrderedEXT, Mode::ShadingRateInterlockUnorderedEXT});
    }
    const bool has_workgroup =
        model == Model::GLCompute || model == Model::MeshEXT || model == Model::TaskEXT;
    return !has_workgroup || GroupQuads(function, uses);
  }

 private:
  bool LeadsToVariable(const Instruction& it) const {
    return IsGlobalVariable(it) || (is_kernel_ && MayHoldAddress(it));
  }

  void Record(const Instruction& it, Uses& uses) const {
    // Telling ids from literals costs more than seeing that no word could be a variable.
    const auto is_variable = [&](uint32_t word) { return LeadsToVariable(definitions_[word]); };
    if (llvm::any_of(it.operands, is_variable)) {
      const auto add = [&](size_t index) {
        const uint32_t word = it.operands[index];
        if (!is_variable(word) || !uses.variables.insert(word)) return;
        if (const StageLimit* limit = variable_limits_.lookup(word))
          uses.limits.insert({limit, &it});
      };
      for (size_t i = spirv::ForEachId(it, definitions_, add); i < it.operands.size(); ++i) add(i);
    }
    if (it.opcode == Op::OpFunctionCall && definitions_[OperandAt(it, 0)].result != 0) {
      uses.functions.insert(it.operands[0]);
    }
    if (const StageLimit* limit = LimitOf(it, definitions_)) uses.limits.insert({limit, &it});
    if (!uses.derivative && TakesDerivatives(it)) {
      uses.derivative = &it;
      uses.limits.insert({&DerivativeLimit(), &it});
    }
    uses.interlock |= it.opcode == Op::OpBeginInvocationInterlockEXT;
    uses.quads |=
        llvm::is_contained({Op::OpGroupNonUniformQuadBroadcast, Op::OpGroupNonUniformQuadSwap,
                            Op::OpGroupNonUniformQuadAllKHR, Op::OpGroupNonUniformQuadAnyKHR},
                           it.opcode);
  }

  Uses Reach(Id function) {
    Uses all;
    all.functions.insert(definitions_[function].result);
    for (size_t i = 0; i < all.functions.size(); ++i) {
      const Uses& uses = direct_[all.functions[i]];
      all.variables.insert_range(uses.variables);
      all.functions.insert_range(uses.functions);
      for (const auto& limit : uses.limits) all.limits.insert(limit);
      if (!all.derivative) all.derivative = uses.derivative;
      all.quads |= uses.quads;
      all.interlock |= uses.interlock;
    }
    return all;
  }

  // Before SPIR-V 1.4 the interface is the inputs and outputs, and from then on every variable.
  void ListInterface(Instruction& entry_point, const Uses& uses) const {
    const size_t first = 2 + spirv::StringWords(spirv::StringAt(entry_point, 2));
    if (first > entry_point.operands.size()) return;
    llvm::SetVector<uint64_t> listed;
    listed.insert_range(llvm::drop_begin(entry_point.operands, first));
    listed.insert_range(uses.variables);
    for (size_t i = 0; is_kernel_ && i < listed.size(); ++i) {
      const Instruction& holder = definitions_[listed[i]];
      spirv::ForEachId(holder, definitions_, [&](size_t index) {
        if (LeadsToVariable(definitions_[holder.operands[index]]))
          listed.insert(holder.operands[index]);
      });
    }
    entry_point.operands.truncate(first);
    for (const Id variable : listed) {
      if (MayHoldAddress(definitions_[variable])) continue;
      const auto storage = OperandAt<spv::StorageClass>(definitions_[variable], 0);
      if (module_.version >= spirv::Version(1, 4) || storage == spv::StorageClass::Input ||
          storage == spv::StorageClass::Output) {
        entry_point.operands.push_back(variable);
      }
    }
  }

  void MarkVolatile(Stage stage, const Uses& uses) {
    std::vector<Instruction>& annotations = module_[Section::kAnnotations];
    for (size_t i = 0; i < annotations.size(); ++i) {
      const Instruction& it = annotations[i];
      if (it.opcode != Op::OpDecorate || OperandAt(it, 1) != Word(spv::Decoration::BuiltIn) ||
          !vulkan::WhereVolatile(OperandAt<spv::BuiltIn>(it, 2), module_.version).Has(stage) ||
          !llvm::is_contained(uses.variables.getArrayRef(), it.operands[0])) {
        continue;
      }
      Instruction mark = {.opcode = Op::OpDecorate,
                          .operands = {it.operands[0], Word(spv::Decoration::Volatile)}};
      if (!llvm::is_contained(annotations, mark)) annotations.push_back(std::move(mark));
    }
  }

  const Instruction* FindMode(Id function, std::initializer_list<Mode> modes) const {
    for (const Instruction& it : module_[Section::kExecutionModes]) {
      if (OperandAt(it, 0) == function && llvm::is_contained(modes, OperandAt<Mode>(it, 1)))
        return &it;
    }
    return nullptr;
  }

  // Adds the first of some modes that exclude each other.
  void AddUnlessAny(Id function, std::initializer_list<Mode> modes) {
    if (FindMode(function, modes)) return;
    module_[Section::kExecutionModes].push_back(
        {.opcode = Op::OpExecutionMode, .operands = {function, Word(*modes.begin())}});
  }

  // As in Direct3D, a row of threads has its quads in line, and any other workgroup in squares.
  bool GroupQuads(Id function, const Uses& uses) {
    constexpr Mode kLine = Mode::DerivativeGroupLinearKHR, kSquare = Mode::DerivativeGroupQuadsKHR;
    const Instruction* mode = FindMode(function, {Mode::LocalSize, Mode::LocalSizeId});
    if (!mode || (!uses.derivative && !uses.quads) || FindMode(function, {kLine, kSquare}))
      return true;
    std::array<uint64_t, 3> size = {};
    for (size_t i = 0; i < size.size(); ++i) {
      const uint32_t word = OperandAt(*mode, 2 + i);
      size[i] =
          mode->opcode == Op::OpExecutionMode ? word : definitions_.Constant(word).value_or(4);
    }
    const bool in_line = size[0] % 4 == 0 && size[1] == 1 && size[2] == 1;
    const bool in_squares = size[0] % 2 == 0 && size[1] % 2 == 0;
    if (uses.derivative && !in_line && !in_squares) {
      unit_.Error(spirv::Locate(module_, *uses.derivative),
                  "derivatives need numthreads(X, 1, 1) with X a multiple of 4, or even X and Y");
      return false;
    }
    if (uses.derivative || (in_squares && AllowsDerivatives())) {
      AddUnlessAny(function, {in_line ? kLine : kSquare});
    }
    return true;
  }

  // Quad operations see the same quads as derivatives do, where the extension is there to say so.
  bool AllowsDerivatives() const {
    return unit_.AllowsExtension("SPV_KHR_compute_shader_derivatives") ||
           unit_.AllowsExtension("SPV_NV_compute_shader_derivatives");
  }

  Unit& unit_;
  spirv::Module& module_;
  const spirv::Definitions definitions_;
  const bool is_kernel_ = unit_.target().HasPhysicalPointers();
  const llvm::DenseMap<uint64_t, const StageLimit*> variable_limits_;
  llvm::DenseMap<Id, Uses> direct_;  // by function
};

}  // namespace

bool CompleteEntryPoints(Unit& unit) {
  Completer completer(unit);
  return llvm::all_of(unit.spirv[Section::kEntryPoints],
                      [&](Instruction& entry_point) { return completer.Complete(entry_point); });
}

}  // namespace weft::passes
