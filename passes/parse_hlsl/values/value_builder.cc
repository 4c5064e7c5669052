#include "passes/parse_hlsl/values/value_builder.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/relaxed.h"

namespace weft::hlsl {
namespace {

using Kind = Type::Kind;

bool IsConstant(const llvm::Value* value) { return llvm::isa<llvm::Constant>(value); }

llvm::SmallVector<llvm::Constant*, 8> AsConstants(llvm::ArrayRef<llvm::Value*> values) {
  return llvm::to_vector<8>(llvm::map_range(values, llvm::CastTo<llvm::Constant>));
}

unsigned LengthOf(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 1;
}

bool HasScalars(const Type* type) { return type->IsNumeric() || type->Is(Kind::kEnum); }

// LLVM folds a float that is out of range to poison. Devices saturate, so do that.
llvm::Constant* FoldFloatToInteger(llvm::Constant* value, llvm::Type* to, bool is_signed) {
  if (to->isVectorTy()) {
    llvm::SmallVector<llvm::Constant*, 4> components;
    for (unsigned i = 0; i < LengthOf(to); ++i) {
      components.push_back(
          FoldFloatToInteger(value->getAggregateElement(i), to->getScalarType(), is_signed));
    }
    return llvm::ConstantVector::get(components);
  }
  const auto* number = llvm::dyn_cast<llvm::ConstantFP>(value);
  if (number == nullptr) return llvm::UndefValue::get(to);
  llvm::APSInt result(to->getIntegerBitWidth(), !is_signed);
  bool is_exact = false;
  static_cast<void>(
      number->getValue().convertToInteger(result, llvm::APFloat::rmTowardZero, &is_exact));
  return llvm::ConstantInt::get(to, result);
}

uint64_t WordCount(const Type* type) {
  if (type->Is(Kind::kArray)) return type->count * WordCount(type->element);
  if (!type->Is(Kind::kStruct) || LeafCount(type) == 0) return LeafCount(type);
  return llvm::sum_of(llvm::map_range(MemberTypes(*type->record), WordCount), uint64_t{0});
}

}  // namespace

ValueBuilder::ValueBuilder(llvm::LLVMContext& context, TypeTable& types, const Options& options)
    : types_(types), options_(options), ir_(context) {}

llvm::Type* ValueBuilder::Lower(const Type* type) {
  if (llvm::Type* known = lowered_.lookup(type->plain)) return known;
  llvm::Type* lowered = LowerUncached(type->plain);
  lowered_[type->plain] = lowered;
  return lowered;
}

llvm::Type* ValueBuilder::LowerUncached(const Type* type) {
  switch (type->kind) {
    case Kind::kScalar:
    case Kind::kEnum:
      if (!IsFloat(type->scalar)) return ir_.getIntNTy(BitWidth(type->scalar));
      if (BitWidth(type->scalar) == 16) return ir_.getHalfTy();
      return BitWidth(type->scalar) == 32 ? ir_.getFloatTy() : ir_.getDoubleTy();
    case Kind::kVector:
    case Kind::kMatrix: {
      llvm::Type* scalar = Lower(types_.Get(type->scalar));
      if (type->HasRows()) {
        return llvm::ArrayType::get(llvm::FixedVectorType::get(scalar, type->columns), type->rows);
      }
      return type->components() == 1 ? scalar
                                     : llvm::FixedVectorType::get(scalar, type->components());
    }
    case Kind::kArray:
      return llvm::ArrayType::get(Lower(type->element), type->count);
    case Kind::kStruct: {
      llvm::SmallVector<llvm::Type*, 8> members;
      for (const Type* member : MemberTypes(*type->record)) members.push_back(Lower(member));
      return llvm::StructType::get(ir_.getContext(), members);
    }
    case Kind::kString:
      return ir_.getPtrTy();
    case Kind::kHeapElement:
      return ir_.getInt32Ty();
    case Kind::kObject:
      if (type->IsObject(ObjectKind::Class::kPointer)) return ir_.getInt64Ty();
      if (type->IsObject(ObjectKind::Class::kPatch)) {
        return llvm::ArrayType::get(Lower(type->element), type->count);
      }
      if (type->IsObject(ObjectKind::Class::kHitObject)) return ir_.getInt32Ty();
      if (type->IsObject(ObjectKind::Class::kRayQuery)) return Declare(type).ValueType();
      return HandleType(ir_.getContext(), Declare(type).ToString());
    default:
      return Declare(type).ValueType();
  }
}

llvm::Constant* ValueBuilder::Integer(int64_t value, const Type* type) {
  return llvm::ConstantInt::get(Lower(type), value, /*IsSigned=*/true, /*ImplicitTrunc=*/true);
}

llvm::Value* ValueBuilder::Operation(IrOp operation, llvm::Type* result,
                                     llvm::ArrayRef<llvm::Value*> operands) {
  if (RowOf(operation).fold != nullptr && !operands.empty() && llvm::all_of(operands, IsConstant)) {
    if (llvm::Constant* folded = FoldOperation(operation, result, AsConstants(operands)))
      return folded;
  }
  return CallUnfolded(operation, result, operands);
}

llvm::AllocaInst* ValueBuilder::Temporary(llvm::Type* type) {
  // Just after the entry token, which must come first.
  llvm::BasicBlock& entry = ir_.GetInsertBlock()->getParent()->getEntryBlock();
  auto* variable = new llvm::AllocaInst(type, 0, nullptr, llvm::Align(4));
  const bool has_token = !entry.empty() && entry.front().getType()->isTokenTy();
  variable->insertInto(&entry, has_token ? std::next(entry.begin()) : entry.begin());
  variable->setDebugLoc(ir_.getCurrentDebugLocation());
  return variable;
}

llvm::Value* ValueBuilder::DeviceAddress(llvm::Value* address, const Type* pointee,
                                         uint32_t alignment) {
  llvm::GlobalVariable* carrier = pointees_.lookup(pointee);
  if (carrier == nullptr) {
    carrier = new llvm::GlobalVariable(module(), ir_.getInt8Ty(), /*isConstant=*/false,
                                       llvm::GlobalValue::ExternalLinkage, nullptr, "pointee");
    const Attributes attributes = Attributes::Get(ir_.getContext()).With(Attr::kPointee);
    Declaration::Get("", Declare(pointee), attributes).AttachTo(*carrier);
    pointees_[pointee] = carrier;
  }
  return CallOperation(ir_, IrOp::kAddress, ir_.getPtrTy(),
                       {address, carrier, ir_.getInt32(alignment)});
}

llvm::Value* ValueBuilder::Relax(llvm::Value* value, const Type* type) {
  if (!type->IsNumeric() || !IsRelaxed(type->scalar)) return value;
  if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(value)) {
    MarkRelaxed(*instruction,
                IsFloat(type->scalar) ? std::nullopt : std::optional(IsSigned(type->scalar)));
  }
  return value;
}

