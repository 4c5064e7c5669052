// What is known of the declarations of one file: for each, under its key, the effects that it had
// when it was checked. It is an entry of the memo, so it speaks of tokens by their offsets.

#ifndef PASSES_PARSE_HLSL_PARSE_PIECE_TABLE_H_
#define PASSES_PARSE_HLSL_PARSE_PIECE_TABLE_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "passes/parse_hlsl/parse/pieces.h"
#include "passes/parse_hlsl/syntax/journal.h"
#include "pipeline/core/memo.h"

namespace weft::hlsl {

// The body of a method that affects nothing else, so that it may be left out by itself.
struct MethodBody {
  TokenIndex name;
  TokenIndex begin;  // its opening brace
  TokenIndex end;    // after its closing one
};

// The tokens `Light > lights`.
inline constexpr TokenIndex kElementAndName = 3;

struct PieceEffects : Effects {
  std::vector<MethodBody> bodies;  // in order
  TokenIndex element_token = 0;    // where those start, if it has an `element`
};

class PieceTable {
 public:
  PieceTable(Memo& memo, Memo::Key key);

  bool Has(uint64_t key) const { return RowOf(key) != nullptr; }
  std::optional<PieceEffects> Find(uint64_t key, const Piece& piece,
                                   llvm::ArrayRef<Token> tokens) const;
  // The effects must name only what the piece spells, and in that order, and have their tokens.
  void Add(uint64_t key, const Piece& piece, llvm::ArrayRef<Token> tokens,
           const PieceEffects& effects);
  // Gives the memo what was added.
  void Save();

 private:
  struct Row {
    uint64_t key;
    uint64_t first_word;
  };

  const Row* RowOf(uint64_t key) const;

  Memo& memo_;
  Memo::Key key_;
  Memo::Entry entry_;
  llvm::ArrayRef<Row> rows_;  // by key
  llvm::ArrayRef<uint32_t> words_;
  std::vector<Row> new_rows_;
  std::vector<uint32_t> new_words_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_PIECE_TABLE_H_
