// Reads the HLSL type out of the LLVM type that Clang gives memory in a buffer. In a constant
// buffer, that has `spirv.Padding` between members, and an array is a struct of its padded elements
// and its last one.

#ifndef PASSES_IMPORT_RESOURCES_SHAPES_H_
#define PASSES_IMPORT_RESOURCES_SHAPES_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/transform/typed_memory.h"

namespace weft::import_resources {

// Whether `type` is `target("name", ...)`.
llvm::TargetExtType* AsExtension(llvm::Type* type, llvm::StringRef name);

// A constant buffer has registers, and Clang pads every array to them. What is still an array of
// scalars there is a matrix, with a column in each register. Only a square one shows its rows, and
// any other lies four scalars to a register.
enum class Packing : uint8_t { kPlain, kRegisters };
bool IsMatrixInRegisters(llvm::Type* type);
std::optional<uint64_t> RowsOfMatrix(llvm::Type* matrix);

// The strides are LLVM's, which are only good for reading addresses.
Dialect ClangDialect(Packing packing);

// The indices of a struct's elements other than padding.
llvm::SmallVector<unsigned, 8> MembersOf(llvm::StructType& record);

// Nothing if a buffer cannot hold it.
std::optional<DeclaredType> Declare(llvm::Type* type, const llvm::DataLayout& layout,
                                    Packing packing = Packing::kPlain);

// For each member of a constant buffer, its offset if `packoffset` must have put it there.
llvm::SmallVector<std::optional<uint64_t>, 8> ChosenOffsets(llvm::StructType& record,
                                                            const llvm::DataLayout& layout);

}  // namespace weft::import_resources

#endif  // PASSES_IMPORT_RESOURCES_SHAPES_H_
