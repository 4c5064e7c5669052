// The methods of textures, typed buffers and subpass inputs. One emitter serves all that read
// texels, since the words of a form tell it what each argument is.

#include <array>

#include "llvm/IR/Constants.h"
#include "passes/parse_hlsl/builtins/row.h"
#include "pipeline/ir/operands.h"
#include "pipeline/ir/operation_table.h"

namespace weft::hlsl {
namespace {

using Word = Slot::Word;

// Images hold and return nothing narrower than 32 bits.
Scalar TexelScalar(const Type* image) {
  const Scalar scalar = ElementScalar(image);
  if (BitWidth(scalar) == 64) return scalar;
  return IsFloat(scalar) ? Scalar::kFloat : IsSigned(scalar) ? Scalar::kInt : Scalar::kUint;
}

// The arguments of a call, by what they mean.
struct Access {
  std::array<llvm::Value*, kImageOperandCount> operands = {};
  llvm::SmallVector<llvm::Value*, 4> offsets;
  bool has_variable_offset = false;
  llvm::Value* status = nullptr;
};

void TakeArgument(Access& access, Word word, llvm::Value* value) {
  auto& operands = access.operands;
  switch (word) {
    case Word::kCoordinate:
      operands[kImageCoordinate] = value;
      break;
    case Word::kCompare:
      operands[kImageCompare] = value;
      break;
    case Word::kBias:
      operands[kImageBias] = value;
      break;
    case Word::kLevel:
      operands[kImageLevel] = value;
      break;
    case Word::kGradient:
      operands[operands[kImageGradientX] == nullptr ? kImageGradientX : kImageGradientY] = value;
      break;
    case Word::kOffset:
      access.offsets.push_back(value);
      break;
    case Word::kClamp:
      operands[kImageClamp] = value;
      break;
    case Word::kSample:
      operands[kImageSample] = value;
      break;
    case Word::kStatus:
      access.status = value;
      break;
    default:
      operands[kImageSampler] = value;
  }
}

Access ReadArguments(const BuiltinCall& call) {
  const ObjectTraits traits = TraitsOf(call.object.type);
  Access access;
  access.operands[kImageHandle] = call.object.ir;
  if (traits.Has(kCombined)) access.operands[kImageSampler] = call.object.ir;
  const llvm::SmallVector<Slot, 8> slots = ParametersOf(call.row().form, traits);
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    TakeArgument(access, slots[index].word, argument.ir);
    access.has_variable_offset |= slots[index].word == Word::kOffset &&
                                  (call.signature.constant_arguments & (1U << index)) == 0;
  }
  if (access.offsets.size() == 1) access.operands[kImageOffset] = access.offsets.front();
  return access;
}

// Calls the row's operation, and gives what it returns the call's type.
llvm::Value* ReadTexel(const BuiltinCall& call, Access& access) {
  llvm::IRBuilder<>& ir = call.ir;
  const bool is_comparison =
      access.operands[kImageCompare] != nullptr && call.signature.result->components() == 1;
  const Type* texel = is_comparison ? call.signature.result
                                    : call.builder.types().Vector(TexelScalar(call.object.type), 4);
  llvm::Type* result = call.builder.Lower(texel);
  if (access.status != nullptr) result = llvm::StructType::get(ir.getInt32Ty(), result);
  for (llvm::Value*& operand : access.operands) {
    if (operand == nullptr) operand = ir.getFalse();
  }
  llvm::Value* value = call.Operation(result, access.operands);
  if (access.status != nullptr) {
    ir.CreateStore(ir.CreateExtractValue(value, 0), access.status);
    value = ir.CreateExtractValue(value, 1);
  }
  return call.builder.Convert({value, texel}, call.signature.result);
}

constexpr int32_t kLevelZero = 0;

llvm::Value* EmitSample(const BuiltinCall& call) {
  Access access = ReadArguments(call);
  if (access.operands[kImageCompare] != nullptr && !IsFloat(ElementScalar(call.object.type))) {
    return call.Error("needs a texture of floating-point texels");
  }
  if (call.variant() == kLevelZero) {
    access.operands[kImageLevel] = llvm::ConstantFP::get(call.ir.getFloatTy(), 0);
  }
  if (llvm::Value*& offset = access.operands[kImageOffset]; offset != nullptr) {
    offset = call.builder.Operation(IrOp::kImmediate, offset->getType(), offset);
  }
  return ReadTexel(call, access);
}

// Direct3D's meaning of four offsets: the n-th texel is the n-th of a gather at the n-th offset.
llvm::Value* GatherEach(const BuiltinCall& call, Access& access) {
  llvm::Value* texels = llvm::PoisonValue::get(call.result());
  for (const auto [index, offset] : llvm::enumerate(access.offsets)) {
    access.operands[kImageOffset] = offset;
    llvm::Value* texel = call.ir.CreateExtractElement(ReadTexel(call, access), index);
    texels = call.ir.CreateInsertElement(texels, texel, index);
  }
  return texels;
}

// `variant` is the component. As in DXC, four constant expressions have Vulkan's meaning, which is
// the corner (0, 0) of each gather. The source decides, so that no optimization changes the result.
llvm::Value* EmitGather(const BuiltinCall& call) {
  Access access = ReadArguments(call);
  if (access.operands[kImageCompare] == nullptr) {
    access.operands[kImageComponent] = call.ir.getInt32(call.variant());
  } else if (call.variant() != 0) {
    return call.Error("has no equivalent in Vulkan, which compares only the red component");
  }
  if (access.offsets.size() == 4) {
    if (access.has_variable_offset) return GatherEach(call, access);
    llvm::Value* offsets =
        llvm::PoisonValue::get(llvm::ArrayType::get(access.offsets[0]->getType(), 4));
    for (unsigned i = 0; i < 4; ++i)
      offsets = call.ir.CreateInsertValue(offsets, access.offsets[i], i);
    access.operands[kImageOffset] = offsets;
  }
  return ReadTexel(call, access);
}

llvm::Value* EmitLoad(const BuiltinCall& call) {
  constexpr int kComponents[] = {0, 1, 2, 3};
  const ObjectTraits traits = TraitsOf(call.object.type);
  const unsigned count = traits.coordinates();
  Access access = ReadArguments(call);
  auto& operands = access.operands;
  llvm::Value*& coordinate = operands[kImageCoordinate];
  operands[kImageSampler] = nullptr;
  if (coordinate == nullptr) {  // a subpass input is read where the pixel is
    coordinate = llvm::Constant::getNullValue(llvm::FixedVectorType::get(call.ir.getInt32Ty(), 2));
  } else if (coordinate->getType()->getPrimitiveSizeInBits() > uint64_t{32} * count) {
    operands[kImageLevel] = call.builder.Swizzle(coordinate, kComponents[count]);
    coordinate = call.builder.Swizzle(coordinate, llvm::ArrayRef(kComponents, count));
  }
  if (traits.Has(kMipmapped) && operands[kImageLevel] == nullptr) {
    operands[kImageLevel] = call.ir.getInt32(0);
  }
  if (traits.Has(kMultisampled | kStorageMultisampled) && operands[kImageSample] == nullptr) {
    operands[kImageSample] = call.ir.getInt32(0);
  }
  OrderAccess(call.builder, call.object.type);
  return ReadTexel(call, access);
}

// `variant` picks the clamped level or the unclamped one.
llvm::Value* EmitLevelOfDetail(const BuiltinCall& call) {
  const Access access = ReadArguments(call);
  llvm::Value* levels = call.Operation(llvm::FixedVectorType::get(call.ir.getFloatTy(), 2),
                                       llvm::ArrayRef(access.operands).take_front(3));
  return call.builder.Swizzle(levels, call.variant());
}

llvm::Value* Query(const BuiltinCall& call, IrOp operation, llvm::Type* result,
                   llvm::Value* level = nullptr) {
  llvm::SmallVector<llvm::Value*, 2> operands = {call.object.ir};
  if (level != nullptr) operands.push_back(level);
  return call.builder.Operation(operation, result, operands);
}

// The sizes come first among the outputs; one after them counts the levels or the samples.
llvm::Value* EmitDimensions(const BuiltinCall& call) {
  const ObjectTraits traits = TraitsOf(call.object.type);
  llvm::ArrayRef<Value> outputs = call.arguments;
  llvm::Value* level = traits.Has(kMipmapped) ? call.ir.getInt32(0) : nullptr;
  if (call.signature.parameters[0].passing == Passing::kIn) level = outputs.consume_front().ir;
  llvm::Type* type =
      call.builder.Lower(call.builder.types().ScalarOrVector(Scalar::kUint, traits.sizes()));
  llvm::Value* sizes =
      Query(call, level != nullptr ? IrOp::kImageLevelSize : IrOp::kImageSize, type, level);
  for (unsigned i = 0; i < traits.sizes(); ++i) {
    call.ir.CreateStore(call.builder.Swizzle(sizes, static_cast<int>(i)),
                        outputs.consume_front().ir);
  }
  if (!outputs.empty()) {
    const IrOp operation = level != nullptr ? IrOp::kImageLevels : IrOp::kImageSamples;
    call.ir.CreateStore(Query(call, operation, call.ir.getInt32Ty()), outputs.front().ir);
  }
  return nullptr;
}

// Vulkan cannot be asked, so these are the standard patterns, in sixteenths of a pixel. That of n
// samples starts at index n.
constexpr int8_t kSamplePositions[32][2] = {
    {0, 0},  {0, 0},   {4, 4},   {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6},
    {1, -3}, {-1, 3},  {5, 1},   {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7},
    {1, 1},  {-1, -3}, {-3, 2},  {4, -1},  {-5, -2}, {2, 5},   {5, 3},  {3, -5},
    {-2, 6}, {0, -7},  {-4, -6}, {-6, 4},  {-8, 0},  {7, -4},  {6, 7},  {-7, -8},
};

llvm::Value* EmitSamplePosition(const BuiltinCall& call) {
  llvm::IRBuilder<>& ir = call.ir;
  auto* type = llvm::ArrayType::get(call.result(), std::size(kSamplePositions));
  llvm::Value* table = call.builder.module().getOrInsertGlobal("weft.sample_positions", type, [&] {
    llvm::SmallVector<llvm::Constant*, 32> positions;
    for (const auto& [x, y] : kSamplePositions) {
      const float position[] = {static_cast<float>(x) / 16, static_cast<float>(y) / 16};
      positions.push_back(llvm::ConstantDataVector::get(ir.getContext(), position));
    }
    return new llvm::GlobalVariable(
        call.builder.module(), type, /*isConstant=*/true, llvm::GlobalValue::InternalLinkage,
        llvm::ConstantArray::get(type, positions), "weft.sample_positions");
  });
  llvm::Value* count = Query(call, IrOp::kImageSamples, ir.getInt32Ty());
  llvm::Value* exists = ir.CreateICmpULT(call[0], count);
  llvm::Value* is_known = ir.CreateAnd(exists, ir.CreateICmpULE(count, ir.getInt32(16)));
  llvm::Value* index = ir.CreateSelect(is_known, ir.CreateAdd(count, call[0]), ir.getInt32(0));
  return ir.CreateLoad(call.result(), ir.CreateGEP(type, table, {ir.getInt32(0), index}));
}

// A sample without a level takes derivatives, so it depends on its neighbours.
constexpr Lowering kImplicit = {EmitSample, IrOp::kSample};
constexpr Lowering kExplicit = {EmitSample, IrOp::kSampleLevel};
constexpr Lowering kAtLevelZero = {EmitSample, IrOp::kSampleLevel, kLevelZero};
constexpr Lowering kFetch = {EmitLoad, IrOp::kFetch};
constexpr Lowering kRead = {EmitLoad, IrOp::kRead};
constexpr Lowering Gather(int32_t component) { return {EmitGather, IrOp::kGather, component}; }
constexpr Lowering LevelOfDetail(int32_t component) {
  return {EmitLevelOfDetail, IrOp::kLevelOfDetail, component};
}

constexpr Form kGather = "element4 (SamplerState, coordinate, [offset, status])";
constexpr Form kGatherFour =
    "element4 (SamplerState, coordinate, offset, offset, offset, offset, [status])";
constexpr Form kCompareGather =
    "element4 (SamplerComparisonState, coordinate, compare, [offset, status])";
constexpr Form kCompareGatherFour =
    "element4 (SamplerComparisonState, coordinate, compare, offset, offset, offset, offset, "
    "[status])";

constexpr uint32_t kAnyMultisampled = kMultisampled | kStorageMultisampled;

constexpr auto kRows = SortedByName({
    {"Sample", "element (SamplerState, coordinate, [offset, clamp, status])", kImplicit,
     kMipmapped},
    {"SampleBias", "element (SamplerState, coordinate, bias, [offset, clamp, status])", kImplicit,
     kMipmapped},
    {"SampleLevel", "element (SamplerState, coordinate, lod, [offset, status])", kExplicit,
     kMipmapped},
    {"SampleGrad",
     "element (SamplerState, coordinate, gradient, gradient, [offset, clamp, status])", kExplicit,
     kMipmapped},
    {"SampleCmp", "float (SamplerComparisonState, coordinate, compare, [offset, clamp, status])",
     kImplicit, kCompares},
    {"SampleCmpBias",
     "float (SamplerComparisonState, coordinate, compare, bias, [offset, clamp, status])",
     kImplicit, kCompares},
    {"SampleCmpLevel", "float (SamplerComparisonState, coordinate, compare, lod, [offset, status])",
     kExplicit, kCompares},
    {"SampleCmpLevelZero", "float (SamplerComparisonState, coordinate, compare, [offset, status])",
     kAtLevelZero, kCompares},
    {"SampleCmpGrad",
     "float (SamplerComparisonState, coordinate, compare, gradient, gradient, [offset, clamp, "
     "status])",
     kExplicit, kCompares},
    {"CalculateLevelOfDetail", "float (sampler, position)", LevelOfDetail(0), kMipmapped},
    {"CalculateLevelOfDetailUnclamped", "float (sampler, position)", LevelOfDetail(1), kMipmapped},

    {"Gather", kGather, Gather(0), kGathers},
    {"GatherRed", kGather, Gather(0), kGathers},
    {"GatherGreen", kGather, Gather(1), kGathers},
    {"GatherBlue", kGather, Gather(2), kGathers},
    {"GatherAlpha", kGather, Gather(3), kGathers},
    {"GatherRed", kGatherFour, Gather(0), kGathersFourOffsets},
    {"GatherGreen", kGatherFour, Gather(1), kGathersFourOffsets},
    {"GatherBlue", kGatherFour, Gather(2), kGathersFourOffsets},
    {"GatherAlpha", kGatherFour, Gather(3), kGathersFourOffsets},
    {"GatherCmp", kCompareGather, Gather(0), kGathers},
    {"GatherCmpRed", kCompareGather, Gather(0), kGathers},
    {"GatherCmpGreen", kCompareGather, Gather(1), kGathers},
    {"GatherCmpBlue", kCompareGather, Gather(2), kGathers},
    {"GatherCmpAlpha", kCompareGather, Gather(3), kGathers},
    {"GatherCmpRed", kCompareGatherFour, Gather(0), kGathersFourOffsets},
    {"GatherCmpGreen", kCompareGatherFour, Gather(1), kGathersFourOffsets},
    {"GatherCmpBlue", kCompareGatherFour, Gather(2), kGathersFourOffsets},
    {"GatherCmpAlpha", kCompareGatherFour, Gather(3), kGathersFourOffsets},
    // The view of a raw gather has one unsigned component, so that component is the whole texel.
    {"GatherRaw", kGather, Gather(0), kGathersFourOffsets},

    {"Load", "element (location_and_level, [offset, status])", kFetch, kFetches},
    {"Load", "element (location, sample, [offset, status])", kFetch, kMultisampled},
    {"Load", "element (location, [status])", kFetch, kTexelBuffer},
    {"Load", "element (location, [status])", kRead, kStorageImage},
    {"Load", "element (location, sample, [status])", kRead, kStorageMultisampled},
    {"SubpassLoad", "element ()", kRead, kSubpass},
    {"SubpassLoad", "element (sample)", kRead, kSubpassMultisampled},
    {"operator[]", "element (subscript)", kFetch, kFetches | kMultisampled | kTexelBuffer},
    {"operator[]", "texel element (subscript)", kRead, kStorageImage | kStorageMultisampled},
    {"mips[][]", "element (level, subscript)", kFetch, kFetches},
    {"sample[][]", "element (sample, subscript)", kFetch, kMultisampled},
    {"sample[][]", "texel element (sample, subscript)", kRead, kStorageMultisampled},

    {"GetDimensions", "void (size)", {EmitDimensions}, kMipmapped | kTexelBuffer | kStorageImage},
    {"GetDimensions", "void (level, size, out uint)", {EmitDimensions}, kMipmapped},
    {"GetDimensions", "void (size, out uint)", {EmitDimensions}, kAnyMultisampled},
    {"GetSamplePosition", "float2 (sample)", {EmitSamplePosition}, kAnyMultisampled},
    {"CheckAccessFullyMapped", "bool (uint)", Direct(IrOp::kIsResident)},
});

}  // namespace

