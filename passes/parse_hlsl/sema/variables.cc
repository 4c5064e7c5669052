#include "passes/parse_hlsl/sema/variables.h"

#include "passes/parse_hlsl/sema/coercions.h"
#include "passes/parse_hlsl/sema/nodes.h"
#include "passes/parse_hlsl/sema/records.h"
#include "passes/parse_hlsl/sema/types.h"
#include "passes/parse_hlsl/syntax/limits.h"

namespace weft::hlsl {
namespace {

using Storage = Variable::Storage;

bool HasAny(Annotations annotations, std::initializer_list<Attr> ids) {
  return llvm::any_of(annotations, [&](const Annotation& annotation) {
    return llvm::is_contained(ids, annotation.id);
  });
}

Storage StorageOf(const Scope* scope, const Specifiers& specifiers, const Variable& variable) {
  const Annotations annotations = variable.annotations;
  const Type* inner = variable.type->Innermost();
  if (EnclosingRecord(scope) != nullptr && !specifiers.is_static) return Storage::kField;
  if (HasAny(annotations,
             {Attr::kVkExtBuiltInInput, Attr::kVkExtBuiltInOutput, Attr::kVkExtStorageClass})) {
    return Storage::kForeign;
  }
  if (specifiers.is_groupshared) return Storage::kGroupshared;
  if (scope->kind == Scope::Kind::kBlock) {
    return specifiers.is_static ? Storage::kLocalStatic : Storage::kLocal;
  }
  if (HasAny(annotations, {Attr::kVkConstantId})) return Storage::kSpecialization;
  if (specifiers.is_static || specifiers.is_constexpr || inner->Is(Type::Kind::kString) ||
      scope->kind == Scope::Kind::kTemplateArguments ||
      (inner->Is(Type::Kind::kObject) && inner->object->IsAddressed())) {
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

BufferBlock* NewBlock(Sema& sema, const Name* name, Position at) {
  auto* block = sema.program.arena.New<BufferBlock>();
  block->record.name = name->text.str();
  block->record.is_builtin = true;
  block->variable = sema.program.NewSymbol<Variable>(name, at, sema.scope);
  block->variable->type = sema.types.Struct(&block->record);
  block->variable->storage = Storage::kBlock;
  block->variable->block = block;
  return block;
}

// The members of a struct that hold anything but resources, or null if there are none.
const Type* WithoutResources(Program& program, const Type* type) {
  if (!HoldsResources(type)) return LeafCount(type) != 0 ? type : nullptr;
  if (type->IsResource()) return nullptr;
  if (type->Is(Type::Kind::kArray)) {
    const Type* element = WithoutResources(program, type->element);
    return element != nullptr ? program.types.Array(element, type->count) : nullptr;
  }
  Record* data = program.arena.New(Record{.name = type->record->name, .is_builtin = true});
  const auto add = [&](Field field) {
    field.type = WithoutResources(program, field.member_type());
    field.word = nullptr;
    field.index = data->fields.size();
    field.bit_width = 0;
    if (field.type != nullptr) data->fields.push_back(field);
  };
  if (type->record->base != nullptr) add({.type = type->record->base});
  for (const Field& field : type->record->fields) {
    if (field.bit_offset == 0) add(field);
  }
  Complete(*data);
  return data->fields.empty() ? nullptr : program.types.Struct(data);
}

// The name of the struct in `StructuredBuffer<Light> lights[]`, or null.
const Name* ElementName(Sema& sema, const Variable& variable) {
  if (variable.storage != Storage::kResource || sema.program.options.preserve_bindings)
    return nullptr;
  const Type* buffer = variable.type->Innermost();
  if (buffer->object->element() != ObjectKind::Element::kAny) return nullptr;
  const UserRecord* record = AsUserRecord(buffer->element);
  if (record == nullptr) return nullptr;
  return sema.program.names.Get(
      llvm::StringRef(record->name).drop_front(record->members->parent->prefix.size()));
}

void ListGlobal(Sema& sema, Variable& variable) {
  // The rest take up bindings or run at the start, whether or not they are mentioned.
  const bool is_idle = variable.storage == Storage::kGroupshared ||
                       variable.storage == Storage::kLocalStatic ||
                       (variable.storage == Storage::kStatic &&
                        (variable.initializer == nullptr || !variable.initializer->has_call));
  if (const Name* element = sema.journal.is_open() ? ElementName(sema, variable) : nullptr) {
    sema.journal.BindBufferOf(element);
  } else if (!is_idle) {
    sema.journal.Pin();
  }
  sema.journal.Change(sema.program.globals);
  sema.program.globals.push_back(&variable);
}

void AddUniform(Sema& sema, Variable& variable, const Type* type) {
  if (sema.block == nullptr && sema.globals_block == nullptr) {
    sema.globals_block = NewBlock(sema, sema.program.names.Get("$Globals"), variable.position);
    sema.globals_block->is_loose = true;
    sema.globals_block->variable->scope = sema.symbols.global_scope();
    ListGlobal(sema, *sema.globals_block->variable);
  }
  variable.block = sema.block != nullptr ? sema.block : sema.globals_block;
  sema.journal.Pin();
  sema.journal.Change(*variable.block);
  std::vector<Field>& fields = variable.block->record.fields;
  variable.index = fields.size();
  fields.push_back({.name = variable.name->text,
                    .type = type,
                    .index = variable.index,
                    .declaration = &variable});
}

void AddGlobal(Sema& sema, Variable& variable) {
  if (variable.storage == Storage::kUniform) return AddUniform(sema, variable, variable.type);
  if (variable.storage == Storage::kBundle) {
    if (LeafCount(variable.type) > kMaxScalarsInValue) {
      return sema.reporter.Error(variable.position,
                                 "a struct with resources is larger than the limit of " +
                                     llvm::Twine(kMaxScalarsInValue) + " values");
    }
    if (const Type* data = WithoutResources(sema.program, variable.type)) {
      AddUniform(sema, variable, data);
    }
  }
  ListGlobal(sema, variable);
}

}  // namespace

Variable& DeclareVariable(Sema& sema, const Specifiers& specifiers, const Declarator& declarator,
                          const Type* type, Annotations annotations) {
  Scope* scope = sema.scope;
  auto* variable = sema.program.NewSymbol<Variable>(declarator.name, declarator.position, scope);
  variable->type = RequireValueType(sema, type, declarator.position) ? type : sema.types.Error();
  variable->is_const = (type->Innermost()->modifiers & kConst) != 0;
  variable->annotations = sema.program.arena.Copy(annotations);
  variable->storage = StorageOf(scope, specifiers, *variable);
  variable->function = sema.function;
  variable->is_groupshared = specifiers.is_groupshared;
  DiagnoseVariable(sema.diagnoser, *variable, specifiers.qualifiers, sema.block);
  variable->spelling = specifiers.spelling;
  if (const Overloads known = scope->symbols.Find(variable->name);
      !known.empty() && sema.leaked_counters.contains(known.front())) {
    scope->symbols.Set(sema.program.arena, variable->name, {});
  }
  sema.symbols.Declare(scope, variable);
  return *variable;
}

void Initialize(Sema& sema, Variable& variable, Position at, llvm::function_ref<Expr*()> read) {
  // `int x = x;` reads the variable before it has a value.
  const llvm::SaveAndRestore initializing(sema.initializing, &variable);
  const llvm::SaveAndRestore function(
      sema.function, variable.storage == Storage::kStatic ? nullptr : sema.function);
  Expr* value = read();
  if (value->is_error()) {
    // An editor goes on to complete its members. A length or a constant would draw more errors.
    const bool is_needed = variable.type->IsUnbounded() ||
                           (variable.is_const && variable.type->Is(Type::Kind::kScalar));
    if (is_needed || !sema.reporter.reads_on()) variable.type = sema.types.Error();
    return;
  }
  if (variable.type->IsUnbounded()) {
    variable.type = sema.types.Array(variable.type->element, value->type->count);
  }
  switch (variable.storage) {
    case Storage::kField:
      return sema.reporter.Error(at, "a field cannot have an initializer");
    case Storage::kGroupshared:
    case Storage::kUniform:
    case Storage::kResource:
    case Storage::kBundle:
    case Storage::kBlock:
      if (variable.storage == Storage::kUniform) {
        DiagnoseRemoved(sema.diagnoser, at, "initializers in a constant buffer");
      }
      sema.reporter.Warning(at, "ignored-attributes",
                            variable.storage == Storage::kGroupshared
                                ? "the initializer of a groupshared variable is ignored"
                                : "the initializer of a global that is not static is ignored");
      return;
    default:
      variable.initializer = value;
      variable.order = ++sema.initializers;
      variable.is_instance = IsInInstance(variable.scope);
  }
}

void RequireConstantValue(Sema& sema, const Variable& variable) {
  if (variable.type->Is(Type::Kind::kError) || variable.name == nullptr || sema.in_pattern) return;
  if (variable.initializer != nullptr && IsConstant(sema, variable.initializer)) return;
  sema.reporter.Error(variable.position,
                      "'" + variable.name->text + "' is 'constexpr', so it needs a constant value");
}

void FinishVariable(Sema& sema, Variable& variable, std::optional<int64_t> bit_width) {
  const Type* type = variable.type;
  if (type->IsUnbounded() && variable.storage != Storage::kResource &&
      !(variable.storage == Storage::kStatic && sema.scope->record != nullptr)) {
    sema.reporter.Error(variable.position, "this array needs a length or an initializer");
    variable.type = sema.types.Error();
  }
  if (variable.storage == Storage::kSpecialization &&
      (variable.initializer == nullptr || !type->Is(Type::Kind::kScalar) ||
       !IsConstant(sema, variable.initializer))) {
    sema.reporter.Error(variable.position,
                        "a specialization constant must be a scalar with a constant default");
  }
  DiagnoseInitialValue(sema.diagnoser, variable);
  if (variable.storage == Storage::kField) {
    AddField(sema, *EnclosingRecord(sema.scope), variable, bit_width);
  } else if (variable.storage != Storage::kLocal) {
    AddGlobal(sema, variable);
  }
}

Variable* FindStaticMember(Sema& sema, const Declarator& declarator) {
  auto* member = FirstAs<Variable>(sema.symbols.FindMember(declarator.qualifier, declarator.name));
  if (member != nullptr && member->storage == Storage::kStatic) {
    sema.journal.ChangeForAll(*member);
    return member;
  }
  sema.reporter.Error(declarator.position,
                      "'" + declarator.name->text + "' is not a static member");
  return nullptr;
}

Expr* DeducedValue(Sema& sema, Expr* value) {
  value = Settle(sema, value);
  const Type* type = value->type;
  if (type->Is(Type::Kind::kHeapElement) || type->Is(Type::Kind::kString) || type->IsUnbounded()) {
    return MakeError(sema, value->position, "'auto' cannot stand for " + Quoted(type));
  }
  return value;
}

Expr* InitialValue(Sema& sema, Expr* value, const Type* type) {
  const bool gives_length = type->IsUnbounded() && value->type->Is(Type::Kind::kArray);
  return Convert(sema, value,
                 gives_length ? sema.types.Array(type->element, value->type->count) : type);
}

Variable& DefineBufferBlock(Sema& sema, const Declarator& declarator, bool is_texture,
                            Annotations annotations, llvm::function_ref<void()> read) {
  BufferBlock* block = NewBlock(sema, declarator.name, declarator.position);
  block->is_texture = is_texture;
  block->variable->annotations = sema.program.arena.Copy(annotations);
  const llvm::SaveAndRestore current(sema.block, block);
  read();
  Complete(block->record);
  DiagnoseBufferBlock(sema.diagnoser, *block);
  if (!block->record.fields.empty()) ListGlobal(sema, *block->variable);
  return *block->variable;
}

void FinishGlobals(Sema& sema) {
  if (sema.globals_block != nullptr) Complete(sema.globals_block->record);
}

}  // namespace weft::hlsl
