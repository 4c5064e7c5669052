// What Clang's metadata says about the signature of an OpenCL C kernel.

#ifndef PASSES_SELECT_INSTRUCTIONS_KERNELS_H_
#define PASSES_SELECT_INSTRUCTIONS_KERNELS_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Argument.h"
#include "llvm/IR/Function.h"

namespace weft::selection {

// The scalar or vector that a parameter is declared to point to, or null.
llvm::Type* DeclaredPointee(const llvm::Argument& parameter);

// Empty without Clang's -cl-kernel-arg-info.
llvm::StringRef DeclaredName(const llvm::Argument& parameter);

// The operand of the execution mode VecTypeHint, if the kernel gives a hint that it can hold.
std::optional<uint32_t> VectorTypeHint(const llvm::Function& kernel);

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_KERNELS_H_
