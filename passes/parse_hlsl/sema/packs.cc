#include "passes/parse_hlsl/sema/packs.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/sema/coercions.h"
#include "passes/parse_hlsl/sema/nodes.h"
#include "passes/parse_hlsl/sema/operators.h"
#include "passes/parse_hlsl/sema/records.h"

namespace weft::hlsl {
namespace {

Expr* EmptyFold(Sema& sema, Tok op, Position at) {
  if (op != Tok::kAmpAmp && op != Tok::kPipePipe && op != Tok::kComma) {
    return MakeError(
        sema, at, "the pack is empty, so this fold of '" + Spelling(op) + "' needs a first value");
  }
  Expr* truth = MakeInteger(sema, op == Tok::kAmpAmp ? 1 : 0, sema.types.Get(Scalar::kBool), at);
  return op == Tok::kComma ? Cast(sema, truth, sema.types.Void(), at) : truth;
}

}  // namespace

TemplateArgument PackArgument(Sema& sema, const TemplateArguments& elements) {
  const Type*& type = sema.instances.packs[elements];
  if (type == nullptr) {
    UserRecord& record = NewRecord(sema, "<pack>", Position::kNone, sema.symbols.global_scope());
    record.is_pack = true;
    record.arguments = elements;
    type = record.type;
  }
  return {type};
}

const TemplateArguments* ElementsOf(const TemplateArgument& argument) {
  const UserRecord* record = AsUserRecord(argument.type);
  return record != nullptr && record->is_pack ? &record->arguments : nullptr;
}

TemplateArguments Unpacked(llvm::ArrayRef<TemplateArgument> arguments) {
  TemplateArguments all;
  for (const TemplateArgument& argument : arguments) {
    const TemplateArguments* elements = ElementsOf(argument);
    llvm::append_range(all, elements != nullptr ? llvm::ArrayRef(*elements) : argument);
  }
  return all;
}

void NoteUse(Sema& sema, PackUse use) {
  if (sema.expansion != nullptr) return sema.expansion->uses.push_back(use);
  sema.reporter.Error(use.position,
                      "'" + use.pack->name->text + "' is a pack, and needs a '...' to expand it");
}

Symbol* ElementOf(Sema& sema, const Pack& pack, Position at) {
  NoteUse(sema, {&pack, at});
  if (sema.expansion != nullptr && sema.expansion->index < pack.elements.size()) {
    return pack.elements[sema.expansion->index];
  }
  if (pack.scope->kind == Scope::Kind::kBlock) {
    auto* parameter = sema.program.NewSymbol<Variable>(pack.name, pack.position, pack.scope);
    parameter->type = sema.types.Error();
    return parameter;
  }
  // An unknown type passes for a value too.
  auto* type = sema.program.NewSymbol<TypeSymbol>(pack.name, pack.position, pack.scope);
  type->type = sema.types.Error();
  return type;
}

size_t LengthOf(Sema& sema, const Expansion& expansion) {
  const Pack& first = *expansion.uses.front().pack;
  for (const auto [pack, at] : expansion.uses) {
    if (pack->elements.size() == first.elements.size()) continue;
    sema.reporter.Error(at, "'" + pack->name->text + "' and '" + first.name->text +
                                "' are expanded together, but their lengths are " +
                                llvm::Twine(pack->elements.size()) + " and " +
                                llvm::Twine(first.elements.size()));
    break;
  }
  return first.elements.size();
}

Expr* CheckFold(Sema& sema, Tok op, const FoldOperand& left, const FoldOperand& right,
                Position at) {
  if (left.is_pack == right.is_pack) {
    return MakeError(sema, at, "a fold has a pack on just one side of its '...'");
  }
  llvm::SmallVector<Expr*, 8> values = left.values;
  values.append(right.values);
  if (values.empty()) return EmptyFold(sema, op, at);
  if (op == Tok::kComma) return CheckComma(sema, values, at);
  // The parentheses go around the end at which the `...` stands.
  Expr* result = left.is_pack ? values.back() : values.front();
  for (size_t i = 1; i < values.size(); ++i) {
    result->is_parenthesized = true;
    result = left.is_pack ? CheckBinary(sema, op, values[values.size() - 1 - i], result, at)
                          : CheckBinary(sema, op, result, values[i], at);
  }
  return result;
}

}  // namespace weft::hlsl
