#include "passes/select_instructions/entry_points.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "passes/select_instructions/annotations.h"
#include "passes/select_instructions/kernels.h"
#include "pipeline/core/target.h"
#include "pipeline/core/triple.h"
#include "pipeline/ir/attributes.h"

namespace weft::selection {
namespace {

using spv::StorageClass;

bool HasAttribute(const llvm::Function& function, Attr id) {
  const std::optional<Declaration> declaration = Declaration::Of(function);
  return declaration && declaration->attributes().Has(id);
}

bool ModeTakesIds(uint32_t mode) {
  const spirv::Entry* entry = spirv::FindEnumerant(spirv::OperandKind::kExecutionMode, mode);
  return entry != nullptr && !entry->Operands().empty() &&
         spirv::CategoryOf(entry->Operands()[0].kind) == spirv::Category::kId;
}

void AddMode(ModuleBuilder& builder, Globals& globals, Id function, Attribute mode) {
  const auto number = static_cast<uint32_t>(mode.Int(0).value_or(0));
  const bool takes_ids = ModeTakesIds(number);
  spirv::Instruction instruction = {
      .opcode = takes_ids ? Op::OpExecutionModeId : Op::OpExecutionMode,
      .operands = {function, number}};
  for (unsigned i = 1; i < mode.size(); ++i) {
    const std::optional<int64_t> literal = mode.Int(i);
    llvm::Constant* constant = IdOperand(mode, i);
    if (takes_ids && constant != nullptr) {
      instruction.operands.push_back(globals.Operand(constant));
    } else if (literal) {
      instruction.operands.push_back(static_cast<uint32_t>(*literal));
    } else {
      builder.Fail("an operand of this execution mode must be an integer constant");
    }
  }
  auto& modes = builder.module()[Section::kExecutionModes];
  if (!llvm::is_contained(modes, instruction)) modes.push_back(std::move(instruction));
}

// OpenCL C's attributes, as Clang records them.
void AddKernelModes(ModuleBuilder& builder, const llvm::Function& function, Id id) {
  constexpr std::pair<llvm::StringLiteral, spv::ExecutionMode> kSizes[] = {
      {"reqd_work_group_size", spv::ExecutionMode::LocalSize},
      {"work_group_size_hint", spv::ExecutionMode::LocalSizeHint}};
  for (const auto& [name, mode] : kSizes) {
    const llvm::MDNode* sizes = function.getMetadata(name);
    if (sizes == nullptr) continue;
    Words operands = {id, Word(mode), 1, 1, 1};
    for (unsigned i = 0; i < std::min(sizes->getNumOperands(), 3U); ++i) {
      if (auto* size =
              llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(sizes->getOperand(i))) {
        operands[2 + i] = size->getLimitedValue(UINT32_MAX);
      }
    }
    builder.Add(Section::kExecutionModes, Op::OpExecutionMode, operands);
  }
  if (const std::optional<uint32_t> hint = VectorTypeHint(function)) {
    builder.Add(Section::kExecutionModes, Op::OpExecutionMode,
                {id, Word(spv::ExecutionMode::VecTypeHint), *hint});
  }
  if (const llvm::MDNode* size = function.getMetadata("intel_reqd_sub_group_size")) {
    const auto* lanes =
        size->getNumOperands() == 1
            ? llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(size->getOperand(0))
            : nullptr;
    if (lanes == nullptr) {
      builder.Fail("!intel_reqd_sub_group_size must hold one integer");
      return;
    }
    builder.Add(Section::kExecutionModes, Op::OpExecutionMode,
                {id, Word(spv::ExecutionMode::SubgroupSize),
                 static_cast<uint32_t>(lanes->getLimitedValue(UINT32_MAX))});
  }
}

// Clang spells what may be fused as `llvm.fmuladd`, or with the flag `contract`.
bool HasProductToKeepApart(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
    return instruction.getOpcode() == llvm::Instruction::FMul &&
           (!instruction.hasAllowContract() || instruction.hasMetadata("weft.precise"));
  });
}

