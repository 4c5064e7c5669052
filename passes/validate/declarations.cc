#include "passes/validate/declarations.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/spirv/binary.h"
#include "spirv/unified1/NonSemanticShaderDebugInfo100.h"

namespace weft::validate {
namespace {

using spirv::Word;
using spv::Decoration;
using spv::Op;

// Of a hollow struct's members, which no rule can object to.
constexpr uint32_t kHollowStride = 16;

bool IsName(const Instruction& it) {
  return it.opcode == Op::OpName || it.opcode == Op::OpMemberName;
}

// Whether a name is right, and on something whose users the validator does not go through.
bool IsIdleName(const Instruction& name, const Definitions& definitions) {
  const size_t start = name.opcode == Op::OpName ? 1 : 2;
  if (!IsName(name) ||
      start + spirv::StringWords(spirv::StringAt(name, start)) != name.operands.size()) {
    return false;
  }
  const Instruction& named = definitions[name.operands[0]];
  if (name.opcode == Op::OpMemberName) {
    return named.opcode == Op::OpTypeStruct && name.operands[1] < named.operands.size();
  }
  return llvm::is_contained({Op::OpTypeStruct, Op::OpTypeImage, Op::OpTypeSampler,
                             Op::OpTypeSampledImage, Op::OpVariable},
                            named.opcode);
}

// Extensions add others, such as entry points, that bear on what is left out.
bool IsDeclarationOrLine(const Instruction& global) {
  return global.result != 0 ||
         llvm::is_contained({Op::OpTypeForwardPointer, Op::OpLine, Op::OpNoLine}, global.opcode);
}

bool IsNonSemantic(const Instruction& it, const Definitions& definitions) {
  return (it.opcode == Op::OpExtInst || it.opcode == Op::OpExtInstWithForwardRefsKHR) &&
         spirv::StringAt(definitions[OperandAt(it, 0)], 0).starts_with("NonSemantic.");
}

// SPIRV-Tools adds a continuation's text to whatever stands before it.
bool ContinuesOnlySources(llvm::ArrayRef<Instruction> globals, const Definitions& definitions) {
  bool follows_source = false;
  for (const Instruction& it : globals) {
    const uint32_t number = IsNonSemantic(it, definitions) ? OperandAt(it, 1) : 0;
    if (number != NonSemanticShaderDebugInfo100DebugSourceContinued) {
      follows_source = number == NonSemanticShaderDebugInfo100DebugSource;
    } else if (!follows_source) {
      return false;
    }
  }
  return true;
}

bool IsAboutType(const Instruction& annotation) {
  if (spirv::IsReflection(annotation)) return false;
  if (annotation.opcode != Op::OpDecorate) return true;
  using enum Decoration;
  return !llvm::is_contained(
      {DescriptorSet, Binding, Location, Block, BufferBlock, Coherent, Aliased, RelaxedPrecision},
      OperandAt<Decoration>(annotation, 1));
}

// Whether the ids that an instruction outside functions names are all known.
bool SingleOutNamed(const Instruction& it, bool is_annotation, const Module& module,
                    const Definitions& definitions, Marks& marks) {
  bool are_defined = true;
  const size_t explained = ForEachId(it, definitions, [&](size_t index) {
    const Instruction& named = definitions[it.operands[index]];
    are_defined &= named.result != 0;
    if (is_annotation || IsAmong(named, module[Section::kFunctions])) marks.SingleOut(named.result);
    // The validator follows a decorated constant into those that are made from it.
    if (it.type != 0 && named.type != 0 && marks.IsSingledOut(named.result))
      marks.SingleOut(it.result);
  });
  return are_defined && explained == it.operands.size() && !(is_annotation && explained == 0);
}

bool GivesSpecializationId(const Instruction& annotation, const Definitions& definitions) {
  return annotation.opcode == Op::OpDecorate &&
         OperandAt<Decoration>(annotation, 1) == Decoration::SpecId &&
         llvm::is_contained({Op::OpSpecConstant, Op::OpSpecConstantTrue, Op::OpSpecConstantFalse},
                            definitions[OperandAt(annotation, 0)].opcode);
}

}  // namespace

bool Survey(const Module& module, const Definitions& definitions, Marks& marks) {
  // OpModuleProcessed comes after them.
  if (!std::ranges::is_partitioned(module[Section::kNames], IsName)) return false;
  if (!ContinuesOnlySources(module[Section::kGlobals], definitions)) return false;
  for (const auto [number, instructions] : llvm::enumerate(module.sections)) {
    const auto section = static_cast<Section>(number);
    for (const Instruction& it : instructions) {
      if (it.result != 0 && &definitions[it.result] != &it) return false;
      // No instruction that has a meaning may use its result.
      if (IsNonSemantic(it, definitions)) marks.SingleOut(it.result);
      if (section == Section::kFunctions) continue;
      // Leaving something out must not mend the order.
      if (spirv::FirstSection(it.opcode) != section) return false;
      if (section == Section::kGlobals && !IsDeclarationOrLine(it)) return false;
      if (section == Section::kNames && IsIdleName(it, definitions)) continue;
      const bool is_annotation = section == Section::kAnnotations;
      if (is_annotation && (marks.Read(it) || GivesSpecializationId(it, definitions))) continue;
      if (!SingleOutNamed(it, is_annotation, module, definitions, marks)) return false;
    }
  }
  return true;
}

Declarations::Declarations(const Module& module, const Definitions& definitions, const Marks& marks,
                           const PlainTypes& types, Module& digest)
    : module_(module),
      definitions_(definitions),
      marks_(marks),
      types_(types),
      digest_(digest),
      needs_(module.bound) {}

void Declarations::Raise(Id id, Need need) {
  if (id < needs_.size()) needs_[id] = std::max(needs_[id], need);
}

void Declarations::Serve(const Instruction& kept) {
  if (StartsFromProvedTable(kept)) {
    Raise(kept.type, Need::kNamed);
    Raise(kept.operands[1], Need::kBlank);
    Raise(definitions_[kept.operands[1]].type, Need::kNamed);
  } else {
    Serve(kept, LooksIntoStructs(kept) ? Need::kWhole : Need::kNamed);
  }
  if (kept.opcode != Op::OpVariable) return;
  const auto storage = OperandAt<spv::StorageClass>(kept, 0);
  if (!llvm::is_contained(storage_seen_, storage)) storage_seen_.push_back(storage);
}

void Declarations::Serve(const Instruction& kept, Need need) {
  Raise(kept.type, need);
  ForEachId(kept, definitions_, [&](size_t index) {
    const Instruction& named = definitions_[kept.operands[index]];
    Raise(named.result, need);
    Raise(named.type, need);
  });
}

// Elsewhere a null may be allowed where another constant is not.
bool Declarations::StartsFromProvedTable(const Instruction& variable) const {
  if (variable.opcode != Op::OpVariable || variable.operands.size() != 2) return false;
  const auto storage = OperandAt<spv::StorageClass>(variable, 0);
  const Instruction& table = definitions_[variable.operands[1]];
  return (storage == spv::StorageClass::Private || storage == spv::StorageClass::Function) &&
         table.opcode == Op::OpConstantComposite && types_.HasProved(table);
}

// The others compare their types by id, or ask only what scalars are inside.
bool Declarations::LooksIntoStructs(const Instruction& instruction) const {
  switch (instruction.opcode) {
    case Op::OpEntryPoint:
    case Op::OpName:
    case Op::OpTypeFunction:
    case Op::OpConstantNull:
    case Op::OpUndef:
    case Op::OpVariable:
    case Op::OpFunction:
    case Op::OpFunctionParameter:
    case Op::OpFunctionCall:
    case Op::OpReturnValue:
    case Op::OpCopyObject:
    case Op::OpSelect:
    case Op::OpBitcast:
    case Op::OpConvertUToPtr:
    case Op::OpConvertPtrToU:
    case Op::OpBufferPointerEXT:
    case Op::OpTraceRayKHR:
    case Op::OpExecuteCallableKHR:
    case Op::OpEmitMeshTasksEXT:
      return false;
    case Op::OpLoad:
    case Op::OpStore:
      // With an untyped pointer, it is the access that has a layout.
      return definitions_.TypeOf(OperandAt(instruction, 0)).opcode != Op::OpTypePointer;
    case Op::OpDecorate:
    case Op::OpDecorateId:
    case Op::OpDecorateString:
      return IsAboutType(instruction);
    default:
      return !IsNonSemantic(instruction, definitions_);
  }
}

Id Declarations::Undefined(Id type) {
  Id& id = undefined_by_type_[type];
  if (id == 0) {
    id = digest_.NewId();
    undefined_.push_back({.opcode = Op::OpUndef, .type = type, .result = id});
    Raise(type, Need::kNamed);
  }
  return id;
}

void Declarations::Finish() {
  for (size_t section = 0; section < static_cast<size_t>(Section::kNames); ++section) {
    digest_.sections[section] = module_.sections[section];
  }
  for (const Instruction& name : module_[Section::kNames]) {
    if (!IsIdleName(name, definitions_)) digest_[Section::kNames].push_back(name);
  }
  llvm::SmallVector<const Instruction*, 0> of_layout;
  for (const Instruction& annotation : module_[Section::kAnnotations]) {
    const Instruction& target = definitions_[OperandAt(annotation, 0)];
    if (needs_[target.result] == Need::kLeftOut) continue;
    if (types_.HasProved(target) &&
        (annotation.opcode == Op::OpMemberDecorate || target.opcode != Op::OpTypeStruct)) {
      of_layout.push_back(&annotation);
    } else {
      digest_[Section::kAnnotations].push_back(annotation);
    }
  }
  FindNeeds();
  for (const Instruction* annotation : of_layout) {
    const Need least = annotation->opcode == Op::OpMemberDecorate ? Need::kWhole : Need::kNamed;
    if (needs_[annotation->operands[0]] >= least) {
      digest_[Section::kAnnotations].push_back(*annotation);
    }
  }
  AddGlobals();
}

void Declarations::FindNeeds() {
  for (size_t section = 0; section < static_cast<size_t>(Section::kGlobals); ++section) {
    for (const Instruction& kept : digest_.sections[section]) Serve(kept);
  }
  for (const Instruction& global : module_[Section::kGlobals]) {
    if (!types_.HasProved(global)) Serve(global);
  }
  // What is proved names only what comes before it.
  for (const Instruction& global : llvm::reverse(module_[Section::kGlobals])) {
    if (!types_.HasProved(global)) continue;
    const PlainType& type = types_[global.result];
    if (type.Is(Op::OpTypePointer) &&
        (type.is_value || !llvm::is_contained(storage_seen_, type.storage))) {
      Raise(global.result, Need::kNamed);
    }
    const Need need = needs_[global.result];
    if (need <= Need::kBlank || (need == Need::kNamed && type.Is(Op::OpTypeStruct))) continue;
    // A constant lists the members, and a stride depends on their sizes.
    const bool needs_members =
        global.opcode == Op::OpConstantComposite || marks_[global.result] == Marks::kArrayStride;
    Serve(global, needs_members ? Need::kWhole : need);
  }
}

void Declarations::AddGlobals() {
  std::vector<Instruction>& globals = digest_[Section::kGlobals];
  globals.reserve(module_[Section::kGlobals].size() + undefined_.size());
  for (const Instruction& global : module_[Section::kGlobals]) {
    const Need need = types_.HasProved(global) ? needs_[global.result] : Need::kWhole;
    if (need == Need::kNamed && global.opcode == Op::OpTypeStruct) {
      AddHollow(global);
    } else if (need == Need::kBlank) {
      globals.push_back(
          {.opcode = Op::OpConstantNull, .type = global.type, .result = global.result});
    } else if (need != Need::kNone) {
      globals.push_back(global);
    }
  }
  llvm::append_range(globals, undefined_);
}

// It has offsets, and ends in a runtime array, if the whole struct does.
void Declarations::AddHollow(const Instruction& type) {
  const PlainType& plain = types_[type.result];
  std::vector<Instruction>& annotations = digest_[Section::kAnnotations];
  Instruction hollow = {.opcode = Op::OpTypeStruct, .result = type.result};
  for (const auto [bit, leaf] : llvm::enumerate(types_.Leaves())) {
    if ((plain.leaves >> bit & 1) == 0) continue;
    const uint32_t index = hollow.operands.size();
    hollow.operands.push_back(leaf);
    if (plain.is_bare) continue;
    annotations.push_back(
        {.opcode = Op::OpMemberDecorate,
         .operands = {type.result, index, Word(Decoration::Offset), index * kHollowStride}});
  }
  if (!plain.is_value) {
    const Id array = digest_.NewId();
    const Id element = std::exchange(hollow.operands.back(), array);
    digest_[Section::kGlobals].push_back({Op::OpTypeRuntimeArray, 0, array, {element}});
    annotations.push_back({.opcode = Op::OpDecorate,
                           .operands = {array, Word(Decoration::ArrayStride), kHollowStride}});
  }
  digest_[Section::kGlobals].push_back(std::move(hollow));
}

}  // namespace weft::validate
