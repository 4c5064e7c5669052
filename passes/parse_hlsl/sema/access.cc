#include "passes/parse_hlsl/sema/access.h"

#include <string_view>

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/sema/calls.h"
#include "passes/parse_hlsl/sema/coercions.h"
#include "passes/parse_hlsl/sema/conversions.h"
#include "passes/parse_hlsl/sema/nodes.h"

namespace weft::hlsl {
namespace {

using Category = Expr::Category;
using Kind = Expr::Kind;
using Storage = Variable::Storage;
using Components = llvm::SmallVector<uint8_t, 4>;

// "xyzw" or "rgba".
std::optional<Components> ParseVectorSwizzle(llvm::StringRef letters, const Type* type) {
  const std::string_view set = llvm::StringRef("xyzw").contains(letters.front()) ? "xyzw" : "rgba";
  Components components;
  for (const char letter : letters) {
    const size_t component = set.find(letter);
    if (component >= type->columns) return std::nullopt;
    components.push_back(component);
  }
  return components;
}

// "_m00_m11", or from one, "_11_22".
std::optional<Components> ParseMatrixSwizzle(llvm::StringRef letters, const Type* type) {
  Components components;
  while (letters.consume_front("_")) {
    const char first = letters.consume_front("m") ? '0' : '1';
    if (letters.size() < 2) return std::nullopt;
    const unsigned row = letters[0] - first;
    const unsigned column = letters[1] - first;
    if (row >= type->rows || column >= type->columns) return std::nullopt;
    components.push_back(row * type->columns + column);
    letters = letters.drop_front(2);
  }
  return letters.empty() ? std::optional(components) : std::nullopt;
}

// Notes a write to a variable, or to a method's object and so to all that is lent to the method.
void MarkChanged(Sema& sema, Symbol& changed) {
  llvm::SmallVector<Symbol*, 8> written = {&changed};
  while (!written.empty()) {
    Symbol* symbol = written.pop_back_val();
    sema.journal.Change(*symbol);
    if (auto* function = symbol->As<Function>()) {
      function->writes_object = true;
      llvm::append_range(written, std::exchange(function->lenders, {}));
    } else {
      symbol->As<Variable>()->is_written = true;
    }
  }
}

// Whoever reads a global needs each declaration that may write to it.
void NoteWriter(Sema& sema, const Variable& variable) {
  if (variable.is_local() || variable.storage == Variable::Storage::kLocalStatic) return;
  sema.journal.Affect(variable.name);
}

Expr* FieldOf(Sema& sema, Expr* object, const Field& field, Position at) {
  if (field.type->Is(Type::Kind::kError)) return MakeError(sema);
  Expr* expr = MakeNode(sema, Kind::kField, field.type, at, object);
  expr->field = &field;
  expr->category = object->category;
  return expr;
}

// The struct that declares a field, or the one around it if that is anonymous.
const Type* OwnerOf(const Variable& field) {
  const UserRecord& record = *field.scope->record;
  return record.holder != nullptr ? OwnerOf(*record.holder) : record.type;
}

// `object` is of the field's owner, or derives from it.
Expr* MemberOf(Sema& sema, Expr* object, const Variable& field, Position at) {
  const UserRecord& record = *field.scope->record;
  object = record.holder != nullptr ? MemberOf(sema, object, *record.holder, at)
                                    : ToBase(sema, object, record.type);
  return FieldOf(sema, object, record.fields[field.index], at);
}

}  // namespace

Expr* CheckReference(Sema& sema, Variable& variable, Position at) {
  if (variable.type->Is(Type::Kind::kError)) return MakeError(sema);
  if (variable.storage == Storage::kField) {
    if (sema.function == nullptr || sema.function->object == nullptr ||
        !DerivesFrom(sema.function->object, OwnerOf(variable))) {
      return MakeError(sema, at, "the member '" + variable.name->text + "' needs an object");
    }
    return MemberOf(sema, CheckThis(sema, at), variable, at);
  }
  if (variable.storage <= Storage::kParameter && variable.function != sema.function) {
    return MakeError(sema, at, "'" + variable.name->text + "' belongs to another function");
  }
  if (variable.type->Is(Type::Kind::kString) && variable.initializer != nullptr) {
    return sema.program.arena.New(*variable.initializer);
  }
  if (&variable == sema.initializing) variable.is_written = true;
  if (variable.storage == Storage::kParameter) ++variable.reads;
  Expr* expr = MakeNode(sema, Kind::kVariable, variable.type, at);
  expr->variable = &variable;
  const bool is_uniform =
      variable.storage == Storage::kUniform
          ? !sema.program.options.writable_globals
          : variable.storage > Storage::kUniform && variable.storage != Storage::kForeign;
  expr->category = variable.is_const || is_uniform ? Category::kReadOnly : Category::kWritable;
  expr->is_constant = variable.is_const && variable.storage <= Storage::kLocalStatic &&
                      variable.storage != Storage::kParameter && variable.initializer != nullptr &&
                      variable.initializer->is_constant;
  if (expr->is_constant) {
    // Values are kept once they are known, so evaluating now cuts a long chain of constants short.
    expr->depth = variable.initializer->depth + 1;
    if (expr->depth > 32) {
      expr->is_constant = IsConstant(sema, expr);
      expr->depth = 0;
    }
  }
  return expr;
}

Expr* CheckThis(Sema& sema, Position at) {
  if (sema.function == nullptr || sema.function->object == nullptr) {
    return MakeError(sema, at, "'this' is only in a method that is not static");
  }
  Expr* expr = MakeNode(sema, Kind::kThis, sema.function->object, at);
  const bool is_const = sema.function->is_const && sema.program.options.hlsl_version >= kHlsl202y;
  expr->category = is_const ? Category::kReadOnly : Category::kWritable;
  expr->is_constant = false;
  return expr;
}

// A ConstantBuffer<T> stands for its T.
Expr* Contents(Sema& sema, Expr* expr) {
  if (!expr->type->IsObject(ObjectKind::Class::kConstantBuffer)) return expr;
  Expr* contents = MakeNode(sema, Kind::kContents, expr->type->element, expr->position, expr);
  contents->category = Category::kReadOnly;
  return contents;
}

Expr* ToBase(Sema& sema, Expr* object, const Type* base) {
  while (object->type->plain != base->plain) {
    const Category category = object->category;
    object = MakeNode(sema, Kind::kBase, object->type->record->base, object->position, object);
    object->category = category;
  }
  return object;
}

Expr* CheckSwizzle(Sema& sema, Expr* operand, llvm::StringRef letters, Position at) {
  const Type* type = operand->type;
  if (type->IsLongVector()) {
    return MakeError(sema, at, Quoted(type) + " has no swizzles; use '[]' or 'hlsl::slice'");
  }
  const std::optional<Components> components = type->Is(Type::Kind::kMatrix)
                                                   ? ParseMatrixSwizzle(letters, type)
                                                   : ParseVectorSwizzle(letters, type);
  if (!components || components->size() > 4) {
    return MakeError(sema, at, "'" + letters + "' is not a swizzle of " + Quoted(type));
  }
  Expr* expr = MakeNode(sema, Kind::kSwizzle,
                        sema.types.ScalarOrVector(type->scalar, components->size()), at, operand);
  expr->components = sema.program.arena.Copy(*components).data();
  const bool repeats = llvm::any_of(
      *components, [&](uint8_t component) { return llvm::count(*components, component) > 1; });
  expr->category = repeats ? Category::kValue : operand->category;
  return expr;
}

Expr* CheckMember(Sema& sema, Expr* object, const Name* name, Position at) {
  if (object->is_error()) return object;
  object = Contents(sema, object);
  const Type* type = object->type;
  if (HasScalars(type)) return CheckSwizzle(sema, object, name->text, at);
  const bool has_length = type->Is(Type::Kind::kArray) || type->IsObject(ObjectKind::Class::kPatch);
  if (has_length && name->text == "Length") {
    if (type->Is(Type::Kind::kArray) && sema.program.options.hlsl_version > 2016) {
      sema.reporter.Extension(at, "an array's 'Length' after HLSL 2016");
    }
    return MakeInteger(sema, type->count, sema.types.Get(Scalar::kUint), at);
  }
  const auto missing = [&] { return "no member named '" + name->text.str() + "' in "; };
  if (!type->Is(Type::Kind::kStruct)) return MakeError(sema, at, missing() + Quoted(type));
  if (!type->record->is_complete) return MakeError(sema, at, Quoted(type) + " is incomplete here");

  const UserRecord* record = AsUserRecord(type);
  if (record == nullptr) {
    for (const Field& field : type->record->fields) {
      if (field.name == name->text) return FieldOf(sema, object, field, at);
    }
    return MakeError(sema, at, missing() + Quoted(type));
  }
  const llvm::ArrayRef<Symbol*> found = sema.symbols.FindMember(record->members, name);
  if (found.empty()) {
    return MakeError(
        sema, at,
        missing() + Quoted(type) + sema.symbols.ExplainMissing(record->members, name, true));
  }
  Variable* member = found.front()->As<Variable>();
  if (member == nullptr) return MakeError(sema, at, "'" + name->text + "' is not a data member");
  if (member->storage != Storage::kField) {
    return AfterEffectsOf(sema, object, CheckReference(sema, *member, at));
  }
  if (!DerivesFrom(type, OwnerOf(*member))) return MakeError(sema, at, missing() + Quoted(type));
  return MemberOf(sema, object, *member, at);
}

Expr* CheckSubscript(Sema& sema, Expr* container, Expr* index, Position at) {
  if (container->is_error() || index->is_error()) return MakeError(sema);
  container = Contents(sema, container);
  const Type* type = container->type;
  const Type* element = type->element;
  unsigned length = type->count;
  if (type->Is(Type::Kind::kVector)) {
    element = sema.types.Get(type->scalar);
    length = type->columns;
  } else if (type->Is(Type::Kind::kMatrix)) {
    element = sema.types.Vector(type->scalar, type->columns);
    length = type->rows;
  } else if (!type->Is(Type::Kind::kArray) && !type->IsObject(ObjectKind::Class::kPatch)) {
    const Callee callee = FindMethod(sema, container, "operator[]", at);
    if (!callee.empty()) return CheckCall(sema, callee, index);
    return MakeError(sema, at, Quoted(type) + " cannot be subscripted");
  }

  if (!HasScalars(index->type)) {
    return MakeError(sema, index->position,
                     "an index must be a number, not " + Quoted(index->type));
  }
  const bool is_signed = IsInteger(index->type->scalar) && IsSigned(index->type->scalar);
  const Type* word = sema.types.Get(is_signed ? Scalar::kInt : Scalar::kUint);
  if (index->type->components() > 1) WarnOfLoss(sema, index, word);
  // As in C, an array of one element may stand for a longer one.
  if (type->Is(Type::Kind::kArray) && length == 1) length = 0;
  if (index->Is(Kind::kInteger) && length != 0 && static_cast<uint64_t>(index->integer) >= length) {
    const std::string message =
        "the index " + std::to_string(index->integer) + " is outside " + Quoted(type);
    return MakeError(sema, index->position, message);
  }
  DiagnoseSubscript(sema.diagnoser, type, *index);
  Expr* expr = MakeNode(sema, Kind::kIndex, element, at, {container, Coerce(sema, index, word)});
  expr->category = container->category;
  if (type->IsObject(ObjectKind::Class::kPatch)) expr->category = Category::kReadOnly;
  return expr;
}

Expr* CheckHeapElement(Sema& sema, const Heap& heap, Expr* index, Position at) {
  index = Convert(sema, index, sema.types.Get(Scalar::kUint));
  if (index->is_error()) return index;
  Expr* expr =
      MakeNode(sema, Kind::kHeapElement, sema.types.HeapElement(heap.holds_samplers), at, index);
  expr->is_constant = false;
  return expr;
}

Expr* CheckAsBase(Sema& sema, Expr* object, const Name* base, Position at) {
  const auto* named = FirstAs<TypeSymbol>(sema.symbols.Find(sema.scope, base));
  const UserRecord* owner = named != nullptr ? AsUserRecord(named->type) : nullptr;
  return owner != nullptr ? Convert(sema, object, owner->type)
                          : MakeError(sema, at, "this is not a base of the object");
}

Expr* AfterEffectsOf(Sema& sema, Expr* object, Expr* member) {
  if (!object->has_call || member->is_error()) return member;
  Expr* both = MakeNode(sema, Kind::kComma, member->type, member->position, {object, member});
  both->category = member->category;
  return both;
}

void MarkAddressed(Sema& sema, Expr* target) {
  for (Expr* part = target; part != nullptr; part = WholeOf(*part)) part->is_addressed = true;
  const Expr& root = RootOf(*target);
  if (!root.Is(Kind::kVariable) || root.variable->is_const) return;
  // These are memory anyway.
  const Variable::Storage storage = root.variable->storage;
  if (storage == Variable::Storage::kResource || storage == Variable::Storage::kGroupshared) return;
  NoteWriter(sema, *root.variable);
  MarkChanged(sema, *root.variable);
}

void MarkLent(Sema& sema, Expr* target, Function* method) {
  MarkAddressed(sema, target);
  const Expr& root = RootOf(*target);
  Symbol* lender = root.Is(Kind::kThis) ? sema.function : nullptr;
  if (root.Is(Kind::kVariable) && root.variable->is_private() && !root.variable->is_written) {
    lender = root.variable;
    NoteWriter(sema, *root.variable);
  }
  if (lender == nullptr) return;
  if (method == nullptr || method->writes_object) return MarkChanged(sema, *lender);
  sema.journal.Change(*method);
  method->lenders.push_back(lender);
}

bool MarkWritten(Sema& sema, Expr* target, llvm::StringRef action) {
  if (target->is_error()) return false;
  if (target->category == Category::kWritable) {
    DiagnoseWrite(sema.diagnoser, *target, sema.function);
    MarkLent(sema, target);
    return true;
  }
  const Expr* root = &RootOf(*target);
  std::string reason = "it is a value, not a variable";
  if (target->category == Category::kReadOnly) reason = "it is read-only";
  if (target->Is(Kind::kSwizzle) && target->operands[0]->category == Category::kWritable) {
    reason = "the swizzle repeats a component";
  } else if (root->Is(Kind::kThis) && root->category == Category::kReadOnly) {
    reason = "the method is const";
  } else if (root->Is(Kind::kVariable) && root->category == Category::kReadOnly) {
    reason =
        "'" + root->variable->name->text.str() + "' is " +
        (root->variable->is_const ? "const" : "a global that is not static, so it is constant");
  }
  MakeError(sema, target->position, "cannot " + action + " this: " + reason);
  return false;
}

}  // namespace weft::hlsl
