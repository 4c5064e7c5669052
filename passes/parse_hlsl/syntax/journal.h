// What each declaration does to the rest of the program, so that a later compilation can leave out
// those that nothing needs; see parse/known_declarations.h.
//
// The rules say here what they change, and the journal does not take their word for it. It copies
// each object of the program once the declaration that made it is over, and compares in the end. If
// anything has changed unannounced, nothing is learnt. So a rule that forgets to announce a
// change to a symbol, a scope or a record costs time, and does not change a result. The copies are
// shallow, and templates, their instances and tables that fill on demand, such as those of types
// and built-in names, are not watched: what they answer must not depend on what was asked before.

#ifndef PASSES_PARSE_HLSL_SYNTAX_JOURNAL_H_
#define PASSES_PARSE_HLSL_SYNTAX_JOURNAL_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/SaveAndRestore.h"
#include "passes/parse_hlsl/lex/token.h"

namespace weft::hlsl {

// That a function template has an instance, in terms that hold for another compilation too; see
// sema/requests.h.
struct Request {
  const Name* name = nullptr;
  uint32_t overload = 0;  // among the function templates of that name, in any namespace
  llvm::SmallVector<uint32_t, 2> types = {};
  bool is_call = false;  // so that its body is needed
  Position position = Position::kNone;
  uint32_t token = 0;  // at that position; for the parser to find
};

// Of a declaration, or of the body of a method.
struct Effects {
  // Whatever mentions one of these names needs it.
  llvm::SmallVector<const Name*, 2> names;
  // A compilation that leaves it out must make these in its place.
  std::vector<Request> requests = {};
  // Every compilation needs it.
  bool is_pinned = false;
  // What follows may mean something else for it, even without mentioning one of its names.
  bool is_far_reaching = false;
  // It declares a buffer of the struct of this name. Every compilation needs it for its binding,
  // but only one that mentions the buffer needs the struct's members.
  const Name* element = nullptr;
};

// All is ignored while it is not open.
class Journal {
 public:
  // For the rules. An object that an earlier declaration made must be named before it is changed.

  void Affect(const Name* name) {
    if (is_open() && name != nullptr) effects_->names.push_back(name);
  }
  void Pin() {
    if (is_open()) effects_->is_pinned = true;
  }
  void ReachFar() {
    if (is_open()) effects_->is_far_reaching = true;
  }
  void BindBufferOf(const Name* element) {
    if (is_open()) effects_->element = element;
  }
  // Announces a change. It is for the caller to say who can see it, with the three above. Returns
  // whether an earlier declaration made the object.
  template <typename T>
  bool Change(const T& object) {
    return is_open() && Unseal(&object);
  }
  template <typename T>
  void ChangeForAll(const T& object) {
    Change(object);
    Pin();
    ReachFar();
  }
  // Templates keep their instances and read tokens from anywhere. So whatever adds to an instance
  // is pinned and far-reaching.
  void Instantiate() {
    Pin();
    ReachFar();
  }
  // In place of that, for what a later compilation can ask for again.
  void Note(Request request);
  // What is made while the result lives is an instance's, and may change unannounced.
  llvm::SaveAndRestore<bool> EnterInstance(bool is_instance = true) {
    return {is_in_instance_, is_instance};
  }
  // For what the journal cannot describe.
  void Spoil() { is_spoilt_ |= is_open(); }

  // Adds an object to those that are compared.
  template <typename T>
  void Watch(const T& object) {
    if (is_open() && !is_in_instance_) unsealed_.push_back({&object, sizeof(T)});
  }

  // While `read` turns to other effects, what the declaration has made so far counts as earlier.
  void Interrupt(llvm::function_ref<void()> read);

  // For the parser.

  bool is_open() const { return effects_ != nullptr; }
  // What happens from now on goes to `effects`. Returns where it went before.
  Effects* TurnTo(Effects* effects);
  // Returns whether the effects that were noted are all that there were.
  bool Close();

 private:
  struct Object {
    const void* address;
    size_t size;
    void* copy = nullptr;
  };

  bool Unseal(const void* address);

  Effects* effects_ = nullptr;
  std::vector<Object> unsealed_;
  llvm::DenseMap<const void*, Object> sealed_;
  llvm::BumpPtrAllocator copies_;
  bool is_in_instance_ = false;
  bool is_spoilt_ = false;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SYNTAX_JOURNAL_H_
