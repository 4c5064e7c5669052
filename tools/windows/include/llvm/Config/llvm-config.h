// The environment's configuration of LLVM, with what differs for a static build for Windows.
#pragma once

#include_next "llvm/Config/llvm-config.h"

#undef HAVE_SYSEXITS_H
#undef LLVM_BUILD_LLVM_DYLIB
#undef LLVM_ENABLE_LLVM_C_EXPORT_ANNOTATIONS
#undef LLVM_ENABLE_LLVM_EXPORT_ANNOTATIONS
#undef LLVM_ENABLE_PLUGINS
#undef LLVM_ENABLE_ZSTD
#undef LLVM_HOST_TRIPLE
#undef LLVM_ON_UNIX

#define LLVM_ENABLE_ZSTD 0
#define LLVM_HOST_TRIPLE "x86_64-w64-windows-gnu"
