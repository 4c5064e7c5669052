#include "pipeline/ir/ports.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft {
namespace {

using Builder = llvm::IRBuilderBase;
using Path = llvm::ArrayRef<llvm::Value*>;

llvm::GlobalVariable* GlobalIn(Declaration leaf, Attr id) {
  const std::optional<Attribute> attribute = leaf.attributes().Find(id);
  return attribute ? llvm::dyn_cast_or_null<llvm::GlobalVariable>(attribute->Constant()) : nullptr;
}

bool IsLeaf(Declaration port) {
  return !port.type().Is(DeclaredType::Kind::kStruct) || port.attributes().Has(Attr::kVariable);
}

Declaration FieldAt(Declaration port, const llvm::Value* index) {
  return port.type().field(llvm::cast<llvm::ConstantInt>(index)->getZExtValue());
}

llvm::Value* BuildParts(Builder& builder, llvm::Type* type,
                        llvm::function_ref<llvm::Value*(llvm::Type*, unsigned)> part) {
  llvm::Value* whole = llvm::PoisonValue::get(type);
  for (unsigned i = 0; i < PartCount(type); ++i) {
    whole = InsertPart(builder, whole, part(PartType(type, i), i), i);
  }
  return whole;
}

// Between types of one shape. Integers in built-ins are never negative.
llvm::Value* Convert(Builder& builder, llvm::Value* value, llvm::Type* type) {
  if (value->getType() == type) return value;
  if (type->isAggregateType()) {
    return BuildParts(builder, type, [&](llvm::Type* part, unsigned i) {
      return Convert(builder, ExtractPart(builder, value, i), part);
    });
  }
  if (type->isIntOrIntVectorTy(1)) {
    llvm::Value* zero = llvm::Constant::getNullValue(value->getType());
    return value->getType()->isFPOrFPVectorTy() ? builder.CreateFCmpUNE(value, zero)
                                                : builder.CreateICmpNE(value, zero);
  }
  return builder.CreateCast(llvm::CastInst::getCastOpcode(value, false, type, false), value, type);
}

llvm::Value* Index32(Builder& builder, llvm::Value* index) {
  return builder.CreateZExtOrTrunc(index, builder.getInt32Ty());
}

llvm::Value* AddScaled(Builder& builder, llvm::Value* base, llvm::Value* index, uint64_t scale) {
  index = Index32(builder, index);
  if (scale != 1) index = builder.CreateMul(index, builder.getInt32(scale));
  return base == builder.getInt32(0) ? index : builder.CreateAdd(base, index);
}

// One leaf's way into its variable.
class Leaf {
 public:
  Leaf(Builder& builder, Declaration leaf, llvm::Value* vertex)
      : builder_(builder),
        leaf_(leaf),
        variable_(GlobalIn(leaf, Attr::kVariable)),
        first_(leaf.attributes().Int(Attr::kFirst)),
        vertex_(vertex) {}

  llvm::Value* Load(llvm::Type* type, Path path) {
    if (first_ && PartCount(type) != 0) {
      return BuildParts(builder_, type,
                        [&](llvm::Type* part, unsigned i) { return Load(part, Extend(path, i)); });
    }
    if (const std::optional<llvm::StringRef> operation =
            leaf_.attributes().String(Attr::kOperation)) {
      return Convert(builder_, Call(OperationNamed(*operation), path), type);
    }
    if (variable_ == nullptr) return llvm::Constant::getNullValue(type);
    const auto [address, stored] = Address(path);
    llvm::Value* value = builder_.CreateLoad(stored, address);
    if (llvm::GlobalVariable* base = GlobalIn(leaf_, Attr::kMinus)) {
      value = builder_.CreateSub(value, builder_.CreateLoad(stored, base));
    }
    return Convert(builder_, Adjust(value, path), type);
  }

  void Store(llvm::Value* value, Path path) {
    if (first_ && PartCount(value->getType()) != 0) {
      for (unsigned i = 0; i < PartCount(value->getType()); ++i) {
        Store(ExtractPart(builder_, value, i), Extend(path, i));
      }
      return;
    }
    if (leaf_.attributes().Has(Attr::kPrecise) && value->getType()->isFPOrFPVectorTy()) {
      value = CallOperation(builder_, IrOp::kPrecise, value->getType(), {value});
    }
    const auto [address, stored] = Address(path);
    builder_.CreateStore(Adjust(Convert(builder_, value, stored), path), address);
  }

 private:
  AccessPath Extend(Path path, unsigned index) {
    AccessPath longer(path);
    longer.push_back(builder_.getInt32(index));
    return longer;
  }

  llvm::Value* Call(const OperationRow& operation, Path path) {
    AccessPath operands;
    if (operation.id != IrOp::kFlattenedThreadIdInGroup) operands.push_back(ScalarIndex(path));
    return CallOperation(builder_, operation.id, builder_.getInt32Ty(), operands);
  }

  llvm::Value* ScalarIndex(Path path) {
    llvm::Value* position = builder_.getInt32(first_.value_or(0));
    llvm::Type* type = leaf_.type().ValueType();
    for (llvm::Value* index : path) {
      type = PartType(type, 0);
      position = AddScaled(builder_, position, index, ScalarCount(type));
    }
    return position;
  }

