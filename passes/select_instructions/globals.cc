#include "passes/select_instructions/globals.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Operator.h"
#include "passes/select_instructions/annotations.h"
#include "passes/select_instructions/entry_points.h"
#include "pipeline/core/target.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/relaxed.h"

namespace weft::selection {
namespace {

using spv::Decoration;
using spv::StorageClass;

// How many globals may refer to each other in a row, through initializers or decorations.
constexpr unsigned kMaxReferenceDepth = 256;

std::optional<uint32_t> SpecializationId(Declaration declaration) {
  if (const auto id = FindDecoration(declaration.attributes(), Decoration::SpecId)) return id;
  return declaration.attributes().Int(Attr::kVkConstantId);
}

// Memory that the application never sees, and that must have no explicit layout.
bool IsPlainMemory(StorageClass storage) {
  return storage == StorageClass::Private || storage == StorageClass::Workgroup;
}

bool IsOfBuffer(StorageClass storage) {
  return storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer;
}

bool IsSigned(DeclaredType numbers) {
  return numbers.IsScalar() ? numbers.Is(DeclaredType::Kind::kInt) : IsSigned(numbers.element());
}

std::optional<uint64_t> BitsOf(const llvm::Constant* constant) {
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(constant)) {
    return integer->getLimitedValue();
  }
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(constant)) {
    return real->getValueAPF().bitcastToAPInt().getLimitedValue();
  }
  return std::nullopt;
}

Id AddSpecializationConstant(ModuleBuilder& builder, const Type* type, uint64_t bits) {
  if (type->Is(Op::OpTypeBool)) {
    return builder.AddGlobal(bits != 0 ? Op::OpSpecConstantTrue : Op::OpSpecConstantFalse, type,
                             {});
  }
  const uint64_t value = type->is_signed ? llvm::SignExtend64(bits, type->width) : bits;
  Words words = {llvm::Lo_32(value)};
  if (type->width > 32) words.push_back(llvm::Hi_32(value));
  return builder.AddGlobal(Op::OpSpecConstant, type, words);
}

llvm::Constant* WithZerosForUndefined(llvm::Constant* constant) {
  if (!llvm::isa<llvm::ConstantAggregate>(constant)) return constant;
  llvm::SmallVector<llvm::Constant*, 4> parts;
  for (llvm::Value* operand : constant->operand_values()) {
    auto* part = llvm::cast<llvm::Constant>(operand);
    parts.push_back(llvm::isa<llvm::UndefValue>(part)
                        ? llvm::Constant::getNullValue(part->getType())
                        : WithZerosForUndefined(part));
  }
  llvm::Type* type = constant->getType();
  if (auto* array = llvm::dyn_cast<llvm::ArrayType>(type))
    return llvm::ConstantArray::get(array, parts);
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type))
    return llvm::ConstantStruct::get(record, parts);
  return llvm::ConstantVector::get(parts);
}

bool HasPixelShader(const llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& function) {
    const std::optional<Declaration> declaration = Declaration::Of(function);
    return declaration &&
           declaration->attributes().Int(Attr::kEntryPoint) == Word(spv::ExecutionModel::Fragment);
  });
}

// `!spirv.Decorations` is how other front ends give a variable its location or its built-in.
Attributes ForeignDecorations(ModuleBuilder& builder, const llvm::GlobalVariable& global) {
  Attributes attributes = Attributes::Get(global.getContext());
  const llvm::MDNode* list = global.getMetadata("spirv.Decorations");
  if (list == nullptr) return attributes;
  for (const llvm::MDOperand& operand : list->operands()) {
    const auto* decoration = llvm::dyn_cast_or_null<llvm::MDNode>(operand.get());
    const auto arguments =
        decoration != nullptr ? ForeignArguments(decoration->operands()) : std::nullopt;
    if (!arguments) {
      builder.Fail("each of the !spirv.Decorations of '" + global.getName() +
                   "' must be a decoration and its literals");
      break;
    }
    attributes = attributes.With(Attr::kDecorate, *arguments);
  }
  return attributes;
}

