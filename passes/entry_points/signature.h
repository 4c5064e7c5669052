// The inputs and outputs of one entry point. Parameters are taken apart into elements, one for each
// semantic; the elements get variables and locations; and each parameter comes back as a port
// (pipeline/ir/ports.h).

#ifndef PASSES_ENTRY_POINTS_SIGNATURE_H_
#define PASSES_ENTRY_POINTS_SIGNATURE_H_

#include <optional>
#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Function.h"
#include "passes/entry_points/semantics.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/declaration.h"

namespace weft::entry_points {

struct Element {
  bool IsOutput() const { return (point & kOutputs) != 0; }
  bool IsBuiltIn() const { return (row->built_in_at & point) != 0; }

  Declaration declaration;  // becomes the port's leaf
  Semantic semantic;
  Point point;
  unsigned vertices;  // the length of the variable's outer array, or 0
  const SystemValue* row;
  bool uninterpolated;  // it, or anything around it, is `nointerpolation`
  std::optional<unsigned> location = std::nullopt;
  std::optional<unsigned> component = std::nullopt;
};

class Signature {
 public:
  using PortId = size_t;

  explicit Signature(Unit& unit) : unit_(unit) {}

  // `declaration` has the type of one vertex, of which there are `vertices`, or 0 for no array.
  PortId Add(Declaration declaration, Point point, unsigned vertices = 0);

  // Declares the variables, as those of `entry`. Fails after reporting errors, Add's included.
  bool Declare(llvm::Function& entry);

  Declaration Port(PortId id) const;
  const std::vector<Element>& elements() const { return elements_; }

 private:
  struct Root {
    Declaration declaration;
    size_t first_element;
  };
  struct Context {
    Point point;
    unsigned vertices;
    Semantic* enclosing;
    bool uninterpolated;
  };

  void Flatten(Declaration declaration, Context context);
  void AddElement(Declaration declaration, const Semantic& semantic, const Context& context);
  Declaration Assemble(Declaration declaration, size_t& next_element) const;
  void CheckDuplicates();
  void Error(Declaration at, const llvm::Twine& message);

  Unit& unit_;
  std::vector<Element> elements_;
  llvm::SmallVector<Root, 8> roots_;
  size_t fields_seen_ = 0;
  bool failed_ = false;
};

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_SIGNATURE_H_
