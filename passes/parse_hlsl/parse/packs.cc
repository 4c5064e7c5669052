#include "passes/parse_hlsl/parse/packs.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "passes/parse_hlsl/sema/names.h"
#include "passes/parse_hlsl/sema/nodes.h"
#include "passes/parse_hlsl/sema/packs.h"

namespace weft::hlsl {
namespace {

// Reads an item whose packs stand for their elements at `index`, and tells which those were.
Expansion ReadAt(Parser& p, size_t index, llvm::function_ref<void()> read) {
  Expansion expansion = {.index = index};
  const llvm::SaveAndRestore current(p.sema.expansion, &expansion);
  read();
  return expansion;
}

// `first` is what reading the item from `start` has given. Leaves one item for each element.
void Repeat(Parser& p, TokenIndex start, const Expansion& first, llvm::function_ref<void()> read,
            llvm::function_ref<void()> forget) {
  const size_t count = LengthOf(p.sema, first);
  const bool keeps_first = first.index == 0 && count != 0;
  if (!keeps_first) forget();
  const TokenIndex end = p.index;
  for (size_t index = keeps_first ? 1 : 0; index < count && !p.is_lost(); ++index) {
    p.index = start;
    ReadAt(p, index, read);
  }
  if (!p.is_lost()) p.index = end;
}

FoldOperand ParseFoldOperand(Parser& p) {
  FoldOperand operand;
  const auto read = [&] { operand.values.push_back(ParseUnary(p)); };
  const TokenIndex start = p.index;
  const Expansion first = ReadAt(p, 0, read);
  operand.is_pack = !first.uses.empty();
  if (operand.is_pack) Repeat(p, start, first, read, [&] { operand.values.pop_back(); });
  return operand;
}

Tok ExpectFoldOperator(Parser& p) {
  if (p.Accept(Tok::kComma)) return Tok::kComma;
  const Tok op = AcceptBinaryOperator(p);
  if (op == Tok::kEnd) p.Expected("the fold's operator");
  return op;
}

}  // namespace

Item ExpandItem(Parser& p, llvm::function_ref<void()> read, llvm::function_ref<void()> forget) {
  Sema& sema = p.sema;
  const TokenIndex start = p.index;
  // Only its end tells whether its packs are its own, or those of an item around it.
  const Expansion first = ReadAt(p, sema.expansion != nullptr ? sema.expansion->index : 0, read);
  if (!p.At(Tok::kEllipsis)) {
    for (const PackUse& use : first.uses) NoteUse(sema, use);
    return Item::kSingle;
  }
  if (first.uses.empty()) {
    const Position at = p.Take().position;
    if (sema.in_pattern) return Item::kPattern;
    sema.reporter.Error(at, "there is no pack for this '...' to expand");
    return Item::kSingle;
  }
  Repeat(p, start, first, read, forget);
  p.Take();
  return Item::kExpanded;
}

Expr* ParsePackSize(Parser& p) {
  p.Take();
  p.Expect(Tok::kLeftParen, "after 'sizeof...'");
  const Position at = p.Here();
  const Name* name = p.ExpectName("the name of a pack");
  if (!p.Expect(Tok::kRightParen, "after the pack")) return MakeError(p.sema);
  const Resolved resolved = {
      .name = name, .position = at, .symbols = LookUp(p.sema, nullptr, name)};
  Transcribe(p.sema, resolved);
  const auto* pack = resolved.As<Pack>();
  if (pack == nullptr) return MakeError(p.sema, at, "'" + name->text + "' is not a pack");
  return MakeInteger(p.sema, static_cast<int64_t>(pack->elements.size()),
                     p.sema.types.Get(Scalar::kUint), at);
}

// Its `...` stands between operators or parentheses, and that of a list follows an operand.
bool AtFold(Parser& p) {
  if (!p.Has(kHlsl202y) || !IsInInstance(p.sema.scope)) return false;
  const llvm::SaveAndRestore start(p.index);
  p.Take();
  if (p.At(Tok::kEllipsis)) return true;
  bool may_be_in_angles = false;  // in `f<A<Ts>...>`, the `>` is no operator
  for (; p.Before(Tok::kRightParen) && !p.At(Tok::kSemicolon); p.SkipBalanced()) {
    const Tok kind = p.Peek().kind;
    const bool is_operator = kind == Tok::kComma || (kind >= Tok::kPlus && kind <= Tok::kPipePipe);
    if (p.At(Tok::kEllipsis, 1) && is_operator && !(kind == Tok::kGreater && may_be_in_angles)) {
      return true;
    }
    may_be_in_angles |= kind == Tok::kLess;
  }
  return false;
}

Expr* ParseFold(Parser& p) {
  const llvm::SaveAndRestore angles(p.in_angles, false);
  p.Take();
  std::optional<FoldOperand> left;
  std::optional<FoldOperand> right;
  Tok op = Tok::kEnd;
  if (!p.At(Tok::kEllipsis)) {
    left = ParseFoldOperand(p);
    op = ExpectFoldOperator(p);
  }
  const Position at = p.Here();
  p.Expect(Tok::kEllipsis, "in the fold");
  if (!left || !p.At(Tok::kRightParen)) {
    const Tok second = ExpectFoldOperator(p);
    if (left && second != op) p.Lose(at, "a fold has the same operator on both sides of '...'");
    op = second;
    right = ParseFoldOperand(p);
  }
  if (!p.Expect(Tok::kRightParen, "after the fold")) return MakeError(p.sema);
  return CheckFold(p.sema, op, left.value_or(FoldOperand()), right.value_or(FoldOperand()), at);
}

}  // namespace weft::hlsl