llvm::Value* ValueBuilder::Precise(llvm::Value* value, bool is_precise) {
  if (!is_precise || IsConstant(value)) return value;
  return Operation(IrOp::kPrecise, value->getType(), value);
}

llvm::Value* ValueBuilder::ConvertScalars(llvm::Value* value, Scalar from, Scalar to) {
  if (from == to) return value;
  llvm::Type* target = value->getType()->getWithNewType(Lower(types_.Get(to)));
  if (to == Scalar::kBool) {
    llvm::Value* zero = llvm::Constant::getNullValue(value->getType());
    return IsFloat(from) ? ir_.CreateFCmpUNE(value, zero) : ir_.CreateICmpNE(value, zero);
  }
  if (!IsFloat(from) && !IsFloat(to)) return ir_.CreateIntCast(value, target, IsSigned(from));
  if (!IsFloat(from)) {
    return IsSigned(from) ? ir_.CreateSIToFP(value, target) : ir_.CreateUIToFP(value, target);
  }
  if (IsFloat(to)) return ir_.CreateFPCast(value, target);
  if (auto* constant = llvm::dyn_cast<llvm::Constant>(value)) {
    return FoldFloatToInteger(constant, target, IsSigned(to));
  }
  return IsSigned(to) ? ir_.CreateFPToSI(value, target) : ir_.CreateFPToUI(value, target);
}

