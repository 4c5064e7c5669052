// Sampling, reading, writing and measuring images. The operands that are present pick the
// instruction and its image operands:
//
//   hlsl.sample_level(t, s, uv, depth, _, _, lod, _, _, offset, _, _)
//   spirv.OpImageSampleDrefExplicitLod(t, s, uv, depth, Lod | ConstOffset, lod, offset)

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/Constants.h"
#include "pipeline/ir/operands.h"
#include "pipeline/ir/operation_table.h"
#include "spirv/unified1/spirv.hpp11"
#include "targets/expansion.h"
#include "targets/vulkan/tables.h"

namespace weft::vulkan {
namespace {

using llvm::Value;
using Mask = spv::ImageOperandsMask;
using Values = llvm::SmallVector<Value*, 12>;

bool IsPresent(const Value* operand) { return !operand->getType()->isIntegerTy(1); }

// `offset` is the bit that describes the offset.
Value* Access(Expansion& e, const Values& given, llvm::StringRef name, Mask offset) {
  // In the order of their bits, which is the order that SPIR-V wants.
  const std::pair<ImageOperand, Mask> optional[] = {
      {kImageBias, Mask::Bias},      {kImageLevel, Mask::Lod}, {kImageGradientX, Mask::Grad},
      {kImageGradientY, Mask::Grad}, {kImageOffset, offset},   {kImageSample, Mask::Sample},
      {kImageClamp, Mask::MinLod},
  };
  Values operands;
  for (unsigned i = kImageHandle; i <= kImageComponent; ++i) {
    if (IsPresent(given[i])) operands.push_back(given[i]);
  }
  const size_t required = operands.size();
  Mask mask = Mask::MaskNone;
  for (const auto& [operand, bit] : optional) {
    if (!IsPresent(given[operand])) continue;
    operands.push_back(given[operand]);
    mask = mask | bit;
  }
  if (mask != Mask::MaskNone) operands.insert(operands.begin() + required, e.Word(mask));
  const llvm::SmallString<48> instruction = {"OpImage", e.result()->isStructTy() ? "Sparse" : "",
                                             name};
  return e.Emit(instruction.str(), e.result(), operands);
}

// An offset of zero needs no operand.
Values OperandsOf(Expansion& e) {
  Values operands = e.operands();
  const auto* offset = llvm::dyn_cast<llvm::Constant>(operands[kImageOffset]);
  if (offset != nullptr && offset->isNullValue()) operands[kImageOffset] = e.ir().getFalse();
  return operands;
}

Value* Sample(Expansion& e) {
  const llvm::SmallString<32> name = {"Sample", IsPresent(e[kImageCompare]) ? "Dref" : "",
                                      e.instruction()};
  return Access(e, OperandsOf(e), name, Mask::ConstOffset);
}

// `finish-intrinsics` looks at the offsets again, once it is known which are constants.
Value* Gather(Expansion& e) {
  return Access(e, OperandsOf(e), IsPresent(e[kImageCompare]) ? "DrefGather" : "Gather",
                e[kImageOffset]->getType()->isArrayTy() ? Mask::ConstOffsets : Mask::Offset);
}

// Only a constant can be an offset, but any other can be added to the coordinate.
Value* Load(Expansion& e) {
  Values operands = OperandsOf(e);
  Value*& coordinate = operands[kImageCoordinate];
  Value*& offset = operands[kImageOffset];
  if (!llvm::isa<llvm::ConstantInt, llvm::ConstantDataVector>(offset)) {
    llvm::Type* type = coordinate->getType();
    if (!type->isIntOrIntVectorTy() ||
        type->getScalarType() != offset->getType()->getScalarType() ||
        ComponentCount(type) < ComponentCount(offset->getType())) {
      return nullptr;
    }
    if (type != offset->getType()) {  // the layer has no offset
      Value* padded = llvm::Constant::getNullValue(type);
      for (unsigned i = 0; i < ComponentCount(offset->getType()); ++i) {
        Value* part =
            offset->getType()->isVectorTy() ? e.ir().CreateExtractElement(offset, i) : offset;
        padded = e.ir().CreateInsertElement(padded, part, i);
      }
      offset = padded;
    }
    coordinate = e.ir().CreateAdd(coordinate, offset);
    offset = e.ir().getFalse();
  }
  return Access(e, operands, e.instruction(), Mask::ConstOffset);
}

// A fourth operand is the sample.
Value* Write(Expansion& e) {
  Values operands = e.operands();
  if (operands.size() == 4) operands.insert(operands.begin() + 3, e.Word(Mask::Sample));
  return e.Emit(operands);
}

Value* TexelPointer(Expansion& e) { return e.Emit({e[0], e[1], e.Word(0)}); }

constexpr TargetRow kRows[] = {
    {IrOp::kSample, Adapt("ImplicitLod", Sample, Effect::kConvergent)},
    {IrOp::kSampleLevel, Adapt("ExplicitLod", Sample, Effect::kLooksUp)},
    {IrOp::kGather, Expand(Gather, Effect::kLooksUp)},
    {IrOp::kFetch, Adapt("Fetch", Load, Effect::kLooksUp)},
    {IrOp::kRead, Adapt("Read", Load, Effect::kReads)},
    {IrOp::kWrite, Adapt("OpImageWrite", Write, Effect::kWrites)},
    {IrOp::kTexelPointer, Adapt("OpImageTexelPointer", TexelPointer, Effect::kLooksUp)},
    {IrOp::kIsResident, {"OpImageSparseTexelsResident"}},
    {IrOp::kLevelOfDetail, {"OpImageQueryLod", Effect::kConvergent}},
    {IrOp::kImageSize, {"OpImageQuerySize", Effect::kLooksUp}},
    {IrOp::kImageLevelSize, {"OpImageQuerySizeLod", Effect::kLooksUp}},
    {IrOp::kImageLevels, {"OpImageQueryLevels", Effect::kLooksUp}},
    {IrOp::kImageSamples, {"OpImageQuerySamples", Effect::kLooksUp}},
};

}  // namespace

std::span<const TargetRow> ImageRows() { return kRows; }

}  // namespace weft::vulkan
