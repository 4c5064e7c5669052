// Structs and enums.

#include "passes/parse_hlsl/sema/records.h"

#include "passes/parse_hlsl/parse/packs.h"
#include "passes/parse_hlsl/parse/parser.h"
#include "passes/parse_hlsl/sema/names.h"

namespace weft::hlsl {
namespace {

// After `struct`: the `S` of `struct S s;`, or `Outer::Inner {...}`.
const Type* ParseMentionedRecord(Parser& p, Position begin) {
  if (p.At(Tok::kIdentifier) && !p.At(Tok::kColonColon, 1)) {
    MentionRecord(p.sema, p.Peek().name, p.Here());
  }
  const Resolved resolved = ParseName(p);
  if (resolved.type == nullptr) {
    ReportUnknown(p.sema, resolved, "type");
    return p.sema.types.Error();
  }
  UserRecord* record = AsUndefinedRecord(resolved.type);
  if (record != nullptr && record->origin == nullptr &&
      (p.At(Tok::kLeftBrace) || p.At(Tok::kColon))) {
    ParseRecordBody(p, *record);
    record->range = p.Since(begin);
  }
  return resolved.type;
}

void ParseBases(Parser& p, UserRecord& record) {
  do {
    if (p.AtWord("public")) p.sema.reporter.Extension(p.Take().position, "'public' before a base");
    const Position at = p.Here();
    llvm::SmallVector<const Type*, 1> bases;
    ParseItem(p, bases, [&] { return ParseType(p); });
    for (const Type* base : bases) AddBase(p.sema, record, base, at);
  } while (p.Accept(Tok::kComma));
}

void ParseEnumerators(Parser& p, UserRecord& record, bool is_scoped) {
  p.Expect(Tok::kLeftBrace, "after the enum's name");
  for (Variable* item = nullptr; p.Before(Tok::kRightBrace);) {
    const Position at = p.Here();
    const Name* name = p.ExpectName("an enumerator");
    Expr* value = p.Accept(Tok::kEqual) ? ParseAssignment(p) : nullptr;
    item = &AddEnumerator(p.sema, record, {name, at}, value, item, is_scoped);
    item->range = p.Since(at);
    if (!p.Accept(Tok::kComma)) break;
  }
  p.Expect(Tok::kRightBrace, "at the end of the enum");
}

}  // namespace

const Type* ParseRecord(Parser& p, const AnnotationList& annotations) {
  const Token& keyword = p.Take();
  if (keyword.kind == Tok::kInterface) {
    DiagnoseRemoved(p.sema.diagnoser, keyword.position, "'interface'");
  }
  AnnotationList own;
  ParseAttributes(p, own);
  const bool declares = p.At(Tok::kIdentifier) ? p.At(Tok::kLeftBrace, 1) || p.At(Tok::kColon, 1) ||
                                                     p.At(Tok::kSemicolon, 1)
                                               : !p.At(Tok::kColonColon);
  if (!declares) return ParseMentionedRecord(p, keyword.position);

  const Position at = p.Here();
  const Name* name = p.AcceptName();
  const bool only_declares = name != nullptr && p.At(Tok::kSemicolon);
  UserRecord& record = DeclareRecord(p.sema, name, at, only_declares);
  TranscribeRedeclaration(p.sema, name, at);
  if (only_declares) return record.type;
  record.is_interface = keyword.kind == Tok::kInterface;
  ParseRecordBody(p, record);
  DiagnosePlacement(p.sema.diagnoser, own, AttributeRow::kOnType);
  // Attributes before `struct` are the type's, unless the declaration has variables.
  if (p.At(Tok::kSemicolon)) llvm::append_range(own, annotations);
  record.annotations = p.sema.program.arena.Copy(own);
  record.range = p.Since(keyword.position);
  return record.type;
}

void ParseRecordBody(Parser& p, UserRecord& record) {
  const Nesting nesting = p.NestType();
  const llvm::SaveAndRestore angles(p.in_angles, false);
  DefineRecord(p.sema, record, [&] {
    if (p.Accept(Tok::kColon)) ParseBases(p, record);
    if (p.Expect(Tok::kLeftBrace, "after the struct's name")) {
      ParseDeclarations(p, Tok::kRightBrace);
    }
    p.Expect(Tok::kRightBrace, "at the end of the struct");
  });
}

const Type* ParseEnum(Parser& p) {
  p.Require(2017, "an enum");
  const Position begin = p.Take().position;
  const bool is_scoped = p.Accept(Tok::kClass) || p.Accept(Tok::kStruct);
  if (p.At(Tok::kIdentifier) && (p.At(Tok::kIdentifier, 1) || p.At(Tok::kColonColon, 1))) {
    return ParseSpecifiers(p).type;
  }
  const Position at = p.Here();
  const Name* name = p.AcceptName();
  const Type* base = p.Accept(Tok::kColon) ? ParseType(p) : nullptr;
  UserRecord& record = DefineEnum(p.sema, name, at, base, is_scoped, [&](UserRecord& defined) {
    ParseEnumerators(p, defined, is_scoped);
  });
  record.range = p.Since(begin);
  return record.type;
}

}  // namespace weft::hlsl