bool CanBeInterpolated(const llvm::Type* type) {
  if (type->isAggregateType()) return llvm::all_of(type->subtypes(), CanBeInterpolated);
  return type->isFPOrFPVectorTy() && type->getScalarSizeInBits() <= 32;
}

}  // namespace

bool IsSpecializationConstant(const llvm::GlobalVariable& global) {
  if (!global.isExternallyInitialized()) return false;
  const std::optional<Declaration> declaration = Declaration::Of(global);
  return declaration && SpecializationId(*declaration);
}

void DecorateLinkage(ModuleBuilder& builder, Id id, llvm::StringRef name, bool defined) {
  Words operands;
  spirv::AppendString(operands, name);
  operands.push_back(Word(defined ? spv::LinkageType::Export : spv::LinkageType::Import));
  builder.Decorate(id, Decoration::LinkageAttributes, operands);
}

Id Globals::Constant(llvm::Constant* constant, const Type* type) {
  if (const Id known = constants_.lookup({constant, type})) return known;
  const Id id = MakeConstant(constant, type);
  if (!llvm::isa<llvm::GlobalValue>(constant) && !builder_.failed()) {
    llvm::Constant*& meaning = builder_.facts(id).constant;
    if (meaning == nullptr) meaning = constant;
    // Undefined parts are written as zeros, so <0, undef> and <0, 0> share an id. From then on its
    // zeros are real.
    if (meaning != constant) meaning = WithZerosForUndefined(meaning);
  }
  return constants_[{constant, type}] = id;
}

Id Globals::MakeConstant(llvm::Constant* constant, const Type* type) {
  if (llvm::isa<llvm::UndefValue>(constant)) return Undef(type);
  if (constant->getType()->isTargetExtTy()) return Null(type);
  if (type->IsComposite()) return MakeComposite(constant, type);
  if (auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(constant);
      expression && builder_.kernel()) {
    return MakeExpression(expression, type);
  }
  if (constant->getType()->isVectorTy() && constant->getAggregateElement(0U) != nullptr) {
    return Constant(constant->getAggregateElement(0U), type);
  }
  if (type->Is(Op::OpTypePointer)) {
    if (constant->isNullValue()) return Null(type);
    if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(constant);
        global && builder_.kernel()) {
      return Retyped(Variable(global), type);
    }
  } else if (const std::optional<uint64_t> bits = BitsOf(constant)) {
    return types_.Number(type, *bits);
  }
  builder_.Fail("SPIR-V cannot express this constant of type '" + Describe(constant->getType()) +
                "'");
  return Undef(type);
}

Id Globals::MakeComposite(llvm::Constant* constant, const Type* type) {
  // Short of the null constant, zeros take a word for each element.
  if (constant->isNullValue() && type->IsAggregate()) return Null(type);
  if (type->count > kMaxOperands) {
    builder_.Fail("a constant may have " + llvm::Twine(kMaxOperands) + " elements at most");
    return Undef(type);
  }
  Words parts;
  for (unsigned i = 0; i < type->count; ++i) {
    llvm::Constant* part = constant->getAggregateElement(i);
    if (part == nullptr) {
      builder_.Fail("SPIR-V cannot express this constant of type '" +
                    Describe(constant->getType()) + "'");
      return Undef(type);
    }
    if (llvm::isa<llvm::UndefValue>(part) && !builder_.unit().options.debug.undefined)
      part = llvm::Constant::getNullValue(part->getType());
    parts.push_back(Constant(part, type->Part(i)));
  }
  // An address is known only when the module is loaded.
  const bool is_late = builder_.kernel() && constant->needsRelocation();
  return builder_.InternGlobal(is_late ? Op::OpSpecConstantComposite : Op::OpConstantComposite,
                               type, parts);
}

Id Globals::Operation(Op opcode, const Type* type, llvm::ArrayRef<Id> operands) {
  Words words = {Word(opcode)};
  llvm::append_range(words, operands);
  return builder_.InternGlobal(Op::OpSpecConstantOp, type, words);
}

Id Globals::Retyped(Id pointer, const Type* type) {
  return builder_.TypeOf(pointer) == type ? pointer : Operation(Op::OpBitcast, type, pointer);
}