// Between numeric shapes over one scalar; `value` has at least as many components.
llvm::Value* ValueBuilder::Reshape(Value value, const Type* to) {
  llvm::Type* from = value.ir->getType();
  llvm::Type* target = Lower(to);
  if (from == target) return value.ir;
  const auto shorten = [&](llvm::Value* vector, unsigned length) {
    return Swizzle(vector, llvm::to_vector<4>(llvm::seq<int>(0, static_cast<int>(length))));
  };
  if (!from->isArrayTy() && !target->isArrayTy()) return shorten(value.ir, to->components());
  if (from->isArrayTy() && (to->Is(Kind::kMatrix) || to->components() == 1)) {
    llvm::SmallVector<llvm::Value*, 4> rows;
    for (unsigned i = 0; i < to->rows; ++i) {
      rows.push_back(shorten(ir_.CreateExtractValue(value.ir, i), to->columns));
    }
    return target->isArrayTy() ? Aggregate(target, rows) : Gather(rows);
  }
  llvm::SmallVector<Value, 16> leaves;
  Flatten(value, leaves);
  llvm::ArrayRef<Value> rest = leaves;
  return Assemble(to, rest);
}

llvm::Value* ValueBuilder::Fill(Value scalar, const Type* to) {
  llvm::Type* target = Lower(to);
  auto* constant = llvm::dyn_cast<llvm::Constant>(scalar.ir);
  if (constant != nullptr && constant->isNullValue() && !target->isTargetExtTy()) {
    return llvm::Constant::getNullValue(target);
  }
  if (HasScalars(to)) {
    return Splat(ConvertScalars(scalar.ir, scalar.type->scalar, to->scalar), target);
  }
  if (to->Is(Kind::kArray)) {
    return Aggregate(target, llvm::SmallVector<llvm::Value*>(to->count, Fill(scalar, to->element)));
  }
  if (to->IsObject(ObjectKind::Class::kPointer)) {
    return ConvertScalars(scalar.ir, scalar.type->scalar, Scalar::kUint64);
  }
  if (!to->Is(Kind::kStruct)) return llvm::UndefValue::get(target);
  const llvm::SmallVector<Value> leaves(LeafCount(to), scalar);
  llvm::ArrayRef<Value> rest = leaves;
  return AssembleStruct(to, rest, BitFields::kInWords);
}

llvm::Value* ValueBuilder::Convert(Value value, const Type* to) {
  const Type* from = value.type;
  if (from->plain == to->plain || to->Is(Kind::kVoid)) return value.ir;
  if (HasScalars(from) && from->components() == 1) return Fill(value, to);
  if (from->IsNumeric() && HasScalars(to)) {
    return ByRows(Reshape(value, types_.WithScalar(to, from->scalar)),
                  [&](llvm::ArrayRef<llvm::Value*> row) {
                    return ConvertScalars(row[0], from->scalar, to->scalar);
                  });
  }
  if (from->IsObject(ObjectKind::Class::kPointer) && HasScalars(to)) {
    return Convert({value.ir, types_.Get(Scalar::kUint64)}, to);
  }
  if (from->Is(Kind::kObject) && to->Is(Kind::kObject) && Lower(from) == Lower(to)) return value.ir;
  if (from->Is(Kind::kStruct) && to->Is(Kind::kScalar)) {
    const Type* first = MemberTypes(*from->record).front();
    if (LeafCount(first) != 0) return Convert({ir_.CreateExtractValue(value.ir, 0), first}, to);
  }
  const auto is_aggregate = [](const Type* type) {
    return type->Is(Kind::kStruct) || type->Is(Kind::kArray);
  };
  if (!is_aggregate(from) && !is_aggregate(to)) return llvm::UndefValue::get(Lower(to));
  // A cast takes and gives bit-fields by the word, where there are words enough.
  const BitFields bits = WordCount(from) >= WordCount(to) ? BitFields::kInWords : BitFields::kApart;
  llvm::SmallVector<Value, 16> leaves;
  Flatten(value, leaves, bits);
  llvm::ArrayRef<Value> rest = leaves;
  return Assemble(to, rest, bits);
}

