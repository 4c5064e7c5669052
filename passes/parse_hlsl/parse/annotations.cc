// Attributes, semantics and registers. The parser records them, and later passes give them meaning.

#include "llvm/ADT/StringExtras.h"
#include "passes/parse_hlsl/parse/parser.h"
#include "pipeline/ir/attributes.h"

namespace weft::hlsl {

void Parser::ParseAttributes(AnnotationList& annotations) {
  while (At(Tok::kLeftSquare)) {
    const bool is_doubled = At(Tok::kLeftSquare, 1);
    // Arguments may depend on a template's parameters; each instance reads them again.
    if (in_pattern_) {
      SkipBalanced();
      continue;
    }
    index_ += is_doubled ? 2 : 1;
    do {
      ParseAttribute(annotations);
    } while (Accept(Tok::kComma));
    Expect(Tok::kRightSquare, "after the attribute");
    if (is_doubled) Expect(Tok::kRightSquare, "after the attribute");
  }
}

void Parser::ParseAttribute(AnnotationList& annotations) {
  const Position at = Here();
  std::string name;
  do {
    const Name* part = ExpectName("an attribute");
    if (part == nullptr) return;
    name += (name.empty() ? "" : "::") + part->text.lower();
  } while (Accept(Tok::kColonColon));

  llvm::SmallVector<Expr*, 4> arguments;
  if (At(Tok::kLeftParen)) arguments = ParseArguments();
  for (Expr*& argument : arguments) {
    argument = checker_.Fold(argument);
    const bool is_specialized = argument->Is(Expr::Kind::kVariable) &&
                                argument->variable->storage == Variable::Storage::kSpecialization;
    if (argument->is_error()) return;
    if (!is_specialized && !argument->Is(Expr::Kind::kString) && !checker_.IsConstant(argument)) {
      reporter_.Error(argument->position, "the argument of '" + name + "' is not a constant");
      return;
    }
  }
  const AttributeRow* row = FindWrittenAttribute(name);
  if (row == nullptr) arguments.insert(arguments.begin(), Text(name));
  annotations.push_back(
      {row != nullptr ? row->id : Attr::kUser, at, program_.arena.Copy(arguments)});
}

// register(t1), register(t1, space2), register(space2) or register(ps_5_0, t1[2]).
Annotation Parser::ParseRegister() {
  const Position at = Take().position;
  std::string letter;
  int64_t number = -1;
  int64_t space = -1;
  Expect(Tok::kLeftParen, "after 'register'");
  do {
    const Position word_at = Here();
    const Name* word = ExpectName("a register, such as 't0' or 'space1'");
    if (word == nullptr) break;
    llvm::StringRef text = word->text;
    const bool is_space = text.consume_front_insensitive("space");
    if (!is_space && At(Tok::kComma) && (text.contains('_') || text.ends_with("s"))) continue;
    uint32_t value = 0;
    if (text.drop_front(is_space ? 0 : 1).getAsInteger(10, value)) {
      reporter_.Error(word_at, "'" + word->text + "' is not a register, such as 't0' or 'space1'");
    }
    (is_space ? space : number) = value;
    if (!is_space) letter = text.take_front().lower();
    if (At(Tok::kLeftSquare)) {
      number += checker_.ConstantInteger(ParseSubscript(), "a register's offset").value_or(0);
    }
  } while (Accept(Tok::kComma));
  Expect(Tok::kRightParen, "after the register");
  return {Attr::kRegister, at,
          program_.arena.Copy(std::array{Text(letter), Word(number), Word(space)})};
}

// packoffset(c1) or packoffset(c1.y).
Annotation Parser::ParsePackOffset() {
  const Position at = Take().position;
  Expect(Tok::kLeftParen, "after 'packoffset'");
  const Name* row = ExpectName("a register, such as 'c0'");
  const Name* letter = Accept(Tok::kPeriod) ? ExpectName("a component") : nullptr;
  Expect(Tok::kRightParen, "after the offset");
  uint32_t number = 0;
  const size_t component = letter != nullptr ? llvm::StringRef("xyzwrgba").find(letter->text) : 0;
  if (row != nullptr &&
      (!row->text.starts_with_insensitive("c") || row->text.drop_front().getAsInteger(10, number) ||
       component == llvm::StringRef::npos)) {
    reporter_.Error(at, "'packoffset' takes a register and maybe a component, such as 'c1.y'");
  }
  const int64_t bytes = 16 * int64_t{number} + 4 * static_cast<int64_t>(component % 4);
  return {Attr::kPackOffset, at, program_.arena.Copy(std::array{Word(bytes)})};
}

void Parser::ParseSemantics(AnnotationList& annotations) {
  while (Accept(Tok::kColon)) {
    if (AtWord("register")) {
      annotations.push_back(ParseRegister());
    } else if (AtWord("packoffset")) {
      annotations.push_back(ParsePackOffset());
    } else if ((AtWord("read") || AtWord("write")) && At(Tok::kLeftParen, 1)) {
      // Which stages use a ray payload's field; SPIR-V has no use for it.
      Take();
      SkipBalanced();
    } else {
      const Position at = Here();
      const Name* semantic = ExpectName("a semantic");
      if (semantic == nullptr) return;
      annotations.push_back(
          {Attr::kSemantic, at, program_.arena.Copy(std::array{Text(semantic->text)})});
    }
  }
}

// The effect framework's `<annotations>` and sampler states, which DXC skips as well.
void Parser::SkipEffectSyntax() {
  const Position at = Here();
  const TokenIndex start = index_;
  if (Accept(Tok::kLess)) {
    while (Before(Tok::kGreater)) SkipBalanced();
    Expect(Tok::kGreater, "after the annotations");
  }
  if (At(Tok::kEqual) && At(Tok::kIdentifier, 1) && Peek(1).name->text == "sampler_state")
    index_ += 2;
  if (At(Tok::kLeftBrace)) SkipBalanced();
  if (index_ != start) reporter_.Warning(at, "effects-syntax", "effect syntax is ignored");
}

}  // namespace weft::hlsl