// An address in a kernel's initializer. Its parts are pointers to bytes.
Id Globals::MakeExpression(llvm::ConstantExpr* expression, const Type* type) {
  const auto operand = [&](unsigned index) {
    llvm::Constant* part = expression->getOperand(index);
    return Constant(part, types_.Plain(part->getType()));
  };
  const Type* plain = types_.Plain(expression->getType());
  const auto make = [&](Op opcode, llvm::ArrayRef<Id> operands) {
    return Retyped(Operation(opcode, plain, operands), type);
  };
  switch (expression->getOpcode()) {
    case llvm::Instruction::GetElementPtr: {
      const llvm::DataLayout& layout = builder_.unit().ir->getDataLayout();
      llvm::APInt offset(layout.getIndexTypeSizeInBits(expression->getType()), 0);
      if (!llvm::cast<llvm::GEPOperator>(expression)->accumulateConstantOffset(layout, offset))
        break;
      return make(Op::OpPtrAccessChain, {operand(0), types_.Number(types_.Int(offset.getBitWidth()),
                                                                   offset.getZExtValue())});
    }
    case llvm::Instruction::AddrSpaceCast:
      if (expression->getOperand(0)->isNullValue()) return Null(type);
      return make(
          plain->storage == StorageClass::Generic ? Op::OpPtrCastToGeneric : Op::OpGenericCastToPtr,
          operand(0));
    case llvm::Instruction::PtrToInt:
      return make(Op::OpConvertPtrToU, operand(0));
    case llvm::Instruction::IntToPtr:
      return make(Op::OpConvertUToPtr, operand(0));
    case llvm::Instruction::Trunc:
      return make(Op::OpUConvert, operand(0));
    case llvm::Instruction::Add:
      return make(Op::OpIAdd, {operand(0), operand(1)});
    case llvm::Instruction::Sub:
      return make(Op::OpISub, {operand(0), operand(1)});
    default:
      break;
  }
  builder_.Fail(llvm::Twine("SPIR-V cannot express a constant '") + expression->getOpcodeName() +
                "' of an address");
  return Undef(type);
}

Id Globals::Undef(const Type* type) { return builder_.InternGlobal(Op::OpUndef, type, {}); }
Id Globals::Null(const Type* type) { return builder_.InternGlobal(Op::OpConstantNull, type, {}); }

Id Globals::Splat(const Type* type, uint64_t bits) {
  const Id scalar = types_.Number(type->Scalar(), bits);
  if (!type->Is(Op::OpTypeVector)) return scalar;
  return builder_.InternGlobal(Op::OpConstantComposite, type, Words(type->count, scalar));
}

Id Globals::Operand(llvm::Constant* constant) {
  if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(constant)) return Variable(global);
  auto* text = llvm::dyn_cast<llvm::ConstantDataArray>(constant);
  if (text != nullptr && text->isString()) return types_.Text(text->getAsString());
  return Constant(constant, types_.Plain(constant->getType()));
}

StorageClass Globals::StorageOf(const llvm::GlobalVariable& global) {
  if (const std::optional<Declaration> declaration = Declaration::Of(global)) {
    for (const Attr id : {Attr::kVkExtStorageClass, Attr::kStorage}) {
      if (const auto storage = declaration->attributes().Int(id)) {
        return static_cast<StorageClass>(*storage);
      }
    }
  }
  if (builder_.kernel()) {
    if (global.getAddressSpace() == 0) {
      builder_.Fail("the global '" + global.getName() + "' needs an address space other than 0");
    }
    return types_.Storage(global.getAddressSpace(), StorageClass::CrossWorkgroup);
  }
  // LLVM's data layout for SPIR-V puts constants in address space 1, and OpenCL's in 2.
  if (global.getAddressSpace() == 1) return StorageClass::Private;
  if (global.getAddressSpace() == 2 && global.hasInitializer()) return StorageClass::Private;
  return types_.Storage(global.getAddressSpace(), StorageClass::Private);
}

