// Turns each used buffer into the block that the application fills, with DXC's offsets and strides
// for the -fvk-use-*-layout in force.
//
//   StructuredBuffer<S> b;         struct {                       BufferBlock, wrapper
//   struct S { bool on;       =>     struct { uint on;            Offset 0
//              float3 v; };                   float3 v; } [];     Offset 4; ArrayStride 16
//                                  }                              Offset 0, NonWritable
//
// When it is done, no used global has an object type.

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "passes/lay_out_buffers/decorated_types.h"
#include "passes/lay_out_buffers/names.h"
#include "passes/lay_out_buffers/transposed_matrices.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/layout/bindings.h"

namespace weft::lay_out_buffers {
namespace {

using Class = ObjectKind::Class;
using Kind = DeclaredType::Kind;
using layout::Usage;
using spv::Decoration;
using spv::StorageClass;

// What `hlsl.buffer` points to, or nothing for an object that is no buffer.
std::optional<DeclaredType> ContentsOf(DeclaredType object) {
  const ObjectKind& kind = *object.object();
  if (kind.Is(Class::kByteBuffer)) {
    return DeclaredType::Array(DeclaredType::Scalar(object.context(), Kind::kUint), 0);
  }
  if (!kind.IsBuffer() || object.element().Is(Kind::kVoid)) return std::nullopt;
  return kind.Is(Class::kStructuredBuffer) ? DeclaredType::Array(object.element(), 0)
                                           : object.element();
}

bool IsBarePointee(Declaration declaration) {
  return declaration.attributes().Has(Attr::kPointee) &&
         !declaration.attributes().Has(Attr::kStorage);
}

// The calls that give pointers into a buffer, or to a pointee.
llvm::SmallVector<llvm::Value*, 8> RootsOf(llvm::GlobalVariable& global) {
  llvm::SmallVector<llvm::Value*, 8> roots;
  for (llvm::User* user : global.users()) {
    if (IsOperation(user, IrOp::kAddress) ||
        IsOperation(user, IrOp::kSpirvAllocateNodePayloadsAMDX)) {
      roots.push_back(user);
    }
    if (!AsDirectHandle(user)) continue;
    for (llvm::User* access : user->users()) {
      if (IsOperation(access, IrOp::kBuffer)) roots.push_back(access);
    }
  }
  return roots;
}

// Whether it is the input or an output of a node.
bool HoldsRecords(Declaration declaration) {
  return declaration.type().attributes().Has(Attr::kNodePayloads);
}

class Planner {
 public:
  explicit Planner(Unit& unit)
      : unit_(unit),
        transposer_(unit),
        storage_(unit, Usage::kStorageBuffer),
        constant_(unit, Usage::kConstantBuffer, &storage_),
        texture_(unit, Usage::kTextureBuffer, &storage_) {}

  Outcome LayOut(llvm::GlobalVariable& global, Declaration declaration) {
    const Attributes attributes = declaration.attributes();
    std::optional<Declaration> result;
    if (attributes.Has(Attr::kPerTask)) {
      result = TaskBlock(global, declaration);
    } else if (HoldsRecords(declaration) && !attributes.Has(Attr::kStorage)) {
      result = Records(global, declaration);
    } else if (IsBarePointee(declaration)) {
      result = Pointee(global, declaration);
    } else if (const DeclaredType object = declaration.type().Innermost();
               object.Is(Kind::kObject)) {
      const std::optional<DeclaredType> contents = ContentsOf(object);
      if (!contents) return Outcome::kUnchanged;
      result = Buffer(global, declaration, *contents);
    } else {
      return Outcome::kUnchanged;
    }
    if (!result) return Outcome::kFailed;
    result->AttachTo(global);
    return Outcome::kChanged;
  }

 private:
  DecoratedTypes& TypesFor(Usage usage) {
    if (usage == Usage::kStorageBuffer) return storage_;
    return usage == Usage::kConstantBuffer ? constant_ : texture_;
  }

