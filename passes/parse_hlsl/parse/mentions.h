// Finds which declarations a compilation needs, from the names that the needed ones mention.

#ifndef PASSES_PARSE_HLSL_PARSE_MENTIONS_H_
#define PASSES_PARSE_HLSL_PARSE_MENTIONS_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/parse/piece_table.h"

namespace weft::hlsl {

class Mentions {
 public:
  // Pieces and bodies are numbered together, as they are added.
  using Part = uint32_t;

  Mentions(llvm::ArrayRef<Token> tokens, size_t name_count)
      : tokens_(tokens), waiting_(name_count, kNobody) {}

  // The piece's bodies get the numbers after its own. The effects must outlive this.
  Part Add(const Piece& piece, const PieceEffects& effects);
  // For what is needed anyway. A string counts too, since `patchconstantfunc` names a function so.
  void Mention(const Name* name);
  void MentionAll(TokenIndex begin, TokenIndex end);

  // Once all is added.
  void Settle();
  bool IsNeeded(Part part) const { return parts_[part].is_needed; }
  // Of a struct that is not needed, whether a buffer that nothing mentions needs its name.
  bool IsNamed(Part part) const { return parts_[part].is_named; }

 private:
  static constexpr uint32_t kNobody = UINT32_MAX;
  static constexpr uint32_t kMentioned = UINT32_MAX - 1;

  struct State {
    TokenIndex begin;
    TokenIndex end;
    llvm::ArrayRef<MethodBody> bodies;
    Part piece;  // that a body is in; or itself
    bool is_plain_struct = false;
    bool is_named = false;
    bool is_wanted = false;
    bool is_needed = false;
  };
  struct Link {
    Part part;
    uint32_t next;
  };

  void Wait(Part part, const Name* name);
  void Want(Part part);
  void NameElement(const Name* name);

  llvm::ArrayRef<Token> tokens_;
  std::vector<State> parts_;
  std::vector<uint32_t> waiting_;  // the first link, by the name's number
  std::vector<Link> links_;
  std::vector<Part> unread_;
  std::vector<const Name*> elements_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_MENTIONS_H_
