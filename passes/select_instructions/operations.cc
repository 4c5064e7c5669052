// A `spirv.*` call is one instruction, whose operands the grammar sorts into ids and literals.
// What the grammar leaves unsaid is here: which operands are sampled images or pointers, and where
// the types of operands and result must agree with an image's or a pointer's.

#include "pipeline/ir/operations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "passes/select_instructions/composites.h"
#include "passes/select_instructions/conversions.h"
#include "passes/select_instructions/memory.h"
#include "passes/select_instructions/selector.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/relaxed.h"
#include "spirv/unified1/GLSL.std.450.h"

namespace weft::selection {
namespace {

using spirv::Category;
using spirv::InstructionClass;
using spirv::OperandKind;
using ImageOperands = spv::ImageOperandsMask;

constexpr uint32_t kConstantOffsets =
    Word(ImageOperands::ConstOffset | ImageOperands::ConstOffsets);
constexpr uint32_t kOffsets =
    kConstantOffsets | Word(ImageOperands::Offset | ImageOperands::Offsets);

// Texels as the components that an image holds, or back. Those differ in signedness or width.
Id ConvertTexels(Selector& s, Id texels, const Type* to, bool is_signed) {
  const Type* from = s.TypeOf(texels);
  if (from->Scalar()->opcode != to->Scalar()->opcode) {
    return s.Fail(to, "the texels of this operation are not of the image's kind");
  }
  if (from->Scalar()->width == to->Scalar()->width) return texels;
  if (to->Scalar()->Is(Op::OpTypeFloat)) return s.Pure(Op::OpFConvert, to, texels);
  return is_signed ? s.Pure(Op::OpSConvert, to, texels)
                   : s.Pure(Op::OpUConvert, s.types.WithSign(to, false), texels);
}

class Operation {
 public:
  Operation(Selector& s, llvm::CallInst& call, const Callee& callee)
      : s_(s), call_(call), callee_(callee), row_(OperationOf(&call)), arguments_(call.args()) {
    if (callee.kind == Callee::Kind::kInstruction) {
      opcode_ = callee.grammar->Opcode();
      class_ = callee.grammar->instruction_class;
    }
  }

  Id Select() {
    if (opcode_ == Op::OpArrayLength && call_.arg_size() == 1) return SelectArrayLength();
    if (opcode_ == Op::OpImageTexelPointer) return SelectTexelPointer();
    if (opcode_ == Op::OpAllocateNodePayloadsAMDX || opcode_ == Op::OpIsNodePayloadValidAMDX) {
      return SelectOnNodeOutput();
    }
    if (opcode_ == Op::OpSpecConstant) return SelectSpecializationConstant();
    if (opcode_ == Op::OpSampledImage && s_.builder.kernel()) return Combine(call_);
    if (opcode_ == Op::OpExtInst) words_ = {s_.builder.Import(callee_.set), callee_.number};
    if (callee_.grammar != nullptr) {
      AddOperands(callee_.grammar->Operands());
    } else {
      while (!arguments_.empty()) AddId();
    }
    if (!arguments_.empty()) Malformed();
    if (s_.builder.failed()) return 0;
    if (opcode_ != Op::OpExtInst && !callee_.grammar->has_type) {
      return s_.Emit(opcode_, nullptr, {}, words_);
    }
    if (image_ != nullptr && row_.Has(OperationRow::kGivesTexels)) return EmitTexels();
    if (class_ == InstructionClass::kConstantCreation) {
      return s_.builder.InternGlobal(opcode_, ResultType(), words_);
    }
    const Id result = s_.Emit(opcode_, ResultType(), {}, words_);
    if (callee_.rounding != nullptr) {
      s_.builder.Decorate(result, spv::Decoration::FPRoundingMode, callee_.rounding->value);
    }
    return call_.getType()->isVoidTy() ? 0 : AsValue(s_, result, call_.getType());
  }

 private:
  void Malformed() {
    s_.builder.Fail("the operands of '" + OperationName(&call_) + "' do not fit the instruction");
  }

  llvm::Value* Next() {
    if (arguments_.empty()) {
      Malformed();
      return llvm::ConstantInt::get(llvm::Type::getInt32Ty(call_.getContext()), 0);
    }
    llvm::Value* argument = *arguments_.begin();
    arguments_ = llvm::drop_begin(arguments_);
    return argument;
  }

