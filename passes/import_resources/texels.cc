#include "passes/import_resources/texels.h"

#include "llvm/ADT/STLExtras.h"
#include "passes/import_resources/objects.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft::import_resources {
namespace {

constexpr unsigned kTexelComponents = 4;

const llvm::DataLayout& LayoutOf(const llvm::IRBuilderBase& builder) {
  return builder.GetInsertBlock()->getDataLayout();
}

// Vulkan's images give 32 or 64 bits, whatever they hold.
llvm::Value* Resize(llvm::IRBuilderBase& builder, const Texel& texel, llvm::Value* value,
                    llvm::Type* type) {
  if (type->isFPOrFPVectorTy()) return builder.CreateFPCast(value, type);
  return builder.CreateIntCast(value, type, texel.image->getName() == "spirv.SignedImage");
}

llvm::Type* SampledType(llvm::IRBuilderBase& builder, const Texel& texel) {
  llvm::Type* scalar = texel.image->getTypeParameter(0);
  if (scalar->getScalarSizeInBits() >= 32) return scalar;
  return scalar->isIntegerTy() ? builder.getInt32Ty() : builder.getFloatTy();
}

llvm::Value* Read(llvm::IRBuilderBase& builder, const Texel& texel) {
  const bool is_writable =
      ObjectType(texel.image, LayoutOf(builder))->object()->Has(ObjectKind::kWritable);
  return CallOperation(builder, is_writable ? IrOp::kSpirvImageRead : IrOp::kSpirvImageFetch,
                       llvm::FixedVectorType::get(SampledType(builder, texel), kTexelComponents),
                       {texel.handle, texel.coordinate});
}

// The components of a texel that an access of this type covers.
llvm::SmallVector<llvm::Value*, 4> Components(llvm::IRBuilderBase& builder, const Texel& texel,
                                              ByteOffset rest, llvm::Type* type) {
  const ObjectKind& kind = *ObjectType(texel.image, LayoutOf(builder))->object();
  // LLVM's intrinsics take one coordinate.
  if (kind.dimensions() != 1 || kind.Has(ObjectKind::kLayered)) return {};
  llvm::Type* scalar = texel.image->getTypeParameter(0);
  auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  const unsigned count = vector != nullptr ? vector->getNumElements() : 1;
  llvm::Value* first = TakeIndex(builder, rest, scalar->getScalarSizeInBits() / 8);
  if (!llvm::CastInst::isBitCastable(type->getScalarType(), scalar) || count > kTexelComponents ||
      !rest.IsZero())
    return {};
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(first);
  if (known != nullptr && known->getValue().ugt(kTexelComponents - count)) return {};
  llvm::SmallVector<llvm::Value*, 4> components = {first};
  for (unsigned i = 1; i < count; ++i)
    components.push_back(builder.CreateAdd(first, builder.getInt32(i)));
  return components;
}

}  // namespace

llvm::Value* Load(llvm::IRBuilderBase& builder, const Texel& texel, const ByteOffset& offset,
                  llvm::Type* type) {
  const llvm::SmallVector<llvm::Value*, 4> components = Components(builder, texel, offset, type);
  if (components.empty()) return nullptr;
  llvm::Value* whole = Read(builder, texel);
  llvm::Value* value = llvm::PoisonValue::get(type);
  for (const auto [index, component] : llvm::enumerate(components)) {
    llvm::Value* part = Resize(builder, texel, builder.CreateExtractElement(whole, component),
                               texel.image->getTypeParameter(0));
    part = builder.CreateBitCast(part, type->getScalarType());
    value = type->isVectorTy() ? builder.CreateInsertElement(value, part, builder.getInt32(index))
                               : part;
  }
  return value;
}

bool Store(llvm::IRBuilderBase& builder, const Texel& texel, const ByteOffset& offset,
           llvm::Value* value) {
  llvm::Type* type = value->getType();
  const llvm::SmallVector<llvm::Value*, 4> components = Components(builder, texel, offset, type);
  const DeclaredType object = *ObjectType(texel.image, LayoutOf(builder));
  if (components.empty() || !object.object()->Has(ObjectKind::kWritable)) return false;
  llvm::Type* sampled = SampledType(builder, texel);
  const unsigned held = object.element().IsScalar() ? 1 : object.element().count();
  llvm::Value* whole =
      offset.IsZero() && components.size() >= held
          ? llvm::Constant::getNullValue(llvm::FixedVectorType::get(sampled, kTexelComponents))
          : Read(builder, texel);
  for (const auto [index, component] : llvm::enumerate(components)) {
    llvm::Value* part =
        type->isVectorTy() ? builder.CreateExtractElement(value, builder.getInt32(index)) : value;
    part = builder.CreateBitCast(part, texel.image->getTypeParameter(0));
    whole = builder.CreateInsertElement(whole, Resize(builder, texel, part, sampled), component);
  }
  CallOperation(builder, IrOp::kSpirvImageWrite, builder.getVoidTy(),
                {texel.handle, texel.coordinate, whole});
  return true;
}

}  // namespace weft::import_resources