void ValueBuilder::Flatten(Value value, llvm::SmallVectorImpl<Value>& leaves, BitFields bits) {
  const Type* type = value.type;
  const auto member = [&](unsigned index) { return ir_.CreateExtractValue(value.ir, index); };
  if (LeafCount(type) == 0) return;
  if (type->IsNumeric() && value.ir->getType()->isArrayTy()) {
    const Type* row = types_.Vector(type->scalar, type->columns);
    for (unsigned i = 0; i < type->rows; ++i) Flatten({member(i), row}, leaves, bits);
  } else if (type->IsNumeric()) {
    for (unsigned i = 0; i < type->components(); ++i) {
      leaves.push_back({Swizzle(value.ir, static_cast<int>(i)), types_.Get(type->scalar)});
    }
  } else if (type->Is(Kind::kArray)) {
    for (unsigned i = 0; i < type->count; ++i) Flatten({member(i), type->element}, leaves, bits);
  } else if (type->Is(Kind::kStruct)) {
    if (type->record->base != nullptr) Flatten({member(0), type->record->base}, leaves, bits);
    for (const Field& field : type->record->fields) {
      if (bits == BitFields::kApart) {
        Flatten({ExtractBits(member(field.index), field), field.type}, leaves, bits);
      } else if (field.bit_offset == 0) {
        Flatten({member(field.index), field.member_type()}, leaves, bits);
      }
    }
  } else {
    leaves.push_back(value);
  }
}

llvm::Value* ValueBuilder::Assemble(const Type* type, llvm::ArrayRef<Value>& leaves,
                                    BitFields bits) {
  llvm::Type* target = Lower(type);
  if (LeafCount(type) == 0) return llvm::Constant::getNullValue(target);
  if (type->Is(Kind::kStruct)) return AssembleStruct(type, leaves, bits);
  const auto parts = [&](const Type* part, unsigned count) {
    llvm::SmallVector<llvm::Value*, 4> values;
    for (unsigned i = 0; i < count; ++i) values.push_back(Assemble(part, leaves, bits));
    return values;
  };
  if (type->Is(Kind::kArray)) return Aggregate(target, parts(type->element, type->count));
  if (type->IsNumeric() && target->isArrayTy()) {
    return Aggregate(target, parts(types_.Vector(type->scalar, type->columns), type->rows));
  }
  if (target->isVectorTy()) return Gather(parts(types_.Get(type->scalar), type->components()));
  return Convert(leaves.consume_front(), type);
}

llvm::Value* ValueBuilder::AssembleStruct(const Type* type, llvm::ArrayRef<Value>& leaves,
                                          BitFields bits) {
  llvm::SmallVector<llvm::Value*, 8> members;
  if (type->record->base != nullptr) members.push_back(Assemble(type->record->base, leaves, bits));
  for (const Field& field : type->record->fields) {
    if (field.bit_width == 0) {
      members.push_back(Precise(Assemble(field.type, leaves, bits), field.is_precise));
      continue;
    }
    if (bits == BitFields::kInWords) {
      if (field.bit_offset == 0) members.push_back(Assemble(field.word, leaves, bits));
      continue;
    }
    llvm::Value* value = Assemble(field.type, leaves, bits);
    if (field.index == members.size()) members.push_back(Integer(0, field.word));
    members.back() = InsertBits(members.back(), field, value);
  }
  return Aggregate(Lower(type), members);
}

llvm::Value* ValueBuilder::Aggregate(llvm::Type* type, llvm::ArrayRef<llvm::Value*> members) {
  // Start from the constant members: folding them in one by one would take quadratic time.
  llvm::SmallVector<llvm::Constant*, 8> constants;
  for (llvm::Value* member : members) {
    auto* constant = llvm::dyn_cast<llvm::Constant>(member);
    constants.push_back(constant != nullptr ? constant : llvm::PoisonValue::get(member->getType()));
  }
  llvm::Value* whole =
      type->isArrayTy() ? llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(type), constants)
                        : llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(type), constants);
  for (unsigned i = 0; i < members.size(); ++i) {
    if (!IsConstant(members[i])) whole = ir_.CreateInsertValue(whole, members[i], i);
  }
  return whole;
}

