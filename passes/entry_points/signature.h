// The inputs and outputs of one entry point. Parameters are taken apart into elements, one for each
// semantic; the target's convention gives the elements variables; and each parameter comes back as
// a port (pipeline/ir/ports.h).

#ifndef PASSES_ENTRY_POINTS_SIGNATURE_H_
#define PASSES_ENTRY_POINTS_SIGNATURE_H_

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "passes/entry_points/semantics.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration.h"

namespace weft::entry_points {

inline constexpr Attr kInterpolationModifiers[] = {
    Attr::kNoInterpolation, Attr::kLinear, Attr::kNoPerspective, Attr::kCentroid, Attr::kSample};

struct Element {
  bool IsOutput() const { return (point & kOutputs) != 0; }
  bool IsBuiltIn() const { return (row->built_in_at & point) != 0; }
  bool IsDistance() const;
  bool IsTessellationFactor() const { return row->built_in_at == kPatchConstants; }
  bool IsPatchConstant() const {
    return (point & kPatchConstants) != 0 && (!IsBuiltIn() || IsTessellationFactor());
  }
  // Where it starts in its built-in: SV_TessFactor2 is the third factor.
  uint64_t FirstScalar() const { return IsTessellationFactor() ? semantic.index : 0; }

  // Whether an operation gives its value, and the leaf that says so.
  bool IsComputed() const { return IsBuiltIn() && row->operation != IrOp::kNone; }
  Declaration ComputedLeaf() const;

  std::string VariableName() const;
  DeclaredType ForEachVertex(DeclaredType type) const {
    return vertices != 0 ? DeclaredType::Array(type, vertices) : type;
  }

  // With the qualifiers of what encloses it. It becomes the port's leaf.
  Declaration declaration;
  Semantic semantic;
  Point point;
  unsigned vertices;  // the length of the variable's outer array, or 0
  const SystemValue* row;
  // The semantic's indices in Direct3D, which counts every row of an array or a matrix.
  uint64_t first_index;
  uint64_t index_count;
  std::optional<unsigned> location = std::nullopt;
  std::optional<unsigned> component = std::nullopt;
};

class Signature {
 public:
  using PortId = size_t;

  explicit Signature(Unit& unit) : unit_(unit) {}

  // `declaration` has the type of one vertex, of which there are `vertices`, or 0 for no array.
  PortId Add(Declaration declaration, Point point, unsigned vertices = 0);

  // Whether Add has reported an error.
  bool failed() const { return failed_; }
  llvm::MutableArrayRef<Element> elements() { return elements_; }

  // Only once the elements are leaves.
  Declaration Port(PortId id) const;

 private:
  struct Root {
    Declaration declaration;
    size_t first_element;
  };
  // A semantic on a struct overrides those inside it, and its index counts up from field to field.
  struct Enclosing {
    Semantic semantic;
    uint64_t next_index;  // in Direct3D
  };
  struct Context {
    Point point;
    unsigned vertices;
    Enclosing* enclosing;
    Attributes qualifiers;
  };

  void Flatten(Declaration declaration, Context context);
  void AddElement(Declaration declaration, const Context& context);
  const SystemValue* FindRow(Declaration declaration, const Semantic& semantic, Point point);
  Declaration Assemble(Declaration declaration, size_t& next_element) const;
  void Error(Declaration at, const llvm::Twine& message);

  Unit& unit_;
  std::vector<Element> elements_;
  llvm::SmallVector<Root, 8> roots_;
  size_t fields_seen_ = 0;
  bool failed_ = false;
};

// `own` with the qualifiers that pass from a struct to its fields: `precise`, and the interpolation
// modifiers unless it has one itself.
Attributes Inherit(Attributes own, Attributes enclosing);

// The scalar or the struct inside arrays, vectors and matrices.
DeclaredType ScalarOf(DeclaredType type);

// How many registers of four 32-bit components a type takes.
uint64_t LocationCount(DeclaredType type);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_SIGNATURE_H_