BuiltinTable TextureBuiltins() { return kRows; }

void EmitTexelStore(ValueBuilder& builder, Value image, Value coordinate, llvm::Value* sample,
                    Value texel) {
  llvm::SmallVector<Value, 4> components;
  builder.Flatten({llvm::PoisonValue::get(texel.ir->getType()), texel.type}, components);
  const Type* type = builder.types().ScalarOrVector(TexelScalar(image.type),
                                                    std::clamp<size_t>(components.size(), 1, 4));
  llvm::SmallVector<llvm::Value*, 4> operands = {image.ir, coordinate.ir,
                                                 builder.Convert(texel, type)};
  if (TraitsOf(image.type).Has(kStorageMultisampled)) {
    operands.push_back(sample != nullptr ? sample : builder.ir().getInt32(0));
  }
  OrderAccess(builder, image.type);
  builder.Operation(IrOp::kWrite, builder.ir().getVoidTy(), operands);
}

llvm::Value* EmitTexelPointer(ValueBuilder& builder, Value image, Value coordinate) {
  const Type* element = image.type->element;
  if (!element->IsNumeric() || element->components() != 1) {
    builder.Error("an atomic operation needs an image of scalars, not '" + image.type->ToString() +
                  "'");
  }
  OrderAccess(builder, image.type);
  return builder.Operation(IrOp::kTexelPointer, builder.ir().getPtrTy(), {image.ir, coordinate.ir});
}

}  // namespace weft::hlsl
