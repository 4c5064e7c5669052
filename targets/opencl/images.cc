// Images and samplers, which are values of the types that Clang gives them:
//
//   target("spirv.Image", void, dimension, depth, arrayed, multisampled, 0, format, access)
//   target("spirv.Sampler")

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/GlobalVariable.h"
#include "targets/opencl/call.h"

namespace weft::opencl {
namespace {

using llvm::Value;
using spv::Op;
using Mask = spv::ImageOperandsMask;

struct Image {
  static std::optional<Image> Of(const Value* value) {
    auto* type = llvm::dyn_cast<llvm::TargetExtType>(value->getType());
    if (type == nullptr || type->getName() != "spirv.Image" || type->getNumIntParameters() < 6) {
      return std::nullopt;
    }
    return Image{type, static_cast<spv::Dim>(type->getIntParameter(0)),
                 type->getIntParameter(2) != 0, type->getIntParameter(3) != 0};
  }

  unsigned Dimensions() const {
    return dim == spv::Dim::Dim3D ? 3 : dim == spv::Dim::Dim1D || dim == spv::Dim::Buffer ? 1 : 2;
  }

  llvm::TargetExtType* type;
  spv::Dim dim;
  bool arrayed;
  bool multisampled;
};

// Appends the mask, if it has any bit, and then its operands.
void AddImageOperands(Call& call, llvm::SmallVectorImpl<Value*>& operands, Mask mask,
                      Call::Operands parameters) {
  if (mask != Mask::MaskNone) operands.push_back(call.Word(mask));
  llvm::append_range(operands, parameters);
}

// Bit 0 is CLK_NORMALIZED_COORDS_TRUE, bits 1 to 3 are the addressing mode, and bit 5 is
// CLK_FILTER_LINEAR.
Value* ConstantSampler(Call& call, Value* value) {
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) {
    auto* global = llvm::dyn_cast<llvm::GlobalVariable>(load->getPointerOperand());
    if (global != nullptr && global->isConstant() && global->hasDefinitiveInitializer()) {
      value = global->getInitializer();
    }
  }
  auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
  if (constant == nullptr) return call.expansion().Fail("a sampler's initializer must be constant");
  const uint64_t bits = constant->getLimitedValue();
  return call.Emit(Op::OpConstantSampler,
                   llvm::TargetExtType::get(call.ir().getContext(), "spirv.Sampler"),
                   {call.Word(bits >> 1 & 7), call.Word(bits & 1), call.Word(bits >> 5 & 1)});
}

// SPIR-V's validator allows a level only where there is a sampler.
Value* RefuseLevel(Call& call) {
  return call.expansion().Fail("'" + call.name() +
                               "' with a mip level and no sampler is not supported");
}

// read_imagef(image, sampler, coordinate) may go on with a level or with two gradients, and
// read_imagef(image, coordinate) with a sample.
Value* Read(Call& call) {
  const std::optional<Image> image = Image::Of(call[0]);
  if (!image) return nullptr;
  auto all = call.operands();
  const Mask sign = Extension(call, call.result(), call.ending() == "ui");
  // In SPIR 1.2 a sampler is its bits.
  const auto parameters = ParametersIn(call.symbol());
  if (parameters.size() > 1 && parameters[1].HandleIn(call.ir().getContext()) != nullptr &&
      call[1]->getType()->isIntegerTy()) {
    all[1] = ConstantSampler(call, call[1]);
    if (all[1] == nullptr) return nullptr;
  }
  if (!all[1]->getType()->isTargetExtTy()) {
    if (!call[1]->getType()->isIntOrIntVectorTy() ||
        (call.size() > 2 && !call[2]->getType()->isIntegerTy()))
      return nullptr;
    llvm::SmallVector<Value*, 4> operands = {call[0], call[1]};
    if (call.size() > 2 && !image->multisampled) return RefuseLevel(call);
    AddImageOperands(call, operands, call.size() > 2 ? Mask::Sample | sign : sign,
                     Call::Operands(all).drop_front(2));
    return ReadTexel(call, Op::OpImageRead, operands);
  }
  if (call.size() < 3) return nullptr;
  for (Value*& gradient : llvm::drop_begin(all, 3)) {
    // OpenCL C pads those of a volume.
    if (ComponentCount(gradient->getType()) == 4)
      gradient = call.ir().CreateShuffleVector(gradient, {0, 1, 2});
  }
  llvm::Type* combined =
      llvm::TargetExtType::get(call.ir().getContext(), "spirv.SampledImage",
                               image->type->type_params(), image->type->int_params());
  llvm::SmallVector<Value*, 6> operands = {
      call.Emit(Op::OpSampledImage, combined, {call[0], all[1]}), call[2]};
  AddImageOperands(call, operands, (call.size() == 5 ? Mask::Grad : Mask::Lod) | sign,
                   Call::Operands(all).drop_front(3));
  if (call.size() == 3) operands.push_back(llvm::ConstantFP::getZero(call.ir().getFloatTy()));
  return ReadTexel(call, Op::OpImageSampleExplicitLod, operands);
}

Value* Write(Call& call) {
  if (!Image::Of(call[0])) return nullptr;
  if (call.size() > 3) return RefuseLevel(call);
  auto operands = call.operands();
  AddImageOperands(call, operands, Extension(call, call[2]->getType(), call.ending() == "ui"), {});
  return call.Emit(operands);
}

// The extent along each dimension, and then the number of layers.
Value* Size(Call& call, const Image& image) {
  const unsigned count = image.Dimensions() + (image.arrayed ? 1 : 0);
  llvm::Type* type = call.ir().getInt32Ty();
  if (count > 1) type = llvm::FixedVectorType::get(type, count);
  if (image.multisampled || image.dim == spv::Dim::Buffer) {
    return call.Emit(Op::OpImageQuerySize, type, call[0]);
  }
  return call.Emit(Op::OpImageQuerySizeLod, type, {call[0], call.Word(0)});
}

constexpr unsigned kLayers = 3;  // in place of an axis

Value* Extent(Call& call) {
  const std::optional<Image> image = Image::Of(call[0]);
  const auto axis = call.code<unsigned>();
  if (!image || !call.result()->isIntegerTy() ||
      (axis == kLayers ? !image->arrayed : axis >= image->Dimensions())) {
    return nullptr;
  }
  Value* size = Size(call, *image);
  if (size->getType()->isVectorTy()) {
    size = call.ir().CreateExtractElement(size, axis == kLayers ? image->Dimensions() : axis);
  }
  return call.ir().CreateZExtOrTrunc(size, call.result());
}

// The width and the height; of a volume also the depth, and a zero.
Value* Extents(Call& call) {
  const std::optional<Image> image = Image::Of(call[0]);
  if (!image || image->Dimensions() == 1) return nullptr;
  Value* size = Size(call, *image);
  if (image->Dimensions() == 2) return call.ir().CreateShuffleVector(size, {0, 1});
  const auto zero = static_cast<int>(ComponentCount(size->getType()));
  return call.ir().CreateShuffleVector(size, llvm::Constant::getNullValue(size->getType()),
                                       {0, 1, 2, zero});
}

// SPIR-V counts from 0, and OpenCL C from CLK_SNORM_INT8 and CLK_R.
template <unsigned kFirst>
Value* Channel(Call& call) {
  return call.ir().CreateAdd(Direct(call), call.Word(kFirst));
}

Value* Initializer(Call& call) { return ConstantSampler(call, call[0]); }

constexpr Row kRows[] = {
    {"read_image*", Read, "n:**."},
    {"write_image*", Write, "v:*in.", Op::OpImageWrite},
    {"get_image_width", Extent, "i:*", 0},
    {"get_image_height", Extent, "i:*", 1},
    {"get_image_depth", Extent, "i:*", 2},
    {"get_image_array_size", Extent, "i:*", kLayers},
    {"get_image_dim", Extents, "i:*"},
    {"get_image_channel_data_type", Channel<0x10D0>, "w:*", Op::OpImageQueryFormat},
    {"get_image_channel_order", Channel<0x10B0>, "w:*", Op::OpImageQueryOrder},
    {"get_image_num_mip_levels", Direct, "w:*", Op::OpImageQueryLevels},
    {"get_image_num_samples", Direct, "w:*", Op::OpImageQuerySamples},
    {"__translate_sampler_initializer", Initializer, "*:w"},
};

}  // namespace

std::span<const Row> ImageRows() { return kRows; }

// Sampling always gives four components.
Value* ReadTexel(Call& call, Op opcode, Call::Operands operands) {
  llvm::Type* type = call.result();
  if (opcode == Op::OpImageRead || !(type->isIntegerTy() || type->isFloatingPointTy())) {
    return call.Emit(opcode, type, operands);
  }
  Value* texel = call.Emit(opcode, llvm::FixedVectorType::get(type, 4), operands);
  return call.ir().CreateExtractElement(texel, uint64_t{0});
}

Mask Extension(const Call& call, llvm::Type* texel, bool is_unsigned) {
  if (!texel->isIntOrIntVectorTy() ||
      call.expansion().unit().SpirvVersion() < spirv::Version(1, 4)) {
    return Mask::MaskNone;
  }
  return is_unsigned ? Mask::ZeroExtend : Mask::SignExtend;
}

}  // namespace weft::opencl