Id Globals::Variable(llvm::GlobalVariable* global) {
  if (const Id known = variables_.lookup(global)) return known;
  if (depth_ > kMaxReferenceDepth || builder_.failed()) {
    builder_.Fail("the definition of '" + global->getName() + "' refers to itself");
    return Undef(types_.Pointer(StorageClass::Private, types_.Int(32)));
  }
  ++depth_;
  const std::optional<Declaration> declaration = Declaration::Of(*global);
  // What a decoration refers to must come before its target.
  if (declaration) {
    for (const Attribute decoration : declaration->attributes().All(Attr::kDecorate)) {
      if (auto* other = llvm::dyn_cast_or_null<llvm::GlobalVariable>(decoration.Constant(1))) {
        Variable(other);
      }
    }
  }
  const Id id = IsSpecializationConstant(*global) ? MakeSpecializationConstant(global, *declaration)
                                                  : MakeVariable(global, declaration);
  variables_[global] = id;
  builder_.Name(id, declaration ? declaration->name() : global->getName());
  if (declaration) Annotate(id, declaration->attributes());
  --depth_;
  return id;
}

Id Globals::MakeVariable(llvm::GlobalVariable* global, std::optional<Declaration> declaration) {
  const StorageClass storage = StorageOf(*global);
  const bool plain = !declaration || IsPlainMemory(storage);
  const Type* pointee =
      plain ? types_.Plain(global->getValueType()) : types_.Declared(declaration->type());
  const Type* pointer = types_.Pointer(storage, pointee);

  Words operands = {Word(storage)};
  const bool initialized = builder_.kernel() || storage == StorageClass::Private ||
                           (storage == StorageClass::Output && !declaration);
  if (initialized && global->hasInitializer() &&
      !llvm::isa<llvm::UndefValue>(global->getInitializer())) {
    operands.push_back(Constant(global->getInitializer(), pointee));
  }
  const Location location = declaration ? declaration->location() : Location();
  if (location.line != 0) {
    builder_.Add(Section::kGlobals, Op::OpLine,
                 {builder_.String(location.file), location.line, location.column});
  }
  const Id id = builder_.AddGlobal(Op::OpVariable, pointer, operands);
  if (location.line != 0) builder_.Add(Section::kGlobals, Op::OpNoLine, {});

  // Plain memory is unsigned, and a device would widen a signed value from it with zeros.
  if (declaration && IsRelaxed(declaration->type()) && !(plain && IsSigned(declaration->type())) &&
      !FindDecoration(declaration->attributes(), Decoration::RelaxedPrecision)) {
    builder_.Decorate(id, Decoration::RelaxedPrecision);
  }
  const Attributes foreign = ForeignDecorations(builder_, *global);
  const auto has = [&](Decoration decoration) {
    return FindDecoration(foreign, decoration).has_value();
  };
  Annotate(id, foreign);
  if (!declaration && storage == StorageClass::Input && !has(Decoration::Flat) &&
      !CanBeInterpolated(global->getValueType()) && HasPixelShader(*global->getParent())) {
    builder_.Decorate(id, Decoration::Flat);
  }
  if (global->getName().starts_with("__spirv_BuiltIn") && !declaration &&
      !has(Decoration::BuiltIn)) {
    builder_.Fail("the built-in variable '" + global->getName() +
                  "' needs a BuiltIn in its !spirv.Decorations");
  }
  if (builder_.kernel()) {
    if (global->isConstant() && !has(Decoration::Constant))
      builder_.Decorate(id, Decoration::Constant);
    if (const llvm::MaybeAlign align = global->getAlign(); align && !has(Decoration::Alignment)) {
      builder_.Decorate(id, Decoration::Alignment, {static_cast<uint32_t>(align->value())});
    }
  }
  const bool is_missing = !declaration && global->isDeclaration() && !builder_.kernel() &&
                          storage == StorageClass::Private;
  if (is_missing && !MayImport(builder_.unit())) {
    builder_.Fail("the variable '" + global->getName() + "' is used but never defined");
  }
  if (!declaration && IsOfBuffer(storage) && !has(Decoration::Binding)) {
    builder_.Fail("the variable '" + global->getName() + "' is in no buffer that has a binding");
  }
  if (!declaration && !global->hasLocalLinkage() &&
      (is_missing || builder_.unit().target().links) && storage != StorageClass::Workgroup &&
      !has(Decoration::BuiltIn) && !has(Decoration::LinkageAttributes)) {
    DecorateLinkage(builder_, id, global->getName(), global->hasInitializer());
  }
  return id;
}

