#include "passes/lay_out_buffers/transposed_matrices.h"

#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"

namespace weft::lay_out_buffers {
namespace {

using Kind = DeclaredType::Kind;
using Builder = llvm::IRBuilder<>;

bool IsTransposed(DeclaredType type) {
  return type.Is(Kind::kMatrix) && type.count() > 1 && type.columns() > 1 &&
         !type.element().Is(Kind::kFloat) && !type.attributes().Has(Attr::kRowMajor);
}

DeclaredType PartOf(DeclaredType type, const llvm::Value* index) {
  return type.Is(Kind::kStruct)
             ? type.field(llvm::cast<llvm::ConstantInt>(index)->getZExtValue()).type()
             : type.element();
}

// Loads and stores through one root, by paths into its declared type.
class Accessor {
 public:
  Accessor(Transposer& transposer, llvm::Value& root, DeclaredType type, llvm::Instruction& at)
      : transposer_(transposer), root_(root), type_(type), builder_(&at) {}

  llvm::Value* Load(llvm::Type* type, const AccessPath& path) {
    if (llvm::Value* address = Address(path)) return builder_.CreateLoad(type, address);
    llvm::Value* whole = llvm::PoisonValue::get(type);
    for (unsigned i = 0; i < PartCount(type); ++i) {
      whole = InsertPart(builder_, whole, Load(PartType(type, i), Extend(path, i)), i);
    }
    return whole;
  }

  void Store(llvm::Value* value, const AccessPath& path) {
    if (llvm::Value* address = Address(path)) {
      builder_.CreateStore(value, address);
      return;
    }
    for (unsigned i = 0; i < PartCount(value->getType()); ++i) {
      Store(ExtractPart(builder_, value, i), Extend(path, i));
    }
  }

  // Null if the part is not in one piece in memory, or not in its own order.
  llvm::Value* Address(AccessPath path) {
    DeclaredType type = type_;
    size_t depth = 0;
    for (; depth < path.size() && (type.Is(Kind::kStruct) || type.Is(Kind::kArray)); ++depth) {
      type = PartOf(type, path[depth]);
    }
    if (IsTransposed(type) && path.size() == depth + 2) {
      std::swap(path[depth], path[depth + 1]);
    } else if (transposer_.StoredType(type) != type) {
      return nullptr;
    }
    return PartAddress(builder_, transposer_.StoredType(type_).ValueType(), &root_, path);
  }

 private:
  AccessPath Extend(AccessPath path, unsigned index) {
    path.push_back(builder_.getInt32(index));
    return path;
  }

  Transposer& transposer_;
  llvm::Value& root_;
  DeclaredType type_;
  Builder builder_;
};

}  // namespace

bool HasTransposedMatrix(DeclaredType type) {
  Unit none;
  return Transposer(none).StoredType(type) != type;
}

DeclaredType Transposer::StoredType(DeclaredType type) {
  if (IsTransposed(type)) {
    return DeclaredType::Matrix(type.element(), type.columns(), type.count())
        .WithAttributes(type.attributes().With(Attr::kRowMajor));
  }
  if (type.Is(Kind::kArray) || type.Is(Kind::kPointer)) {
    const DeclaredType element = StoredType(type.element());
    return element == type.element() ? type : type.WithElement(element);
  }
  if (!type.Is(Kind::kStruct)) return type;
  if (const auto known = stored_types_.find(type.node()); known != stored_types_.end()) {
    return known->second;
  }
  llvm::SmallVector<Declaration, 8> fields = type.fields();
  bool changed = false;
  for (Declaration& field : fields) {
    const DeclaredType stored = StoredType(field.type());
    if (stored == field.type()) continue;
    field = field.WithType(stored);
    changed = true;
  }
  return stored_types_.try_emplace(type.node(), changed ? type.WithFields(fields) : type)
      .first->second;
}

bool Transposer::Rewrite(llvm::Value& root, DeclaredType type) {
  for (const PathAccess& access : FindAccesses(root, type.ValueType())) {
    // The start of the memory stays where it is.
    if (llvm::isa<llvm::CallInst>(access.user) && access.user->getOperand(access.operand) == &root)
      continue;
    Accessor accessor(*this, root, type, *access.user);
    auto* store = llvm::dyn_cast<llvm::StoreInst>(access.user);
    if (access.type != nullptr && store != nullptr) {
      accessor.Store(store->getValueOperand(), access.path);
      store->eraseFromParent();
    } else if (access.type != nullptr && llvm::isa<llvm::LoadInst>(access.user)) {
      access.user->replaceAllUsesWith(accessor.Load(access.type, access.path));
      access.user->eraseFromParent();
    } else if (llvm::Value* address = access.type ? accessor.Address(access.path) : nullptr) {
      access.user->setOperand(access.operand, address);
    } else {
      unit_.Error(*access.user, "a column-major matrix of integers has no address; use row_major");
      return false;
    }
  }
  EraseUnusedAddresses(root);
  return true;
}

}  // namespace weft::lay_out_buffers
