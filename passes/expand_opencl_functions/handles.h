// Before version 17 Clang made an image, a sampler or an event a pointer, and now that pointers
// have no types only the mangled names of built-in functions say what it is.
//
//   define void @f(ptr addrspace(1) %i)     =>     define void @f(target("spirv.Image", ...) %i)
//     call @_Z15get_image_width14ocl_image2d_ro(%i)

#ifndef PASSES_EXPAND_OPENCL_FUNCTIONS_HANDLES_H_
#define PASSES_EXPAND_OPENCL_FUNCTIONS_HANDLES_H_

#include "llvm/IR/Module.h"

namespace weft::expand_opencl_functions {

// Gives such pointers their types, unless one is also used as a pointer. Then each call to a
// built-in gets a declaration of its own type. Returns whether anything changed.
bool TypeHandles(llvm::Module& module);

}  // namespace weft::expand_opencl_functions

#endif  // PASSES_EXPAND_OPENCL_FUNCTIONS_HANDLES_H_
