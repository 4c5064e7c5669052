// What a built-in function's mangled name says and LLVM's types do not: the signedness of
// integers, and what pointers point to.
//
//   _Z8prefetchPU3AS1KDv4_jm   =>   prefetch(uint4*, ulong)

#ifndef TARGETS_OPENCL_SIGNATURE_H_
#define TARGETS_OPENCL_SIGNATURE_H_

#include <cstdint>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Type.h"

namespace weft::opencl {

// The numbers that a parameter is, or points to.
struct Parameter {
  enum class Kind : uint8_t { kOther, kSigned, kUnsigned, kFloat };

  // Null unless they are numbers.
  llvm::Type* TypeIn(llvm::LLVMContext& context) const;
  // The type that Clang gives it today if it is an image, a sampler or an event, or else null.
  llvm::Type* HandleIn(llvm::LLVMContext& context) const;

  Kind kind = Kind::kOther;
  unsigned width = 0;
  unsigned lanes = 1;
  bool is_pointer = false;
  llvm::StringRef name = {};  // of a type that has one
};

// The function's name, without its mangling or the number by which LLVM tells namesakes apart.
llvm::StringRef NameIn(llvm::StringRef symbol);

bool IsTemplate(llvm::StringRef symbol);

// As far as they can be read, with a template's arguments in front. No built-in needs more of a
// substitution than that it repeats the type before it.
llvm::SmallVector<Parameter, 6> ParametersIn(llvm::StringRef symbol);

}  // namespace weft::opencl

#endif  // TARGETS_OPENCL_SIGNATURE_H_
