#include "passes/parse_hlsl/parse/piece_table.h"

#include <algorithm>
#include <cassert>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/support/packed_arrays.h"

namespace weft::hlsl {
namespace {

// A table that has grown so far starts anew, since much of it is for macros that are long gone.
constexpr size_t kMaxOldRows = 1 << 15;

constexpr uint32_t kIsPinned = 1;
constexpr uint32_t kIsFarReaching = 2;

}  // namespace

PieceTable::PieceTable(Memo& memo, Memo::Key key) : memo_(memo), key_(key), entry_(memo.Find(key)) {
  if (entry_ != nullptr) UnpackArrays(*entry_, rows_, words_);
}

const PieceTable::Row* PieceTable::RowOf(uint64_t key) const {
  // Keys are spread evenly, so the row is near where its key says.
  const Row* row = rows_.begin() + ((key >> 32) * rows_.size() >> 32);
  while (row != rows_.begin() && row[-1].key >= key) --row;
  while (row != rows_.end() && row->key < key) ++row;
  return row != rows_.end() && row->key == key ? row : nullptr;
}

// A row's words are its flags, its element's offset, the counts of names, bodies and requests, and
// then those.
std::optional<PieceEffects> PieceTable::Find(uint64_t key, const Piece& piece,
                                             llvm::ArrayRef<Token> tokens) const {
  const Row* row = RowOf(key);
  if (row == nullptr) return std::nullopt;
  const uint32_t* next = &words_[row->first_word];
  PieceEffects effects;
  effects.is_pinned = (*next & kIsPinned) != 0;
  effects.is_far_reaching = (*next++ & kIsFarReaching) != 0;
  const auto read_index = [&] { return piece.begin + *next++; };
  if (const TokenIndex element = read_index(); element != piece.begin) {
    effects.element_token = element;
    effects.element = tokens[element].name;
  }
  effects.names.resize(*next++);
  effects.bodies.resize(*next++);
  effects.requests.resize(*next++);
  for (const Name*& name : effects.names) name = tokens[read_index()].name;
  for (MethodBody& body : effects.bodies) body = {read_index(), read_index(), read_index()};
  for (Request& request : effects.requests) {
    request.token = read_index();
    request.name = tokens[request.token].name;
    request.position = tokens[request.token].position;
    request.overload = *next++;
    request.is_call = *next++ != 0;
    request.types.resize(*next++);
    for (uint32_t& type : request.types) type = *next++;
  }
  return effects;
}

void PieceTable::Add(uint64_t key, const Piece& piece, llvm::ArrayRef<Token> tokens,
                     const PieceEffects& effects) {
  new_rows_.push_back({key, new_words_.size()});
  llvm::append_values(
      new_words_,
      (effects.is_pinned ? kIsPinned : 0) | (effects.is_far_reaching ? kIsFarReaching : 0),
      effects.element != nullptr ? effects.element_token - piece.begin : 0, effects.names.size(),
      effects.bodies.size(), effects.requests.size());
  TokenIndex at = piece.begin;
  for (const Name* name : effects.names) {
    while (tokens[at].name != name) ++at;
    assert(at < piece.end);
    new_words_.push_back(at - piece.begin);
  }
  for (const MethodBody& body : effects.bodies) {
    llvm::append_values(new_words_, body.name - piece.begin, body.begin - piece.begin,
                        body.end - piece.begin);
  }
  for (const Request& request : effects.requests) {
    llvm::append_values(new_words_, request.token - piece.begin, request.overload,
                        request.is_call ? 1 : 0, request.types.size());
    llvm::append_range(new_words_, request.types);
  }
}

void PieceTable::Save() {
  if (new_rows_.empty()) return;
  if (rows_.size() <= kMaxOldRows) {
    for (const Row& row : rows_) new_rows_.push_back({row.key, row.first_word + new_words_.size()});
    llvm::append_range(new_words_, words_);
  }
  std::ranges::sort(new_rows_, {}, &Row::key);
  memo_.Store(key_, PackArrays<Row, uint32_t>(new_rows_, new_words_));
}

}  // namespace weft::hlsl
