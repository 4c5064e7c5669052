#include "passes/parse_hlsl/sema/records.h"

#include "passes/parse_hlsl/sema/conversions.h"
#include "passes/parse_hlsl/sema/functions.h"
#include "passes/parse_hlsl/sema/names.h"
#include "passes/parse_hlsl/sema/nodes.h"
#include "passes/parse_hlsl/sema/types.h"
#include "passes/parse_hlsl/syntax/limits.h"

namespace weft::hlsl {
namespace {

constexpr size_t kMaxFields = 16383;  // SPIR-V's

// As in DXC, bit-fields share a word only if they have one type, and an enum's is signed.
std::pair<unsigned, bool> WordOf(const Type* type) {
  return {BitWidth(type->scalar), IsSigned(type->scalar) || type->Is(Type::Kind::kEnum)};
}

// Makes `field` a bit-field, in the word of `previous` if it fits there.
void PlaceBits(Sema& sema, Field& field, const Field* previous, int64_t bit_width) {
  const Type* type = field.type;
  const Position at = field.declaration->position;
  const Type* word = type->scalar == Scalar::kBool ? sema.types.Get(Scalar::kUint) : type;
  const unsigned width = BitWidth(word->scalar);
  if (!HasScalars(type) || type->components() != 1 || IsFloat(type->scalar)) {
    return sema.reporter.Error(at, "a bit-field must be an integer, not " + Quoted(type));
  }
  if (bit_width < 1 || bit_width > width) {
    return sema.reporter.Error(at,
                               "this bit-field's width must be from 1 to " + llvm::Twine(width));
  }
  field.bit_width = bit_width;
  field.word = word;
  const UserRecord* record = AsUserRecord(type);
  field.has_sign =
      record != nullptr && record->follows_values ? record->has_negative : IsSigned(type->scalar);
  const unsigned used = previous != nullptr ? previous->bit_offset + previous->bit_width : 0;
  if (used != 0 && WordOf(previous->word) == WordOf(word) && used + field.bit_width <= width) {
    field.index = previous->index;
    field.bit_offset = used;
  }
}

const Type* UnderlyingType(Sema& sema, const Type* written, Position at) {
  const Type* usual = sema.types.Get(Scalar::kInt);
  if (written == nullptr || written->Is(Type::Kind::kError)) return usual;
  if (!written->Is(Type::Kind::kScalar) || IsFloat(written->scalar)) {
    sema.reporter.Error(at, "an enum's type must be an integer");
    return usual;
  }
  // DXC gives every enum 32 bits in a buffer.
  if (BitWidth(written->scalar) >= 32) return written;
  return IsSigned(written->scalar) ? usual : sema.types.Get(Scalar::kUint);
}

// Gives an enum, and its enumerators, the first of `int`, `uint` and the 64-bit types that holds
// all their values.
const Type* FitValues(Sema& sema, UserRecord& record) {
  llvm::SmallVector<Variable*, 16> items;
  int64_t least = 0;
  int64_t most = 0;
  for (const auto& entry : record.members->symbols.entries()) {
    if (Variable* item = FirstAs<Variable>(entry.symbols)) {
      items.push_back(item);
      least = std::min(least, item->initializer->integer);
      most = std::max(most, item->initializer->integer);
    }
  }
  record.has_negative = least < 0;
  if (least >= INT32_MIN && most <= INT32_MAX) return record.type;
  record.base = sema.types.Get(least < 0            ? Scalar::kInt64
                               : most <= UINT32_MAX ? Scalar::kUint
                                                    : Scalar::kUint64);
  record.type = sema.types.Enum(&record);
  for (Variable* item : items) {
    item->type = item->initializer->type = record.type;
    sema.program.initial_values.erase(item);
  }
  return record.type;
}

}  // namespace

UserRecord& NewRecord(Sema& sema, const std::string& name, Position at, Scope* parent) {
  auto* record = sema.program.arena.New<UserRecord>();
  const Scope* named = parent;
  while (named->kind == Scope::Kind::kTemplateArguments) named = named->parent;
  record->name = named->prefix.str() + name;
  record->position = at;
  record->type = sema.types.Struct(record);
  record->members = sema.symbols.NewScope(Scope::Kind::kRecord, parent, record->name + "::");
  record->members->record = record;
  return *record;
}

UserRecord& DeclareRecord(Sema& sema, const Name* name, Position at, bool only_declares) {
  if (const auto* named = FirstAs<TypeSymbol>(sema.scope->symbols.Find(name))) {
    const UserRecord* earlier = AsUserRecord(named->type);
    if (earlier != nullptr && earlier->members->record != nullptr &&
        (only_declares || AsUndefinedRecord(named->type) != nullptr)) {
      return *earlier->members->record;
    }
  }
  UserRecord& record =
      NewRecord(sema, name != nullptr ? name->text.str() : "(unnamed struct)", at, sema.scope);
  DeclareType(sema, name, at, record.type);
  record.is_unnamed = name == nullptr;
  return record;
}

void MentionRecord(Sema& sema, const Name* name, Position at) {
  if (!sema.symbols.Find(sema.scope, name).empty()) return;
  const llvm::SaveAndRestore scope(sema.scope, EnclosingNamespace(sema.scope));
  DeclareType(sema, name, at, NewRecord(sema, name->text.str(), at, sema.scope).type);
}

UserRecord* AsUndefinedRecord(const Type* type) {
  const UserRecord* record = AsUserRecord(type);
  const bool is_open = record != nullptr && !record->is_complete && !record->is_being_defined;
  return is_open ? record->members->record : nullptr;
}

void DefineRecord(Sema& sema, UserRecord& record, llvm::function_ref<void()> read) {
  if (sema.journal.Change(record)) sema.journal.ChangeForAll(*record.members);
  std::vector<Function*> methods;
  {
    const llvm::SaveAndRestore scope(sema.scope, record.members);
    const llvm::SaveAndRestore defining(record.is_being_defined, true);
    const llvm::SaveAndRestore<Function*> function(sema.function, nullptr);
    const llvm::SaveAndRestore waiting(sema.methods,
                                       sema.methods != nullptr ? sema.methods : &methods);
    // Through its own name, a derived struct finds its base wherever that was declared.
    if (record.origin == nullptr) {
      const llvm::StringRef name =
          llvm::StringRef(record.name).drop_front(record.members->parent->prefix.size());
      DeclareType(sema, sema.program.names.Get(name), Position::kNone, record.type);
    }
    read();
  }
  Complete(record);
  if (record.depth > kMaxTypeNesting) {
    sema.reporter.Fatal(record.position,
                        "types nest deeper than the limit of " + llvm::Twine(kMaxTypeNesting));
  }
  if (methods.empty()) return;
  sema.journal.Interrupt([&] {
    for (Function* method : methods) CheckDeferredBody(sema, *method);
  });
}

void AddBase(Sema& sema, UserRecord& record, const Type* base, Position at) {
  if (!RequireValueType(sema, base, at)) return;
  if (record.is_interface) sema.reporter.Tolerate(at, "an interface cannot inherit");
  const UserRecord* inherited = base->Is(Type::Kind::kStruct) ? AsUserRecord(base) : nullptr;
  if (inherited == nullptr) return sema.reporter.Error(at, "cannot inherit from " + Quoted(base));
  if (inherited->is_interface) return;
  if (record.base != nullptr) {
    return sema.reporter.Error(at, "a struct can have only one base that is not an interface");
  }
  record.base = base->plain;
  sema.program.arena.Append(record.members->also, inherited->members);
}

void AddField(Sema& sema, UserRecord& record, Variable& variable,
              std::optional<int64_t> bit_width) {
  const bool closes_word = bit_width == 0 && variable.name == nullptr;
  const bool starts_word = std::exchange(record.has_closed_word, closes_word);
  if (closes_word) return;
  const Field* previous = record.fields.empty() ? nullptr : &record.fields.back();
  const unsigned first = record.base != nullptr ? 1 : 0;
  Field field = {.name = variable.name != nullptr ? variable.name->text : "",
                 .type = variable.type,
                 .index = previous != nullptr ? previous->index + 1 : first,
                 .declaration = &variable,
                 .is_precise = variable.is_precise()};
  if (bit_width && !field.type->Is(Type::Kind::kError)) {
    if (sema.program.options.hlsl_version < 2021) {
      sema.reporter.Extension(variable.position, "a bit-field before HLSL 2021");
    }
    PlaceBits(sema, field, starts_word ? nullptr : previous, *bit_width);
  }
  if (record.fields.size() == kMaxFields) {
    sema.reporter.Fatal(variable.position, "a struct has more fields than SPIR-V's limit of " +
                                               llvm::Twine(kMaxFields));
  }
  variable.index = record.fields.size();
  record.fields.push_back(field);
}

void AddIfAnonymous(Sema& sema, const Type* type) {
  const UserRecord* inner = AsUserRecord(type);
  UserRecord* outer = sema.scope->record;
  if (outer == nullptr || inner == nullptr || !inner->is_unnamed || inner->holder != nullptr ||
      inner->members->parent != sema.scope) {
    return;
  }
  auto* holder = sema.program.NewSymbol<Variable>(nullptr, inner->position, sema.scope);
  holder->type = type;
  holder->storage = Variable::Storage::kField;
  AddField(sema, *outer, *holder, std::nullopt);
  inner->members->record->holder = holder;
  sema.program.arena.Append(sema.scope->also, inner->members);
}

UserRecord& DefineEnum(Sema& sema, const Name* name, Position at, const Type* base, bool is_scoped,
                       llvm::function_ref<void(UserRecord&)> read) {
  UserRecord& record =
      NewRecord(sema, name != nullptr ? name->text.str() : "(unnamed enum)", at, sema.scope);
  record.members->record = nullptr;
  record.base = UnderlyingType(sema, base, at);
  record.type = sema.types.Enum(&record);
  record.is_complete = true;
  record.follows_values = base == nullptr && !is_scoped;
  TypeSymbol& named = DeclareType(sema, name, at, record.type);
  const llvm::SaveAndRestore scope(sema.scope, record.members);
  read(record);
  if (record.follows_values) named.type = FitValues(sema, record);
  // Inside the braces, even a scoped enum's values were plain numbers.
  record.is_scoped = is_scoped;
  return record;
}

Variable& AddEnumerator(Sema& sema, UserRecord& record, const Declarator& declarator, Expr* value,
                        const Variable* previous, bool is_scoped) {
  uint64_t number = 0;
  if (value != nullptr) {
    number = ConstantInteger(sema, value, "an enumerator's value").value_or(0);
  } else if (previous != nullptr) {
    number = static_cast<uint64_t>(previous->initializer->integer) + 1;
  }
  const Position at = declarator.position;
  auto* item = sema.program.NewSymbol<Variable>(declarator.name, at, record.members);
  const bool is_too_wide = record.follows_values && !llvm::isInt<32>(static_cast<int64_t>(number));
  item->type = is_too_wide ? sema.types.Get(Scalar::kLiteralInt) : record.type;
  item->storage = Variable::Storage::kConstant;
  item->is_const = true;
  item->initializer = MakeInteger(sema, static_cast<int64_t>(number), item->type, at);
  DiagnoseEnumerator(sema.diagnoser, *item);
  sema.symbols.Declare(record.members, item);
  if (!is_scoped) sema.symbols.Declare(record.members->parent, item);
  return *item;
}

}  // namespace weft::hlsl