  std::optional<DeclaredType> Transposed(llvm::GlobalVariable& global, DeclaredType contents) {
    const DeclaredType stored = transposer_.StoredType(contents);
    if (stored == contents) return stored;
    for (llvm::Value* root : RootsOf(global)) {
      if (!transposer_.Rewrite(*root, contents)) return std::nullopt;
    }
    return stored;
  }

  // A block is a struct, so anything else becomes the only field of one.
  static DeclaredType AsStruct(DeclaredType contents, Declaration owner) {
    if (contents.Is(Kind::kStruct)) return contents;
    llvm::LLVMContext& context = contents.context();
    const Attributes none = Attributes::Get(context);
    const DeclaredType object = owner.type().Innermost();
    const bool is_counter = object.Is(Kind::kObject) && object.object()->Is(Class::kCounter);
    return DeclaredType::Struct(
               context, "",
               {Declaration::Get(is_counter ? "counter" : "", contents, none, owner.location())})
        .WithAttributes(none.With(Attr::kWrapper));
  }

  static DeclaredType Block(DeclaredType laid_out, llvm::StringRef name, Decoration block,
                            std::optional<Decoration> on_fields) {
    llvm::SmallVector<Declaration, 8> fields = laid_out.fields();
    for (Declaration& field : fields) {
      if (on_fields) field = field.WithAttributes(Decorated(field.attributes(), *on_fields));
    }
    return DeclaredType::Struct(laid_out.context(), name, fields)
        .WithAttributes(Decorated(laid_out.attributes(), block));
  }

  std::optional<Declaration> Buffer(llvm::GlobalVariable& global, Declaration buffer,
                                    DeclaredType contents) {
    const Usage usage = layout::UsageOf(buffer);
    const std::optional<DeclaredType> stored = Transposed(global, contents);
    if (!stored) return std::nullopt;
    const std::optional<LaidOut> laid_out = TypesFor(usage).Of(AsStruct(*stored, buffer), buffer);
    if (!laid_out) return std::nullopt;

    Decoration block = Decoration::Block;
    const std::string name = BlockName(buffer);
    if (!buffer.attributes().Has(Attr::kStorage)) {
      // Before SPIR-V 1.4, a storage buffer is a uniform one with another decoration. In a heap
      // only the class tells the two apart.
      const bool has_class = unit_.SpirvVersion() >= 0x00010400 ||
                             FindDecoration(buffer.attributes(), Decoration::BuiltIn);
      const bool is_storage = usage != Usage::kConstantBuffer;
      if (is_storage && !has_class) block = Decoration::BufferBlock;
      buffer = buffer.With(Attr::kStorage, {is_storage && has_class ? StorageClass::StorageBuffer
                                                                    : StorageClass::Uniform});
    }
    const bool is_read_only = buffer.type().Innermost().object()->register_class() == 't';
    const DeclaredType type =
        Block(laid_out->type, name, block,
              is_read_only ? std::optional(Decoration::NonWritable) : std::nullopt);
    return buffer.WithType(buffer.type().Is(Kind::kArray) ? buffer.type().WithElement(type) : type);
  }

  std::optional<Declaration> Pointee(llvm::GlobalVariable& global, Declaration pointee) {
    const std::optional<DeclaredType> stored = Transposed(global, pointee.type());
    if (!stored) return std::nullopt;
    // Only a member can say how a matrix lies.
    const bool needs_member = stored->Innermost().Is(Kind::kMatrix);
    const std::optional<LaidOut> laid_out =
        storage_.Of(needs_member ? AsStruct(*stored, pointee) : *stored, pointee);
    if (!laid_out) return std::nullopt;
    return pointee.WithType(laid_out->type)
        .With(Attr::kStorage, {StorageClass::PhysicalStorageBuffer});
  }