Id Globals::MakeSpecializationConstant(llvm::GlobalVariable* global, Declaration declaration) {
  const Type* type = types_.Declared(declaration.type());
  const std::optional<uint64_t> bits =
      global->hasInitializer() ? BitsOf(global->getInitializer()) : 0;
  if (!bits || !declaration.type().IsScalar()) {
    builder_.Fail("the specialization constant '" + declaration.name() +
                  "' must be a scalar with a constant default");
    return Undef(type);
  }
  const Id id = AddSpecializationConstant(builder_, type, *bits);
  if (!FindDecoration(declaration.attributes(), Decoration::SpecId)) {
    builder_.Decorate(id, Decoration::SpecId, *SpecializationId(declaration));
  }
  return id;
}

Id Globals::SpecializationConstant(uint32_t number, llvm::Constant* value) {
  const Type* type = types_.Plain(value->getType());
  const std::optional<uint64_t> bits = BitsOf(value);
  if (!bits || type->IsComposite()) {
    builder_.Fail("a specialization constant must be a scalar with a constant default");
    return Undef(type);
  }
  Id& id = specialized_[{number, value}];
  if (id == 0) {
    id = AddSpecializationConstant(builder_, type, *bits);
    builder_.Decorate(id, Decoration::SpecId, number);
  }
  return id;
}

void Globals::Annotate(Id id, Attributes attributes) {
  Annotations annotations;
  CollectAnnotations(
      builder_, attributes, std::nullopt,
      [&](llvm::Constant* constant) { return Operand(constant); }, annotations);
  selection::Annotate(builder_, id, std::move(annotations));
}

Id Globals::Heap(spv::BuiltIn built_in) {
  if (const Id known = built_ins_.lookup(Word(built_in))) return known;
  constexpr StorageClass kStorage = StorageClass::UniformConstant;
  const Id id = builder_.AddGlobal(Op::OpUntypedVariableKHR,
                                   types_.UntypedPointer(kStorage, types_.Void()), Word(kStorage));
  builder_.Name(id, built_in == spv::BuiltIn::SamplerHeapEXT ? "SamplerDescriptorHeap"
                                                             : "ResourceDescriptorHeap");
  builder_.Decorate(id, Decoration::BuiltIn, Word(built_in));
  return built_ins_[Word(built_in)] = id;
}

Id Globals::BuiltIn(spv::BuiltIn built_in, const Type* type) {
  if (const Id known = built_ins_.lookup(Word(built_in))) return known;
  llvm::Module& module = *builder_.unit().ir;
  for (llvm::GlobalVariable& global : module.globals()) {
    const std::optional<Declaration> declaration = Declaration::Of(global);
    const Attributes attributes =
        declaration ? declaration->attributes() : ForeignDecorations(builder_, global);
    if (FindDecoration(attributes, Decoration::BuiltIn) == Word(built_in) &&
        StorageOf(global) == StorageClass::Input) {
      return built_ins_[Word(built_in)] = Variable(&global);
    }
  }
  const Id id = builder_.AddGlobal(Op::OpVariable, types_.Pointer(StorageClass::Input, type),
                                   Word(StorageClass::Input));
  builder_.Name(id, spirv::EnumerantName(spirv::OperandKind::kBuiltIn, Word(built_in)));
  builder_.Decorate(id, Decoration::BuiltIn, Word(built_in));
  if (builder_.kernel()) builder_.Decorate(id, Decoration::Constant);
  if (type->Scalar()->Is(Op::OpTypeInt) && HasPixelShader(module)) {
    builder_.Decorate(id, Decoration::Flat);
  }
  return built_ins_[Word(built_in)] = id;
}

}  // namespace weft::selection
