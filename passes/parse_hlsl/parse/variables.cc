// Variables and fields, and where each is stored.

#include "passes/parse_hlsl/parse/parser.h"
#include "pipeline/ir/attributes.h"

namespace weft::hlsl {
namespace {

using Storage = Variable::Storage;

bool HoldsResources(const Type* type) { return Contains(type, std::mem_fn(&Type::IsResource)); }

bool HasAny(Annotations annotations, std::initializer_list<Attr> ids) {
  return llvm::any_of(annotations, [&](const Annotation& annotation) {
    return llvm::is_contained(ids, annotation.id);
  });
}

}  // namespace

Storage Parser::StorageOf(const Specifiers& specifiers, const Variable& variable) const {
  const Annotations annotations = variable.annotations;
  const Type* inner = variable.type->Innermost();
  if (EnclosingRecord(scope_) != nullptr && !specifiers.is_static) return Storage::kField;
  if (HasAny(annotations,
             {Attr::kVkExtBuiltInInput, Attr::kVkExtBuiltInOutput, Attr::kVkExtStorageClass})) {
    return Storage::kForeign;
  }
  if (specifiers.is_groupshared) return Storage::kGroupshared;
  if (scope_->kind == Scope::Kind::kBlock) {
    return specifiers.is_static ? Storage::kLocalStatic : Storage::kLocal;
  }
  if (HasAny(annotations, {Attr::kVkConstantId})) return Storage::kSpecialization;
  if (specifiers.is_static || inner->Is(Type::Kind::kString) ||
      scope_->kind == Scope::Kind::kTemplateArguments ||
      inner->IsObject(ObjectKind::Class::kRayQuery)) {
    return HasAny(annotations,
                  {Attr::kVkExtDecorate, Attr::kVkExtDecorateId, Attr::kVkExtDecorateString})
               ? Storage::kForeign
               : Storage::kStatic;
  }
  if (inner->IsResource()) return Storage::kResource;
  if (inner->Is(Type::Kind::kSpirv) && inner->rows == 0) return Storage::kForeign;
  if (HasAny(annotations,
             {Attr::kVkPushConstant, Attr::kVkShaderRecordNv, Attr::kVkShaderRecordExt})) {
    return Storage::kBlock;
  }
  return HoldsResources(inner) ? Storage::kBundle : Storage::kUniform;
}

Variable* Parser::ParseVariable(const Specifiers& specifiers, const Declarator& declarator) {
  const llvm::SaveAndRestore scope(scope_, Requalify(declarator.qualifier));
  AnnotationList annotations = specifiers.annotations;
  const Type* type = Orient(ParseArrayBounds(specifiers.type), specifiers.row_major_by_default);
  if (At(Tok::kLeftSquare)) ParseAttributes(annotations);
  // After the colon, a width is a number or a constant, and anything else is a semantic.
  std::optional<int64_t> bit_width;
  if (scope_->record != nullptr && At(Tok::kColon)) {
    const llvm::ArrayRef<Symbol*> found =
        At(Tok::kIdentifier, 1) ? symbols_.Find(scope_, Peek(1).name) : llvm::ArrayRef<Symbol*>();
    const Variable* constant = found.empty() ? nullptr : found.front()->As<Variable>();
    if (!At(Tok::kIdentifier, 1) || At(Tok::kColonColon, 2) ||
        (constant != nullptr && constant->is_const)) {
      Take();
      bit_width = checker_.ConstantInteger(ParseBinary(1), "a bit-field's width");
    }
  }
  ParseSemantics(annotations);
  if (scope_->kind == Scope::Kind::kNamespace) SkipEffectSyntax();
  if (is_lost_ || (declarator.name == nullptr && !bit_width)) return nullptr;

  if (declarator.qualifier != nullptr) {
    const llvm::ArrayRef<Symbol*> found =
        symbols_.FindMember(declarator.qualifier, declarator.name);
    Variable* member = found.empty() ? nullptr : found.front()->As<Variable>();
    if (member == nullptr || member->storage != Storage::kStatic) {
      Lose(declarator.position, "'" + declarator.name->text + "' is not a static member");
    } else if (Accept(Tok::kEqual)) {
      Initialize(*member);
    }
    return nullptr;
  }

  Expr* deduced = IsAuto(type) && Accept(Tok::kEqual) ? ParseDeduced() : nullptr;
  if (deduced != nullptr) type = types_.WithModifiers(deduced->type->plain, specifiers.modifiers);
  auto* variable = program_.NewSymbol<Variable>(declarator.name, declarator.position, scope_);
  variable->type = RequireValueType(type, declarator.position) ? type : types_.Error();
  variable->is_const = (type->Innermost()->modifiers & kConst) != 0;
  variable->annotations = program_.arena.Copy(annotations);
  variable->storage = StorageOf(specifiers, *variable);
  variable->function = checker_.function;
  if (const auto known = scope_->symbols.find(variable->name);
      known != scope_->symbols.end() && leaked_counters_.contains(known->second.front())) {
    scope_->symbols.erase(known);
  }
  symbols_.Declare(scope_, variable);
  if (deduced != nullptr || Accept(Tok::kEqual)) Initialize(*variable, deduced);

  type = variable->type;
  if (type->Is(Type::Kind::kArray) && type->count == 0 && variable->storage != Storage::kResource &&
      !(variable->storage == Storage::kStatic && scope_->record != nullptr)) {
    reporter_.Error(variable->position, "this array needs a length or an initializer");
    variable->type = types_.Error();
  }
  if (variable->storage == Storage::kSpecialization &&
      (variable->initializer == nullptr || !type->Is(Type::Kind::kScalar) ||
       !checker_.IsConstant(variable->initializer))) {
    reporter_.Error(variable->position,
                    "a specialization constant must be a scalar with a constant default");
  }
  if (variable->storage == Storage::kField) {
    AddField(*EnclosingRecord(scope_), *variable, bit_width);
  } else if (variable->storage != Storage::kLocal) {
    AddGlobal(*variable);
  }
  return variable;
}

// An expression whose type `auto` takes.
Expr* Parser::ParseDeduced() {
  Expr* value = checker_.Settle(ParseAssignment());
  const Type* type = value->type;
  if (type->Is(Type::Kind::kHeapElement) || type->Is(Type::Kind::kString) ||
      (type->Is(Type::Kind::kArray) && type->count == 0)) {
    return checker_.Error(value->position, "'auto' cannot stand for '" + type->ToString() + "'");
  }
  return value;
}

void Parser::Initialize(Variable& variable, Expr* value) {
  const Position at = Here();
  // `int x = x;` reads the variable before it has a value.
  const llvm::SaveAndRestore initializing(checker_.initializing, &variable);
  const llvm::SaveAndRestore function(
      checker_.function, variable.storage == Storage::kStatic ? nullptr : checker_.function);
  if (value == nullptr) value = ParseInitializer(variable.type);
  if (value->is_error()) {
    variable.type = types_.Error();
    return;
  }
  if (variable.type->Is(Type::Kind::kArray) && variable.type->count == 0) {
    variable.type = types_.Array(variable.type->element, value->type->count);
  }
  switch (variable.storage) {
    case Storage::kField:
      return reporter_.Error(at, "a field cannot have an initializer");
    case Storage::kGroupshared:
    case Storage::kUniform:
    case Storage::kResource:
    case Storage::kBundle:
    case Storage::kBlock:
      reporter_.Warning(at, "ignored-attributes",
                        variable.storage == Storage::kGroupshared
                            ? "the initializer of a groupshared variable is ignored"
                            : "the initializer of a global that is not static is ignored");
      return;
    default:
      variable.initializer = value;
  }
}

BufferBlock* Parser::NewBlock(const Name* name, Position at) {
  auto* block = program_.arena.New<BufferBlock>();
  block->record.name = name->text.str();
  block->record.is_builtin = true;
  block->variable = program_.NewSymbol<Variable>(name, at, scope_);
  block->variable->type = types_.Struct(&block->record);
  block->variable->storage = Storage::kBlock;
  block->variable->block = block;
  return block;
}

// The members of a struct that hold anything but resources, or null if there are none.
const Type* Parser::WithoutResources(const Type* type) {
  if (!HoldsResources(type)) return LeafCount(type) != 0 ? type : nullptr;
  if (type->IsResource()) return nullptr;
  if (type->Is(Type::Kind::kArray)) {
    const Type* element = WithoutResources(type->element);
    return element != nullptr ? types_.Array(element, type->count) : nullptr;
  }
  Record* data = program_.arena.New(Record{.name = type->record->name, .is_builtin = true});
  const auto add = [&](Field field) {
    field.type = WithoutResources(field.type);
    field.index = data->fields.size();
    field.bit_width = 0;
    if (field.type != nullptr) data->fields.push_back(field);
  };
  if (type->record->base != nullptr) add({.type = type->record->base});
  for (const Field& field : type->record->fields) {
    if (field.bit_offset == 0) add(field);
  }
  Complete(*data);
  return data->fields.empty() ? nullptr : types_.Struct(data);
}

void Parser::AddUniform(Variable& variable, const Type* type) {
  if (block_ == nullptr && globals_block_ == nullptr) {
    globals_block_ = NewBlock(program_.names.Get("$Globals"), variable.position);
    globals_block_->variable->scope = symbols_.global_scope();
    AddGlobal(*globals_block_->variable);
  }
  variable.block = block_ != nullptr ? block_ : globals_block_;
  std::vector<Field>& fields = variable.block->record.fields;
  variable.index = fields.size();
  fields.push_back({.name = variable.name->text,
                    .type = type,
                    .index = variable.index,
                    .declaration = &variable});
}

void Parser::AddGlobal(Variable& variable) {
  if (variable.storage == Storage::kUniform) return AddUniform(variable, variable.type);
  if (variable.storage == Storage::kBundle) {
    if (LeafCount(variable.type) > kMaxScalarsInValue) {
      return reporter_.Error(variable.position,
                             "a struct with resources is larger than the limit of " +
                                 llvm::Twine(kMaxScalarsInValue) + " values");
    }
    if (const Type* data = WithoutResources(variable.type)) AddUniform(variable, data);
  }
  variable.order = program_.globals.size();
  program_.globals.push_back(&variable);
}

}  // namespace weft::hlsl
