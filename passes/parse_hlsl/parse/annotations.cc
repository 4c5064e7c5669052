// Attributes, semantics and registers.

#include "passes/parse_hlsl/sema/annotations.h"

#include "llvm/ADT/StringExtras.h"
#include "passes/parse_hlsl/parse/parser.h"
#include "passes/parse_hlsl/sema/nodes.h"

namespace weft::hlsl {
namespace {

void ParseAttribute(Parser& p, AnnotationList& annotations) {
  const Position at = p.Here();
  std::string name;
  do {
    const Name* part = p.ExpectName("an attribute");
    if (part == nullptr) return;
    name += (name.empty() ? "" : "::") + part->text.lower();
  } while (p.Accept(Tok::kColonColon));

  llvm::SmallVector<Expr*, 4> arguments;
  if (name == RowOf(Attr::kMaxRecordsSharedWith).name && p.Accept(Tok::kLeftParen)) {
    // It may name a parameter that is still to come.
    const Name* output = p.ExpectName("the name of an output");
    if (output == nullptr || !p.Expect(Tok::kRightParen, "after the name")) return;
    arguments.push_back(MakeString(p.sema, output, at));
  } else if (p.At(Tok::kLeftParen)) {
    arguments = ParseArguments(p);
  }
  AddAttribute(p.sema, annotations, name, arguments, at);
}

// register(t1), register(t1, space2), register(space2) or register(ps_5_0, t1[2]).
Annotation ParseRegister(Parser& p) {
  const Position at = p.Take().position;
  std::string letter;
  int64_t number = -1;
  int64_t space = -1;
  p.Expect(Tok::kLeftParen, "after 'register'");
  do {
    const Position word_at = p.Here();
    const Name* word = p.ExpectName("a register, such as 't0' or 'space1'");
    if (word == nullptr) break;
    llvm::StringRef text = word->text;
    const bool is_space = text.consume_front_insensitive("space");
    if (!is_space && p.At(Tok::kComma) && (text.contains('_') || text.ends_with("s"))) continue;
    uint32_t value = 0;
    if (text.drop_front(is_space ? 0 : 1).getAsInteger(10, value)) {
      p.sema.reporter.Error(word_at,
                            "'" + word->text + "' is not a register, such as 't0' or 'space1'");
    }
    if ((is_space ? space : number) >= 0) {
      p.sema.reporter.Tolerate(word_at, "'" + word->text + "' replaces the " +
                                            (is_space ? "space" : "register") + " before it");
    }
    (is_space ? space : number) = value;
    if (!is_space) letter = text.take_front().lower();
    if (p.At(Tok::kLeftSquare)) {
      number += ConstantInteger(p.sema, ParseSubscript(p), "a register's offset").value_or(0);
    }
  } while (p.Accept(Tok::kComma));
  p.Expect(Tok::kRightParen, "after the register");
  return MakeRegister(p.sema, letter, number, space, at);
}

// packoffset(c1) or packoffset(c1.y).
Annotation ParsePackOffset(Parser& p) {
  const Position at = p.Take().position;
  p.Expect(Tok::kLeftParen, "after 'packoffset'");
  const Name* row = p.ExpectName("a register, such as 'c0'");
  const Name* letter = p.Accept(Tok::kPeriod) ? p.ExpectName("a component") : nullptr;
  p.Expect(Tok::kRightParen, "after the offset");
  uint32_t number = 0;
  const size_t component = letter != nullptr ? llvm::StringRef("xyzwrgba").find(letter->text) : 0;
  if (row != nullptr &&
      (!row->text.starts_with_insensitive("c") || row->text.drop_front().getAsInteger(10, number) ||
       component == llvm::StringRef::npos)) {
    p.sema.reporter.Error(at,
                          "'packoffset' takes a register and maybe a component, such as 'c1.y'");
  }
  return MakePackOffset(p.sema, 16 * int64_t{number} + 4 * static_cast<int64_t>(component % 4), at);
}

// read(caller) or write(miss, anyhit). SPIR-V has no use for these.
void ParsePayloadAccess(Parser& p, llvm::SmallVectorImpl<PayloadAccess>& accesses) {
  const bool is_write = p.AtWord("write");
  p.index += 2;
  while (p.At(Tok::kIdentifier)) {
    const Token& stage = p.Take();
    accesses.push_back({is_write, stage.name, stage.position});
    if (!p.Accept(Tok::kComma)) break;
  }
  p.Expect(Tok::kRightParen, "after the stages");
}

}  // namespace

void ParseAttributeLists(Parser& p, AnnotationList& annotations) {
  while (p.At(Tok::kLeftSquare)) {
    const bool is_doubled = p.At(Tok::kLeftSquare, 1);
    // Arguments may depend on a template's parameters; each instance reads them again.
    if (p.sema.in_pattern) {
      p.SkipBalanced();
      continue;
    }
    p.index += is_doubled ? 2 : 1;
    do {
      ParseAttribute(p, annotations);
    } while (p.Accept(Tok::kComma));
    p.Expect(Tok::kRightSquare, "after the attribute");
    if (is_doubled) p.Expect(Tok::kRightSquare, "after the attribute");
  }
}

void ParseSemantics(Parser& p, AnnotationList& annotations) {
  llvm::SmallVector<PayloadAccess, 0> accesses;
  while (p.Accept(Tok::kColon)) {
    if (p.AtWord("register")) {
      annotations.push_back(ParseRegister(p));
    } else if (p.AtWord("packoffset")) {
      annotations.push_back(ParsePackOffset(p));
    } else if ((p.AtWord("read") || p.AtWord("write")) && p.At(Tok::kLeftParen, 1)) {
      ParsePayloadAccess(p, accesses);
    } else {
      const Position at = p.Here();
      const Name* semantic = p.ExpectName("a semantic");
      if (semantic == nullptr) return;
      annotations.push_back(MakeSemantic(p.sema, semantic->text, at));
    }
  }
  if (!accesses.empty()) DiagnosePayloadAccess(p.sema.diagnoser, accesses, *p.sema.scope);
}

// The effect framework's `<annotations>` and sampler states, which DXC skips as well.
void SkipEffectSyntax(Parser& p) {
  const Position at = p.Here();
  const TokenIndex start = p.index;
  if (p.Accept(Tok::kLess)) {
    while (p.Before(Tok::kGreater)) p.SkipBalanced();
    p.Expect(Tok::kGreater, "after the annotations");
  }
  if (p.At(Tok::kEqual) && p.AtWord("sampler_state", 1)) p.index += 2;
  if (p.At(Tok::kLeftBrace)) p.SkipBalanced();
  if (p.index == start) return;
  DiagnoseRemoved(p.sema.diagnoser, at, "effect syntax");
  p.sema.reporter.Warning(at, "effects-syntax", "effect syntax is ignored");
}

}  // namespace weft::hlsl