// Before SPIR-V 1.4 an interface lists only inputs and outputs.
void ListKeptVariables(ModuleBuilder& builder, Globals& globals, Attributes attributes,
                       Words& operands) {
  for (const Attribute kept : attributes.All(Attr::kInterface)) {
    auto* global = llvm::dyn_cast_or_null<llvm::GlobalVariable>(kept.Constant());
    if (global == nullptr) continue;
    const Id variable = globals.Variable(global);
    const Type* type = builder.TypeOf(variable);
    if (type->Is(Op::OpTypePointer) &&
        (builder.HasVersion(1, 4) || type->storage == StorageClass::Input ||
         type->storage == StorageClass::Output)) {
      operands.push_back(variable);
    }
  }
}

}  // namespace

bool IsEntryPoint(const llvm::Function& function) {
  return !function.isDeclaration() &&
         (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL ||
          HasAttribute(function, Attr::kEntryPoint));
}

bool MayImport(const Unit& unit) {
  return unit.target().links || StageOf(unit.triple) == Stage::kLibrary ||
         llvm::none_of(*unit.ir, IsEntryPoint);
}

std::vector<llvm::Function*> FindRoots(const ModuleBuilder& builder) {
  llvm::Module& module = *builder.unit().ir;
  // Vulkan cannot link, so beside an entry point only HLSL's `export` asks for it.
  const bool links = builder.unit().target().links || llvm::none_of(module, IsEntryPoint);
  std::vector<llvm::Function*> roots;
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    if (IsEntryPoint(function) || HasAttribute(function, Attr::kExport) ||
        function.hasFnAttribute("hlsl.export") || (links && !function.isDiscardableIfUnused())) {
      roots.push_back(&function);
    }
  }
  return roots;
}

void DeclareEntryPoint(ModuleBuilder& builder, Globals& globals, llvm::Function& function, Id id) {
  Words operands = {Word(spv::ExecutionModel::Kernel), id};
  if (!HasAttribute(function, Attr::kEntryPoint)) {
    spirv::AppendString(operands, function.getName());
    builder.Add(Section::kEntryPoints, Op::OpEntryPoint, operands);
    return AddKernelModes(builder, function, id);
  }
  const Attributes attributes = Declaration::Of(function)->attributes();
  const Attribute entry = *attributes.Find(Attr::kEntryPoint);
  operands[0] = static_cast<uint32_t>(entry.Int(0).value_or(0));
  spirv::AppendString(operands, entry.String(1).value_or(function.getName()));
  ListKeptVariables(builder, globals, attributes, operands);
  builder.Add(Section::kEntryPoints, Op::OpEntryPoint, operands);
  for (const Attribute attribute : attributes.All()) {
    if (attribute.Is(Attr::kExecutionMode)) AddMode(builder, globals, id, attribute);
  }
}

void DeclareModuleModes(ModuleBuilder& builder, Globals& globals, const EntryPointIds& ids) {
  const llvm::Module& module = *builder.unit().ir;
  llvm::LLVMContext& context = module.getContext();
  if (builder.kernel() && llvm::any_of(module, HasProductToKeepApart)) {
    for (const Id id : llvm::make_second_range(ids)) {
      builder.Add(Section::kExecutionModes, Op::OpExecutionMode,
                  {id, Word(spv::ExecutionMode::ContractionOff)});
    }
  }
  const llvm::NamedMDNode* modes = module.getNamedMetadata("spirv.ExecutionMode");
  if (modes == nullptr) return;
  for (const llvm::MDNode* mode : modes->operands()) {
    const auto arguments =
        mode->getNumOperands() > 1 ? ForeignArguments(mode->operands().drop_front()) : std::nullopt;
    const Id id =
        arguments
            ? ids.lookup(llvm::mdconst::dyn_extract_or_null<llvm::Function>(mode->getOperand(0)))
            : 0;
    if (id == 0) {
      builder.Fail(
          "each part of !spirv.ExecutionMode must be an entry point, a mode and its literals");
      return;
    }
    AddMode(builder, globals, id, Attribute::Get(context, Attr::kExecutionMode, *arguments));
  }
}

}  // namespace weft::selection