  std::pair<llvm::Value*, llvm::Type*> Address(Path path) {
    llvm::Type* whole = variable_->getValueType();
    AccessPath indices;
    if (const std::optional<int64_t> stride = leaf_.attributes().Int(Attr::kStride)) {
      indices.push_back(AddScaled(builder_, ScalarIndex(path), vertex_, *stride));
    } else {
      if (vertex_ != nullptr) indices.push_back(vertex_);
      if (!first_) {
        llvm::append_range(indices, path);
      } else if (PartCount(vertex_ != nullptr ? PartType(whole, 0) : whole) != 0) {
        indices.push_back(ScalarIndex(path));
      }
    }
    llvm::Type* part = whole;
    for (llvm::Value* index : indices) part = llvm::GetElementPtrInst::getTypeAtIndex(part, index);
    return {PartAddress(builder_, whole, variable_, indices), part};
  }

  // Applies `change` to one component of a position, of which `value` is all or one component.
  llvm::Value* ChangeComponent(llvm::Value* value, Path path, unsigned component,
                               llvm::function_ref<llvm::Value*(llvm::Value*)> change) {
    if (value->getType()->isVectorTy()) {
      return InsertPart(builder_, value, change(ExtractPart(builder_, value, component)),
                        component);
    }
    llvm::Value* chosen = builder_.CreateICmpEQ(ScalarIndex(path), builder_.getInt32(component));
    if (chosen == builder_.getFalse()) return value;
    return builder_.CreateSelect(chosen, change(value), value);
  }

  llvm::Value* Adjust(llvm::Value* value, Path path) {
    if (leaf_.attributes().Has(Attr::kNegateY)) {
      return ChangeComponent(value, path, 1,
                             [&](llvm::Value* y) { return builder_.CreateFNeg(y); });
    }
    if (leaf_.attributes().Has(Attr::kSumsToOne) && value->getType()->isVectorTy()) {
      llvm::Value* x = ExtractPart(builder_, value, 0);
      llvm::Value* sum = builder_.CreateFAdd(x, ExtractPart(builder_, value, 1));
      llvm::Value* rest = builder_.CreateFSub(llvm::ConstantFP::get(sum->getType(), 1), sum);
      return InsertPart(builder_, value, rest, 2);
    }
    if (!leaf_.attributes().Has(Attr::kInvertW)) return value;
    return ChangeComponent(value, path, 3, [&](llvm::Value* w) {
      return builder_.CreateFDiv(llvm::ConstantFP::get(w->getType(), 1), w);
    });
  }

  Builder& builder_;
  Declaration leaf_;
  llvm::GlobalVariable* variable_;
  std::optional<int64_t> first_;
  llvm::Value* vertex_;
};

}  // namespace

llvm::Value* LoadPort(Builder& builder, Declaration port, llvm::Type* type, llvm::Value* vertex,
                      Path path) {
  if (IsLeaf(port)) return Leaf(builder, port, vertex).Load(type, path);
  if (!path.empty()) {
    return LoadPort(builder, FieldAt(port, path.front()), type, vertex, path.drop_front());
  }
  return BuildParts(builder, type, [&](llvm::Type* part, unsigned i) {
    return LoadPort(builder, port.type().field(i), part, vertex);
  });
}

void StorePort(Builder& builder, Declaration port, llvm::Value* value, llvm::Value* vertex,
               Path path) {
  if (IsLeaf(port)) {
    Leaf(builder, port, vertex).Store(value, path);
  } else if (!path.empty()) {
    StorePort(builder, FieldAt(port, path.front()), value, vertex, path.drop_front());
  } else {
    for (unsigned i = 0; i < port.type().count(); ++i) {
      StorePort(builder, port.type().field(i), ExtractPart(builder, value, i), vertex);
    }
  }
}

llvm::Value* LoadEachVertex(Builder& builder, Declaration port, llvm::Type* array) {
  return BuildParts(builder, array, [&](llvm::Type* part, unsigned i) {
    return LoadPort(builder, port, part, builder.getInt32(i));
  });
}

void StoreEachVertex(Builder& builder, Declaration port, llvm::Value* array) {
  for (unsigned i = 0; i < PartCount(array->getType()); ++i) {
    StorePort(builder, port, ExtractPart(builder, array, i), builder.getInt32(i));
  }
}

bool HoldsOnlyNumbers(DeclaredType whole) {
  using Kind = DeclaredType::Kind;
  llvm::SmallSetVector<llvm::MDNode*, 16> types;
  types.insert(whole.node());
  for (size_t i = 0; i < types.size(); ++i) {
    const DeclaredType type(types[i]);
    if (type.Is(Kind::kObject) || type.Is(Kind::kVoid)) return false;
    if (type.Is(Kind::kArray)) {
      if (type.count() == 0) return false;
      types.insert(type.element().node());
    } else if (type.Is(Kind::kStruct)) {
      for (const Declaration field : type.fields()) types.insert(field.type().node());
    }
  }
  return true;
}

uint64_t ScalarCount(llvm::Type* type) {
  uint64_t count = 1;
  for (; type->isArrayTy() || type->isVectorTy(); type = PartType(type, 0)) {
    count *= PartCount(type);
  }
  return count;
}

}  // namespace weft