  const Type* ResultType() {
    // An extended instruction may give either sign, and a relaxed one must give its own.
    if (opcode_ == Op::OpExtInst && callee_.grammar != nullptr &&
        RelaxedSign(call_.getMetadata(kRelaxedMetadata)).value_or(false)) {
      return s_.types.WithSign(s_.PlainOf(&call_), true);
    }
    if (opcode_ == Op::OpRayQueryGetIntersectionTriangleVertexPositionsKHR ||
        opcode_ == Op::OpHitObjectGetIntersectionTriangleVertexPositionsEXT) {
      return s_.types.TriangleCorners();
    }
    return pointee_ != nullptr && pointee_->Is(Op::OpTypeInt) &&
                   call_.getType()->isIntegerTy(pointee_->width) &&
                   class_ == InstructionClass::kAtomic
               ? pointee_
               : s_.PlainOf(&call_);
  }

  void AddOperands(std::span<const spirv::Operand> operands) {
    for (const spirv::Operand operand : operands) {
      if (operand.quantifier == spirv::Quantifier::kOne) {
        AddOperand(operand.kind);
        continue;
      }
      while (!arguments_.empty()) {
        AddOperand(operand.kind);
        if (operand.quantifier == spirv::Quantifier::kOptional) break;
      }
    }
  }

  void AddOperand(OperandKind kind) {
    const Category category = spirv::CategoryOf(kind);
    if (category == Category::kId) return AddId();
    if (kind == OperandKind::kLiteralString) {
      return spirv::AppendString(words_, StringOperand(s_, Next()));
    }
    auto* number = llvm::dyn_cast<llvm::ConstantInt>(Next());
    if (number == nullptr) {
      return s_.builder.Fail("the " + llvm::Twine(spirv::KindName(kind)) + " operand of '" +
                             OperationName(&call_) + "' must be a constant");
    }
    const uint32_t value = number->getLimitedValue(UINT32_MAX);
    words_.push_back(value);
    if (category == Category::kValueEnum) AddParameters(kind, value);
    if (category != Category::kBitEnum) return;
    for (uint32_t rest = value; rest != 0; rest &= rest - 1) AddParameters(kind, rest & -rest);
  }

  void AddParameters(OperandKind kind, uint32_t value) {
    const spirv::Entry* enumerant = spirv::FindEnumerant(kind, value);
    if (enumerant == nullptr) return Malformed();
    if (kind != OperandKind::kImageOperands || (value & kOffsets) == 0) {
      return AddOperands(enumerant->Operands());
    }
    llvm::Value* offset = Next();
    if ((value & kConstantOffsets) != 0 && !llvm::isa<llvm::Constant>(offset)) {
      return s_.builder.Fail("a texture's offset must be a compile-time constant");
    }
    // Offsets are signed, which matters to tools that turn SPIR-V into another language.
    const Type* type = s_.PlainOf(offset);
    const Id id = llvm::isa<llvm::Constant>(offset) ? s_.Get(offset, s_.types.WithSign(type, true))
                                                    : s_.Get(offset);
    words_.push_back(s_.Use(id));
  }

  void AddId() {
    llvm::Type* stated = arguments_.empty() ? nullptr : StatedPointee(*arguments_.begin());
    llvm::Value* argument = Next();
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(argument);
        call != nullptr && s_.builder.kernel() && OperationName(call) == "spirv.OpSampledImage") {
      return words_.push_back(s_.Use(Combine(*call)));
    }
    // A value stands for its type.
    if (opcode_ == Op::OpCooperativeMatrixLengthKHR)
      return words_.push_back(s_.PlainOf(argument)->id);
    llvm::Type* type = argument->getType();
    const Id id = IsHandleType(type)    ? Resource(argument)
                  : type->isPointerTy() ? Pointer(argument, stated)
                                        : Value(argument);
    words_.push_back(s_.Use(id));
  }

  // A kernel's OpSampledImage, which has to be in the block that uses it.
  Id Combine(llvm::CallInst& call) {
    if (call.arg_size() != 2) return s_.Unsupported(call);
    const Id image = s_.Get(call.getArgOperand(0));
    return s_.Shared(Op::OpSampledImage, s_.types.SampledImage(s_.TypeOf(image)), image,
                     s_.Get(call.getArgOperand(1)));
  }

