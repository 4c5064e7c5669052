// What LLVM's own sources ask of their system, which CMake would find out. weft does not read it.
#pragma once

#include "llvm/Config/llvm-config.h"

// Windows takes both separators. Paths that LLVM joins reach debug information and depfiles, which
// then read as they do on Linux.
#define LLVM_WINDOWS_PREFER_FORWARD_SLASH 1

#define BUG_REPORT_URL ""
#define ENABLE_BACKTRACES 0
#define ENABLE_CRASH_OVERRIDES 0
#define HAVE_DECL_FE_ALL_EXCEPT 1
#define HAVE_DECL_FE_INEXACT 1
#define HAVE_DECL_STRERROR_S 1
#define HAVE_LIBPSAPI 1
#define HAVE_UNISTD_H 1
#define HAVE__CHSIZE_S 1
#define LLVM_DEFAULT_TARGET_TRIPLE LLVM_HOST_TRIPLE
#define LLVM_ENABLE_CRASH_DUMPS 0
#define LLVM_PLUGIN_EXT ".dll"
#define LTDL_SHLIB_EXT ".dll"
#define PACKAGE_NAME "LLVM"
#define PACKAGE_VERSION LLVM_VERSION_STRING
