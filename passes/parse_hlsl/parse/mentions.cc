#include "passes/parse_hlsl/parse/mentions.h"

#include <utility>

namespace weft::hlsl {
namespace {

// `struct Name {...};`, and nothing more.
bool IsPlainStruct(llvm::ArrayRef<Token> tokens, const Effects& effects) {
  return tokens.size() > 4 && tokens[0].kind == Tok::kStruct && tokens[2].kind == Tok::kLeftBrace &&
         tokens.end()[-2].kind == Tok::kRightBrace && effects.names.size() == 1 &&
         effects.names[0] == tokens[1].name && !effects.is_far_reaching;
}

}  // namespace

Mentions::Part Mentions::Add(const Piece& piece, const PieceEffects& effects) {
  const Part whole = parts_.size();
  parts_.push_back({piece.begin, piece.end, effects.bodies, whole,
                    IsPlainStruct(tokens_.slice(piece.begin, piece.end - piece.begin), effects)});
  if (effects.is_pinned) Want(whole);
  for (const Request& request : effects.requests) Mention(request.name);
  if (effects.element != nullptr) {
    MentionAll(piece.begin, effects.element_token);
    MentionAll(effects.element_token + kElementAndName, piece.end);
    elements_.push_back(effects.element);
  }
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

void Mentions::NameElement(const Name* name) {
  for (uint32_t link = waiting_[name->number]; link < kMentioned; link = links_[link].next) {
    State& state = parts_[links_[link].part];
    if (!state.is_plain_struct) return Mention(name);
    if (state.is_named) return;  // by another buffer
    state.is_named = true;
  }
}

void Mentions::Settle() {
  for (const Name* element : elements_) NameElement(element);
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