  Id Value(llvm::Value* argument) {
    if (opcode_ == Op::OpImageWrite && words_.size() == 2 && image_ != nullptr) {
      const Id texel = s_.Get(argument);
      const Type* type = s_.types.Vector(image_->element, s_.TypeOf(texel)->Lanes());
      return Convert(s_, ConvertTexels(s_, texel, type, image_->element->is_signed), type);
    }
    // An atomic's values come after its pointer, scope and semantics.
    const size_t first_value = opcode_ == Op::OpAtomicCompareExchange ? 4 : 3;
    if (class_ == InstructionClass::kAtomic && pointee_ != nullptr &&
        words_.size() >= first_value) {
      return s_.Get(argument, pointee_);
    }
    // Coordinates and the like may have either signedness.
    return image_ != nullptr ? s_.Get(argument) : s_.GetPlain(argument);
  }

  Id Derived(Op opcode, const Type* type, Id first, Id second = 0) {
    const Id id = s_.Shared(opcode, type, first, second);
    s_.builder.facts(id).non_uniform =
        s_.builder.facts(first).non_uniform || s_.builder.facts(second).non_uniform;
    return id;
  }

  Id Resource(llvm::Value* handle) {
    const Id resource = LoadResource(s_, handle);
    const Type* type = s_.TypeOf(resource);
    const bool combined = type->Is(Op::OpTypeSampledImage);
    if (opcode_ == Op::OpExtInst || (!combined && !type->Is(Op::OpTypeImage))) return resource;
    image_ = combined ? type->element : type;
    if (!row_.Has(OperationRow::kSamples)) {
      return combined ? Derived(Op::OpImage, image_, resource) : resource;
    }
    llvm::Value* sampler_handle = Next();
    const Id sampler = LoadResource(s_, sampler_handle);
    // Each half of a combined image sampler is a variable of its own, at the same binding.
    if (combined && !s_.TypeOf(sampler)->Is(Op::OpTypeSampler)) return resource;
    const Id image = combined ? Derived(Op::OpImage, image_, resource) : resource;
    return Derived(Op::OpSampledImage, s_.types.SampledImage(image_), image, sampler);
  }

  // The type of the memory that a pointer operand must lead to, or null for whatever it points to.
  llvm::Type* AccessedType() const {
    if (class_ == InstructionClass::kAtomic) {
      return call_.getType()->isVoidTy() ? call_.getArgOperand(call_.arg_size() - 1)->getType()
                                         : call_.getType();
    }
    const bool interpolates = callee_.set == "GLSL.std.450" &&
                              callee_.number >= GLSLstd450InterpolateAtCentroid &&
                              callee_.number <= GLSLstd450InterpolateAtOffset;
    return interpolates || opcode_ == Op::OpLoad ? call_.getType() : nullptr;
  }

  Id Pointer(llvm::Value* pointer, llvm::Type* stated) {
    if (opcode_ == Op::OpExtInst && callee_.grammar == nullptr) {
      return s_.builder.String(StringOperand(s_, pointer));
    }
    llvm::Type* accessed = stated != nullptr ? stated : AccessedType();
    Id id = accessed != nullptr ? PointerTo(s_, pointer, accessed) : s_.Get(pointer);
    if (s_.builder.failed() || !s_.TypeOf(id)->Is(Op::OpTypePointer)) return id;
    // A ray query may be the first member of something, with the path folded away.
    const Type* first = s_.TypeOf(id)->element;
    unsigned depth = 0;
    for (; first->Part(0) != first; first = first->Part(0)) ++depth;
    if (first->Is(Op::OpTypeRayQueryKHR) && depth != 0) {
      id = AccessChain(s_, id, Words(depth, s_.types.Uint(0)));
    }
    pointee_ = s_.TypeOf(id)->element;
    return id;
  }

  Id EmitTexels() {
    const Type* wanted = s_.PlainOf(&call_);
    const bool sparse = wanted->Is(Op::OpTypeStruct) && wanted->count == 2;
    const Type* wanted_texels = sparse ? wanted->members[1] : wanted;
    const Type* type = s_.types.Vector(image_->element, wanted_texels->Lanes());
    const bool is_signed = image_->element->is_signed;
    if (!sparse) {
      return ConvertTexels(s_, s_.Emit(opcode_, type, {}, words_), wanted_texels, is_signed);
    }
    const Id pair = s_.Emit(opcode_, s_.types.Struct({wanted->members[0], type}), {}, words_);
    if (type->Scalar()->width == wanted_texels->Scalar()->width) return pair;
    return Construct(
        s_, wanted,
        {Extract(s_, pair, 0U), ConvertTexels(s_, Extract(s_, pair, 1), wanted_texels, is_signed)});
  }

