#include "passes/parse_hlsl/parse/mentions.h"

#include <utility>

namespace weft::hlsl {

Mentions::Part Mentions::Add(const Piece& piece, const PieceEffects& effects) {
  const Part whole = parts_.size();
  parts_.push_back({piece.begin, piece.end, effects.bodies, whole});
  if (effects.is_pinned) Want(whole);
  for (const Name* name : effects.names) Wait(whole, name);
  for (const MethodBody& body : effects.bodies) {
    parts_.push_back({body.begin, body.end, {}, whole});
    Wait(parts_.size() - 1, tokens_[body.name].name);
  }
  return whole;
}

void Mentions::Wait(Part part, const Name* name) {
  uint32_t& first = waiting_[name->number];
  if (first == kMentioned) return Want(part);
  links_.push_back({part, first});
  first = links_.size() - 1;
}

void Mentions::Mention(const Name* name) {
  uint32_t link = std::exchange(waiting_[name->number], kMentioned);
  for (; link < kMentioned; link = links_[link].next) Want(links_[link].part);
}

void Mentions::MentionAll(TokenIndex begin, TokenIndex end) {
  for (const Token& token : tokens_.slice(begin, end - begin)) {
    const Name& name = token.name_or_none();
    if (waiting_[name.number] != kMentioned) Mention(&name);
  }
}

// A body is needed if it is wanted and its struct is needed.
void Mentions::Want(Part part) {
  State& state = parts_[part];
  state.is_wanted = true;
  if (state.is_needed || (state.piece != part && !parts_[state.piece].is_needed)) return;
  state.is_needed = true;
  unread_.push_back(part);
}

void Mentions::Settle() {
  while (!unread_.empty()) {
    Part part = unread_.back();
    unread_.pop_back();
    const State& state = parts_[part];
    TokenIndex next = state.begin;
    for (const MethodBody& body : state.bodies) {
      MentionAll(next, body.name);
      MentionAll(body.name + 1, body.begin);
      next = body.end;
      if (parts_[++part].is_wanted) Want(part);
    }
    MentionAll(next, state.end);
  }
}

}  // namespace weft::hlsl