llvm::Value* ValueBuilder::ByRows(
    llvm::ArrayRef<llvm::Value*> operands,
    llvm::function_ref<llvm::Value*(llvm::ArrayRef<llvm::Value*>)> function) {
  if (operands.empty() || !operands[0]->getType()->isArrayTy()) return function(operands);
  llvm::SmallVector<llvm::Value*, 4> results;
  for (unsigned i = 0; i < operands[0]->getType()->getArrayNumElements(); ++i) {
    llvm::SmallVector<llvm::Value*, 3> rows;
    for (llvm::Value* operand : operands) {
      rows.push_back(operand->getType()->isArrayTy() ? ir_.CreateExtractValue(operand, i)
                                                     : operand);
    }
    results.push_back(function(rows));
  }
  return Aggregate(llvm::ArrayType::get(results[0]->getType(), results.size()), results);
}

llvm::Value* ValueBuilder::Splat(llvm::Value* value, llvm::Type* shape) {
  if (!shape->isArrayTy()) {
    return shape->isVectorTy() ? ir_.CreateVectorSplat(LengthOf(shape), value) : value;
  }
  llvm::Value* row = Splat(value, shape->getArrayElementType());
  const llvm::SmallVector<llvm::Value*, 4> rows(shape->getArrayNumElements(), row);
  return Aggregate(llvm::ArrayType::get(row->getType(), rows.size()), rows);
}

llvm::Value* ValueBuilder::Gather(llvm::ArrayRef<llvm::Value*> components) {
  if (components.size() == 1) return components[0];
  if (llvm::all_of(components, IsConstant)) {
    return llvm::ConstantVector::get(AsConstants(components));
  }
  llvm::Value* vector = llvm::PoisonValue::get(
      llvm::FixedVectorType::get(components[0]->getType(), components.size()));
  for (unsigned i = 0; i < components.size(); ++i) {
    vector = ir_.CreateInsertElement(vector, components[i], i);
  }
  return vector;
}

llvm::Value* ValueBuilder::Swizzle(llvm::Value* vector, llvm::ArrayRef<int> components) {
  if (!vector->getType()->isVectorTy()) {
    return components.size() == 1 ? vector : ir_.CreateVectorSplat(components.size(), vector);
  }
  if (components.size() == 1) return ir_.CreateExtractElement(vector, components[0]);
  const bool is_identity =
      llvm::equal(components, llvm::seq<int>(0, static_cast<int>(LengthOf(vector->getType()))));
  return is_identity ? vector : ir_.CreateShuffleVector(vector, components);
}

llvm::Value* ValueBuilder::Components(Value value, llvm::ArrayRef<int> components) {
  if (!value.type->HasRows()) return Swizzle(value.ir, components);
  llvm::SmallVector<llvm::Value*, 4> scalars;
  for (const unsigned component : components) {
    llvm::Value* row = ir_.CreateExtractValue(value.ir, component / value.type->columns);
    scalars.push_back(ir_.CreateExtractElement(row, component % value.type->columns));
  }
  return Gather(scalars);
}

llvm::Value* ValueBuilder::ExtractBits(llvm::Value* word, const Field& field) {
  if (field.bit_width == 0) return word;
  const unsigned width = word->getType()->getIntegerBitWidth();
  if (field.has_sign) {
    llvm::Value* high = ir_.CreateShl(word, width - field.bit_offset - field.bit_width);
    return ir_.CreateAShr(high, width - field.bit_width);
  }
  llvm::Value* bits = ir_.CreateAnd(ir_.CreateLShr(word, field.bit_offset),
                                    llvm::APInt::getLowBitsSet(width, field.bit_width));
  return ConvertScalars(bits, field.word->scalar, field.type->scalar);
}

llvm::Value* ValueBuilder::InsertBits(llvm::Value* word, const Field& field, llvm::Value* bits) {
  if (field.bit_width == 0) return bits;
  const llvm::APInt mask = llvm::APInt::getBitsSet(
      word->getType()->getIntegerBitWidth(), field.bit_offset, field.bit_offset + field.bit_width);
  bits = ConvertScalars(bits, field.type->scalar, field.word->scalar);
  llvm::Value* kept = ir_.CreateAnd(word, ~mask);
  return ir_.CreateOr(kept, ir_.CreateAnd(ir_.CreateShl(bits, field.bit_offset), mask));
}

}  // namespace weft::hlsl
