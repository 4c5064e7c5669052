// Checks a header's declaration once. Most of a shader is its engine's headers, and it needs little
// of them. A declaration that an earlier compilation has checked is left out, unless something that
// is parsed mentions a name that it affects, or it is pinned; syntax/journal.h says what those
// mean.
//
// A declaration is known by a key. That digests its place, its tokens and, for each name among
// them, the keys of the earlier declarations that affect the name. So it changes when anything does
// that the declaration can see, and not for a line before the `#include` that it cannot.

#ifndef PASSES_PARSE_HLSL_PARSE_KNOWN_DECLARATIONS_H_
#define PASSES_PARSE_HLSL_PARSE_KNOWN_DECLARATIONS_H_

#include <cstdint>
#include <deque>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "passes/parse_hlsl/parse/piece_table.h"
#include "passes/parse_hlsl/sema/sema.h"
#include "pipeline/core/memo.h"

namespace weft::hlsl {

class KnownDeclarations {
 public:
  // Without `may_skip` it only learns, and without a memo it does nothing.
  KnownDeclarations(Memo* memo, Sema& sema, llvm::ArrayRef<Token> tokens, bool may_skip);

  // For the start of each declaration. Either moves `index` past it, or calls `parse`, which reads
  // one declaration and returns whether another may follow.
  void Read(TokenIndex& index, llvm::function_ref<bool()> parse);
  // The same for the body of a function. Returns whether it called.
  bool ReadBody(const Function& function, TokenIndex& index, llvm::function_ref<void()> parse);

  bool is_idle() const { return entries_.empty(); }
  bool has_skipped() const { return has_skipped_; }
  // After the parse. The plan took each unknown declaration to affect nothing that is known.
  // Returns whether that was so.
  bool Confirm();
  // After Confirm(), if there was no error.
  void Publish();

 private:
  struct Entry : Piece {
    PieceTable* table = nullptr;
    uint32_t offset = 0;  // in its file
    uint64_t key = 0;
    bool is_known = false;
    bool is_skipped = false;
    bool is_hollow = false;  // a skipped struct that is declared without its members
    bool is_read = false;    // or skipped, as the plan has it
    bool is_new = false;     // to its table, and fit for it
    PieceEffects effects = {};
  };

  struct SkippedBody {
    TokenIndex end;
    std::vector<Request> requests = {};
  };

  void FindTables(Memo& memo);
  void ForEachKey(llvm::function_ref<void(Entry&, uint64_t key)> visit);
  void Plan();
  void LeaveOut(const Entry& entry);
  void FulfilAll(llvm::ArrayRef<Request> requests);
  void Learn(Entry& entry, llvm::function_ref<void()> parse);
  void Record(Effects& effects, llvm::function_ref<void()> parse);
  void CloseJournal();

  Sema& sema_;
  Program& program_;
  llvm::ArrayRef<Token> tokens_;
  std::deque<PieceTable> tables_;
  std::vector<Entry> entries_;  // up to the last one of a header
  size_t next_ = 0;
  bool is_in_entry_ = false;
  bool is_as_known_ = true;  // whether that entry does what it did when it was learnt
  size_t unknown_end_ = 0;   // after the last entry that is to be learnt
  llvm::DenseMap<TokenIndex, SkippedBody> skipped_bodies_;  // by their beginnings
  bool has_skipped_ = false;

  Entry* learning_ = nullptr;
  Effects ignored_;          // of what is known already
  bool is_complete_ = true;  // the journal
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_KNOWN_DECLARATIONS_H_
