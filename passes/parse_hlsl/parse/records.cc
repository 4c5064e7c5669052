// Structs and enums.

#include "passes/parse_hlsl/check/conversions.h"
#include "passes/parse_hlsl/parse/parser.h"

namespace weft::hlsl {
namespace {

constexpr size_t kMaxFields = 16383;  // SPIR-V's

// As in DXC, bit-fields share a word only if they have one type, and an enum's is signed.
std::pair<unsigned, bool> WordOf(const Type* type) {
  return {BitWidth(type->scalar), IsSigned(type->scalar) || type->Is(Type::Kind::kEnum)};
}

}  // namespace

UserRecord* Parser::NewRecord(std::string name, Position at, Scope* parent) {
  auto* record = program_.arena.New<UserRecord>();
  const Scope* named = parent;
  while (named->kind == Scope::Kind::kTemplateArguments) named = named->parent;
  record->name = named->prefix + name;
  record->position = at;
  record->type = types_.Struct(record);
  record->members = symbols_.NewScope(Scope::Kind::kRecord, parent, record->name + "::");
  record->members->record = record;
  return record;
}

const Type* Parser::ParseRecord(AnnotationList& annotations) {
  const Token& keyword = Take();
  AnnotationList own;
  ParseAttributes(own);
  const Position at = Here();
  const bool has_name = At(Tok::kIdentifier);
  const bool declares = has_name
                            ? At(Tok::kLeftBrace, 1) || At(Tok::kColon, 1) || At(Tok::kSemicolon, 1)
                            : !At(Tok::kColonColon);
  if (!declares) {
    // `struct S s;`, which declares S if it is new.
    if (has_name && !At(Tok::kColonColon, 1) && symbols_.Find(scope_, Peek().name).empty()) {
      const llvm::SaveAndRestore scope(scope_);
      while (scope_->kind != Scope::Kind::kNamespace) scope_ = scope_->parent;
      DeclareType(Peek().name, at, NewRecord(Peek().name->text.str(), at, scope_)->type);
    }
    const Resolved resolved = ParseName();
    if (resolved.type == nullptr) {
      ReportUnknown(resolved, "type");
      return types_.Error();
    }
    // `struct Outer::Inner {...}`.
    if (const UserRecord* record = AsUserRecord(resolved.type);
        record != nullptr && record->origin == nullptr && !record->is_complete &&
        !record->is_being_defined && (At(Tok::kLeftBrace) || At(Tok::kColon))) {
      ParseRecordBody(*record->members->record);
    }
    return resolved.type;
  }
  const Name* name = has_name ? Take().name : nullptr;
  UserRecord* record = nullptr;
  if (const auto known = scope_->symbols.find(name); has_name && known != scope_->symbols.end()) {
    const auto* named = known->second.front()->As<TypeSymbol>();
    const UserRecord* earlier = named != nullptr ? AsUserRecord(named->type) : nullptr;
    const bool is_open = earlier != nullptr && !earlier->is_complete && !earlier->is_being_defined;
    if (earlier != nullptr && (is_open || At(Tok::kSemicolon))) record = earlier->members->record;
  }
  if (record == nullptr) {
    record = NewRecord(has_name ? name->text.str() : "(unnamed struct)", at, scope_);
    DeclareType(name, at, record->type);
  }
  if (At(Tok::kSemicolon) && has_name) return record->type;
  record->is_interface = keyword.kind == Tok::kInterface;
  ParseRecordBody(*record);
  // Attributes before `struct` are the type's, unless the declaration has variables.
  if (At(Tok::kSemicolon)) llvm::append_range(own, annotations);
  record->annotations = program_.arena.Copy(own);
  return record->type;
}

void Parser::ParseBases(UserRecord& record) {
  do {
    if (AtWord("public")) Take();
    const Position at = Here();
    const Type* base = ParseType();
    if (!RequireValueType(base, at)) continue;
    const UserRecord* inherited = base->Is(Type::Kind::kStruct) ? AsUserRecord(base) : nullptr;
    if (inherited == nullptr) {
      reporter_.Error(at, "cannot inherit from '" + base->ToString() + "'");
    } else if (inherited->is_interface) {
      continue;
    } else if (record.base != nullptr) {
      reporter_.Error(at, "a struct can have only one base that is not an interface");
    } else {
      record.base = base->plain;
      record.members->also.push_back(inherited->members);
    }
  } while (Accept(Tok::kComma));
}

// From after the name to the closing brace.
void Parser::ParseRecordBody(UserRecord& record) {
  const Nesting nesting = NestType();
  std::vector<Function*> methods;
  {
    const llvm::SaveAndRestore scope(scope_, record.members);
    const llvm::SaveAndRestore defining(record.is_being_defined, true);
    const llvm::SaveAndRestore<Function*> function(checker_.function, nullptr);
    const llvm::SaveAndRestore angles(in_angles_, false);
    const llvm::SaveAndRestore waiting(methods_, methods_ != nullptr ? methods_ : &methods);
    // Through its own name, a derived struct finds its base wherever that was declared.
    if (record.origin == nullptr) {
      DeclareType(
          program_.names.Get(
              llvm::StringRef(record.name).drop_front(record.members->parent->prefix.size())),
          Position::kNone, record.type);
    }
    if (Accept(Tok::kColon)) ParseBases(record);
    if (Expect(Tok::kLeftBrace, "after the struct's name")) ParseDeclarations(Tok::kRightBrace);
    Expect(Tok::kRightBrace, "at the end of the struct");
  }
  Complete(record);
  if (record.depth > kMaxTypeNesting) {
    reporter_.Fatal(record.position,
                    "types nest deeper than the limit of " + llvm::Twine(kMaxTypeNesting));
  }
  for (Function* method : methods) ParseDeferredBody(*method);
}

void Parser::AddField(UserRecord& record, Variable& variable, std::optional<int64_t> bit_width) {
  const Field* previous = record.fields.empty() ? nullptr : &record.fields.back();
  Field field = {.name = variable.name != nullptr ? variable.name->text : "",
                 .type = variable.type,
                 .index = previous != nullptr      ? previous->index + 1
                          : record.base != nullptr ? 1
                                                   : 0,
                 .declaration = &variable};
  const Type* type = variable.type;
  if (bit_width && !type->Is(Type::Kind::kError)) {
    const unsigned width = BitWidth(type->scalar);
    if (!HasScalars(type) || type->components() != 1 || !IsInteger(type->scalar)) {
      reporter_.Error(variable.position,
                      "a bit-field must be an integer, not '" + type->ToString() + "'");
    } else if (*bit_width < 1 || *bit_width > width) {
      reporter_.Error(variable.position,
                      "this bit-field's width must be from 1 to " + llvm::Twine(width));
    } else {
      field.bit_width = *bit_width;
      const unsigned used = previous != nullptr ? previous->bit_offset + previous->bit_width : 0;
      if (used != 0 && WordOf(previous->type) == WordOf(type) && used + field.bit_width <= width) {
        field.index = previous->index;
        field.bit_offset = used;
      }
    }
  }
  if (record.fields.size() == kMaxFields) {
    reporter_.Fatal(variable.position,
                    "a struct has more fields than SPIR-V's limit of " + llvm::Twine(kMaxFields));
  }
  variable.index = record.fields.size();
  record.fields.push_back(field);
}

const Type* Parser::ParseEnum() {
  Take();
  const bool is_scoped = Accept(Tok::kClass) || Accept(Tok::kStruct);
  const Position at = Here();
  if (At(Tok::kIdentifier) && (At(Tok::kIdentifier, 1) || At(Tok::kColonColon, 1))) {
    return ParseSpecifiers().type;
  }
  const Name* name = At(Tok::kIdentifier) ? Take().name : nullptr;
  UserRecord* record = NewRecord(name != nullptr ? name->text.str() : "(unnamed enum)", at, scope_);
  record->members->record = nullptr;
  record->base = Accept(Tok::kColon) ? ParseType() : types_.Get(Scalar::kInt);
  if (!record->base->Is(Type::Kind::kScalar) || IsFloat(record->base->scalar)) {
    if (!record->base->Is(Type::Kind::kError))
      reporter_.Error(at, "an enum's type must be an integer");
    record->base = types_.Get(Scalar::kInt);
  }
  // DXC gives every enum 32 bits in a buffer.
  if (const Scalar scalar = record->base->scalar; BitWidth(scalar) < 32) {
    record->base = types_.Get(IsSigned(scalar) ? Scalar::kInt : Scalar::kUint);
  }
  record->type = types_.Enum(record);
  record->is_scoped = is_scoped;
  record->is_complete = true;
  DeclareType(name, at, record->type);

  Scope* outer = scope_;
  const llvm::SaveAndRestore scope(scope_, record->members);
  // Inside the braces, even a scoped enum's values are plain numbers.
  const llvm::SaveAndRestore unscoped(record->is_scoped, false);
  Expect(Tok::kLeftBrace, "after the enum's name");
  for (uint64_t next = 0; Before(Tok::kRightBrace); ++next) {
    const Position item_at = Here();
    auto* item = program_.NewSymbol<Variable>(ExpectName("an enumerator"), item_at, scope_);
    if (Accept(Tok::kEqual)) {
      next = checker_.ConstantInteger(ParseAssignment(), "an enumerator's value").value_or(0);
    }
    item->type = record->type;
    item->storage = Variable::Storage::kConstant;
    item->is_const = true;
    item->initializer = checker_.Integer(static_cast<int64_t>(next), record->type, item_at);
    symbols_.Declare(scope_, item);
    if (!is_scoped) symbols_.Declare(outer, item);
    if (!Accept(Tok::kComma)) break;
  }
  Expect(Tok::kRightBrace, "at the end of the enum");
  return record->type;
}

}  // namespace weft::hlsl