  // The first operand is a global that only carries the type of the output's payloads.
  Id SelectOnNodeOutput() {
    auto* output = llvm::dyn_cast<llvm::GlobalVariable>(Next());
    const std::optional<Declaration> declaration = output ? Declaration::Of(*output) : std::nullopt;
    if (!declaration) return s_.Unsupported(call_);
    const Type* payloads = s_.types.Declared(declaration->type());
    const bool allocates = opcode_ == Op::OpAllocateNodePayloadsAMDX;
    const Type* pointer = s_.types.Pointer(spv::StorageClass::NodePayloadAMDX, payloads);
    // The extension asks for the type itself, which the validator refuses. DXC gives a value too.
    if (!allocates) words_.push_back(s_.globals.Undef(pointer));
    while (!arguments_.empty()) AddId();
    return s_.Emit(opcode_, allocates ? pointer : s_.types.Bool(), {}, words_);
  }

  // The operands are its SpecId and its default.
  Id SelectSpecializationConstant() {
    auto* number = llvm::dyn_cast<llvm::ConstantInt>(Next());
    auto* value = llvm::dyn_cast<llvm::Constant>(Next());
    if (number == nullptr || value == nullptr || value->getType() != call_.getType()) {
      return s_.Fail(
          s_.PlainOf(&call_),
          "a specialization constant needs a constant id, and a constant default of its own type");
    }
    return s_.globals.SpecializationConstant(number->getLimitedValue(UINT32_MAX), value);
  }

  Id SelectArrayLength() {
    const Id block = s_.Get(Next());
    const Type* pointer = s_.TypeOf(block);
    if (!pointer->Is(Op::OpTypePointer) || pointer->element->members.empty()) {
      return s_.Unsupported(call_);
    }
    return s_.Pure(Op::OpArrayLength, s_.PlainOf(&call_), block, pointer->element->count - 1);
  }

  Id SelectTexelPointer() {
    const Id image = s_.Get(Next());
    const Type* pointer = s_.TypeOf(image);
    if (!pointer->Is(Op::OpTypePointer) || !pointer->element->Is(Op::OpTypeImage)) {
      return s_.Unsupported(call_);
    }
    if (pointer->untyped) {
      return s_.Pure(Op::OpUntypedImageTexelPointerEXT,
                     s_.types.UntypedPointer(spv::StorageClass::Image, pointer->element->element),
                     {pointer->element->id, image, s_.Get(Next()), s_.Get(Next())});
    }
    const Id texel =
        s_.Pure(opcode_, s_.types.Pointer(spv::StorageClass::Image, pointer->element->element),
                {image, s_.Get(Next()), s_.Get(Next())});
    s_.builder.facts(texel).non_uniform = s_.builder.facts(image).non_uniform;
    return texel;
  }

  Selector& s_;
  llvm::CallInst& call_;
  const Callee& callee_;
  const OperationRow& row_;
  llvm::iterator_range<llvm::Use*> arguments_;  // those still to come
  Op opcode_ = Op::OpExtInst;
  InstructionClass class_ = InstructionClass::kExtension;
  Words words_;
  const Type* image_ = nullptr;    // among the operands so far
  const Type* pointee_ = nullptr;  // likewise
};

}  // namespace

Id SelectOperation(Selector& s, llvm::CallInst& call, const Callee& callee) {
  return Operation(s, call, callee).Select();
}

llvm::StringRef StringOperand(Selector& s, llvm::Value* operand) {
  auto* global = llvm::dyn_cast<llvm::GlobalVariable>(operand);
  if (global != nullptr && global->hasInitializer()) {
    if (global->getInitializer()->isNullValue()) return "";
    auto* text = llvm::dyn_cast<llvm::ConstantDataArray>(global->getInitializer());
    if (text != nullptr && text->isString()) return text->getAsString().split('\0').first;
  }
  s.builder.Fail("this operand must be a string literal");
  return "";
}

}  // namespace weft::selection
