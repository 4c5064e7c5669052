// Where the binary interface of DXC's library differs between Linux and Windows.
//
// The tables of methods do not: on x86-64, Microsoft's compiler lays out and calls an interface as
// Clang does, so long as it has no destructor and no overloads, and returns no struct.

#ifndef TOOLS_DXCOMPILER_ABI_H_
#define TOOLS_DXCOMPILER_ABI_H_

#include <cstddef>
#include <cstdint>
#include <cstdlib>

namespace weft::dxc {

#ifdef _WIN32

inline constexpr bool kIsWindows = true;
using Bool = uint32_t;   // BOOL
using Count = uint32_t;  // ULONG

// For memory that passes between the client and the library.
extern "C" void* CoTaskMemAlloc(size_t size);
extern "C" void CoTaskMemFree(void* memory);

#else

inline constexpr bool kIsWindows = false;
using Bool = bool;
using Count = uint64_t;

inline void* CoTaskMemAlloc(size_t size) { return std::malloc(size); }
inline void CoTaskMemFree(void* memory) { std::free(memory); }

#endif

static_assert(sizeof(wchar_t) == (kIsWindows ? 2 : 4));

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_ABI_H_
