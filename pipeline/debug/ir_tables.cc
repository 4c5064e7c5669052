#include "pipeline/debug/ir_tables.h"

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"

namespace weft {
namespace {

using llvm::StringRef;
using Flag = std::pair<uint16_t, StringRef>;

constexpr char kOpening[] = R"(## Tables

`weft passes --ir` writes the rest of this page from `operations.def`, `attributes.def` and `objects.cc` in
[pipeline/ir](../pipeline/ir). The verifier holds every call and attribute against them.
)";

constexpr char kOperations[] = R"(
### Table of operations

Each name follows `hlsl.`, and means what the HLSL intrinsic does unless the table says otherwise. Its types are
`result:operands`, with a letter for each: `f`, `i` and `n` are a scalar or vector of floats, of integers and of either;
`b`, `w`, `p`, `h` and `v` are `i1`, `i32`, a pointer, a handle and void; `=` repeats the type before; `~i` is integers
with the length of the type before; `*` is any type, and `.` any number more. So `lerp`, `f:===`, takes three values of its
result's type.

| operation | types | effect | traits | meaning |
|---|---|---|---|---|
)";

constexpr char kAttributes[] = R"(
### Table of attributes

An argument is an integer (`i`), a string (`s`), any constant or a global (`c`), or anything (`*`). Those in `[]` may be
left out, and the one before a `.` stands for any number. A shader can write only those that come from the source.

| attribute | arguments | from | on | meaning |
|---|---|---|---|---|
)";

constexpr char kObjects[] = R"(
### Table of objects

| object | class | traits |
|---|---|---|
)";

// By the enumerators' values.
constexpr StringRef kEffects[] = {"pure",       "looks up",           "reads",        "writes",
                                  "convergent", "convergent, writes", "marks a place"};
constexpr StringRef kOrigins[] = {
    "source", "source, for Vulkan", "source, for SPIR-V only", "source", "front end",
    "weft",   "weft, for SPIR-V"};
constexpr StringRef kClasses[] = {
    "image",        "structured buffer", "byte buffer", "counter",    "acceleration structure",
    "sampler",      "constant buffer",   "stream",      "node input", "node output",
    "node records", "hit object",        "patch",       "ray query",  "pointer"};
static_assert(std::size(kClasses) == static_cast<size_t>(ObjectKind::Class::kPointer) + 1);

constexpr Flag kTraits[] = {{OperationRow::kPerLane, "per lane"},
                            {OperationRow::kPerWave, "per wave"},
                            {OperationRow::kDerivative, "derivative"},
                            {OperationRow::kAtomic, "atomic"},
                            {OperationRow::kShapesIr, "lowered by a pass"}};
constexpr Flag kPlaces[] = {{AttributeRow::kOnGlobal, "global"},
                            {AttributeRow::kOnLocal, "local"},
                            {AttributeRow::kOnParameter, "parameter"},
                            {AttributeRow::kOnField, "field"},
                            {AttributeRow::kOnFunction, "function"},
                            {AttributeRow::kOnType, "type"},
                            {AttributeRow::kOnIf, "if"},
                            {AttributeRow::kOnSwitch, "switch"},
                            {AttributeRow::kOnLoop, "loop"}};
constexpr Flag kObjectFlags[] = {{ObjectKind::kWritable, "writable"},
                                 {ObjectKind::kOrdered, "ordered"},
                                 {ObjectKind::kLayered, "layered"},
                                 {ObjectKind::kMultisampled, "multisampled"},
                                 {ObjectKind::kCombined, "with its sampler"},
                                 {ObjectKind::kCompares, "compares"},
                                 {ObjectKind::kAppends, "appends"},
                                 {ObjectKind::kConsumes, "consumes"},
                                 {ObjectKind::kTextureBuffer, "bound as a view"},
                                 {ObjectKind::kUnnamed, "no type of the source"},
                                 {ObjectKind::kEmpty, "empty"},
                                 {ObjectKind::kOfGroup, "of a group"},
                                 {ObjectKind::kOfDispatch, "of a dispatch"}};

std::string Words(llvm::ArrayRef<Flag> flags, uint16_t bits) {
  llvm::SmallVector<StringRef> words;
  for (const auto& [bit, word] : flags) {
    if ((bits & bit) != 0) words.push_back(word);
  }
  return llvm::join(words, ", ");
}

StringRef Word(llvm::ArrayRef<StringRef> words, auto enumerator) {
  return words[static_cast<size_t>(enumerator)];
}

std::string Code(StringRef text) { return text.empty() ? "" : ("`" + text + "`").str(); }

// Names whose other cells are alike share a row.
class Table {
 public:
  void Add(StringRef name, llvm::ArrayRef<std::string> cells) {
    rows_[llvm::join(cells, " | ")].push_back(Code(name));
  }

  void Print(llvm::raw_ostream& out) const {
    for (const auto& [cells, names] : rows_)
      out << "| " << llvm::join(names, ", ") << " | " << cells << " |\n";
  }

 private:
  llvm::MapVector<std::string, std::vector<std::string>, llvm::StringMap<unsigned>> rows_;
};

}  // namespace

void PrintIrTables(llvm::raw_ostream& out) {
  Table operations;
  for (const OperationRow& row : OperationTable()) {
    if (!row.IsNeutral()) continue;
    std::string traits = Words(kTraits, row.traits);
    if (row.fold != nullptr) traits += traits.empty() ? "folds" : ", folds";
    operations.Add(row.name.split('.').second,
                   {Code(row.types), Word(kEffects, row.effect).str(), traits, row.meaning.str()});
  }
  Table attributes;
  for (const AttributeRow& row : AttributeTable()) {
    const bool is_anywhere = row.places == AttributeRow::kOnAnything;
    attributes.Add(row.name, {Code(row.arguments), Word(kOrigins, row.origin).str(),
                              is_anywhere ? "any declaration or type" : Words(kPlaces, row.places),
                              row.meaning.empty() ? "nothing" : row.meaning.str()});
  }
  Table objects;
  for (const ObjectKind& row : ObjectTable()) {
    objects.Add(row.name, {Word(kClasses, row.object_class).str(), Words(kObjectFlags, row.flags)});
  }
  operations.Print(out << kOpening << kOperations);
  attributes.Print(out << kAttributes);
  objects.Print(out << kObjects);
}

}  // namespace weft