  // Their array has no stride.
  std::optional<Declaration> Records(llvm::GlobalVariable& global, Declaration records) {
    const DeclaredType type = records.type();
    const std::optional<DeclaredType> stored = Transposed(global, type);
    const bool is_input = !records.attributes().Has(Attr::kPointee);
    if (!stored || (is_input && *stored != type && !transposer_.Rewrite(global, type))) {
      return std::nullopt;
    }
    const std::optional<LaidOut> record =
        DecoratedTypes(unit_, Usage::kNodeRecord, &storage_).Of(stored->element(), records);
    if (!record) return std::nullopt;
    return records.WithType(type.WithElement(record->type))
        .With(Attr::kStorage, {StorageClass::NodePayloadAMDX});
  }

  // The payload of SPV_NV_mesh_shader is a block of inputs or outputs.
  std::optional<Declaration> TaskBlock(llvm::GlobalVariable& global, Declaration payload) {
    if (!payload.type().Is(Kind::kStruct)) {
      unit_.Error(payload.location(), "a mesh payload must be a struct");
      return std::nullopt;
    }
    const DeclaredType stored = transposer_.StoredType(payload.type());
    if (stored != payload.type() && !transposer_.Rewrite(global, payload.type()))
      return std::nullopt;
    const std::optional<LaidOut> laid_out = storage_.Of(stored, payload);
    if (!laid_out) return std::nullopt;
    return payload
        .WithType(
            Block(laid_out->type, StructName(stored), Decoration::Block, Decoration::PerTaskNV))
        .WithAttributes(payload.attributes().Without(Attr::kPerTask));
  }

  Unit& unit_;
  Transposer transposer_;
  DecoratedTypes storage_;
  DecoratedTypes constant_;
  DecoratedTypes texture_;
};

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  Planner planner(unit);
  bool changed = false;
  for (llvm::GlobalVariable& global : unit.ir->globals()) {
    const std::optional<Declaration> declaration = Declaration::Of(global);
    if (!declaration || !global.isDeclaration()) continue;
    if (global.use_empty() && !unit.options.preserve_bindings && !HoldsRecords(*declaration)) {
      continue;
    }
    const Outcome outcome = planner.LayOut(global, *declaration);
    if (outcome == Outcome::kFailed) return outcome;
    changed |= outcome == Outcome::kChanged;
  }
  return ChangedIf(changed);
}

std::optional<DeclaredType> ContentsToLayOut(const llvm::GlobalVariable& global) {
  const std::optional<Declaration> declaration = Declaration::Of(global);
  if (!declaration || !global.isDeclaration()) return std::nullopt;
  const Attributes attributes = declaration->attributes();
  if (attributes.Has(Attr::kPerTask) || IsBarePointee(*declaration) ||
      (HoldsRecords(*declaration) && !attributes.Has(Attr::kStorage))) {
    return declaration->type();
  }
  const DeclaredType object = declaration->type().Innermost();
  return object.Is(Kind::kObject) ? ContentsOf(object) : std::nullopt;
}

Flaw Verify(const Unit& unit) {
  for (const llvm::GlobalVariable& global : unit.ir->globals()) {
    if (!global.use_empty() && ContentsToLayOut(global))
      return "@" + global.getName().str() + " has none";
  }
  return std::nullopt;
}

// It must find every access to a matrix that it transposes. Bindings only have to come first.
bool ReliesOn(const Unit& unit, Property need) {
  return need != Property::kBound &&
         llvm::any_of(unit.ir->globals(), [](const llvm::GlobalVariable& global) {
           const std::optional<DeclaredType> contents =
               global.use_empty() ? std::nullopt : ContentsToLayOut(global);
           return contents && HasTransposedMatrix(*contents);
         });
}

}  // namespace
}  // namespace weft::lay_out_buffers

namespace weft::passes {

const Pass& LayOutBuffers() {
  static constexpr Pass kPass = {
      .name = "lay-out-buffers",
      .summary = "Turn buffers into blocks with offsets and strides",
      .needs = {Property::kInlined, Property::kDirectResources, Property::kBound},
      .provides = {Property::kLaidOut},
      .verify = lay_out_buffers::Verify,
      .relies_on = lay_out_buffers::ReliesOn,
      .run = lay_out_buffers::Run,
  };
  return kPass;
}

}  // namespace weft::passes
