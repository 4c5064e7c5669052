// What parameter packs stand for. parse/packs.h expands them.

#ifndef PASSES_PARSE_HLSL_SEMA_PACKS_H_
#define PASSES_PARSE_HLSL_SEMA_PACKS_H_

#include <cstddef>

#include "llvm/ADT/SmallVector.h"
#include "passes/parse_hlsl/sema/sema.h"

namespace weft::hlsl {

// The one argument that holds all those of a pack. Equal lists give the same.
TemplateArgument PackArgument(Sema& sema, const TemplateArguments& elements);
// Null unless the argument is such a one.
const TemplateArguments* ElementsOf(const TemplateArgument& argument);
// With the elements of each pack in its place.
TemplateArguments Unpacked(llvm::ArrayRef<TemplateArgument> arguments);

struct PackUse {
  const Pack* pack;
  Position position;
};

// One reading of an item of a list.
struct Expansion {
  size_t index = 0;  // of the elements that its packs stand for
  llvm::SmallVector<PackUse, 1> uses = {};
};

// Hands the use to the item being read. It is an error if there is none.
void NoteUse(Sema& sema, PackUse use);
// The element that the pack's name stands for here. Past the last one it is an error that is never
// reported, so that what `...` follows can be read even if its packs are empty.
Symbol* ElementOf(Sema& sema, const Pack& pack, Position at);
// That of its packs, which must all be as long.
size_t LengthOf(Sema& sema, const Expansion& expansion);

// What stands on one side of a fold's `...`; no values, and no pack, if nothing does.
struct FoldOperand {
  llvm::SmallVector<Expr*, 8> values;
  bool is_pack = false;
};
Expr* CheckFold(Sema& sema, Tok op, const FoldOperand& left, const FoldOperand& right, Position at);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_PACKS_H_
