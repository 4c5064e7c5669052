// The command's `operator new`. Small objects of one size lie side by side, in the order they were
// made, which a walk over a large function needs to be quick; and the heap is on huge pages, since
// a short compilation would spend much of its time on page faults. Ready-made allocators are
// packaged only as shared libraries, which cost more to load than they save.
//
// Each thread has its own pools, and memory never leaves them. That suits a process that runs a
// few threads until it ends, so the C API leaves allocation to its host.

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

#include "llvm/Support/MemAlloc.h"

// The sanitizers bring their own.
#if defined(__GLIBC__) && !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace {

constexpr size_t kAlignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
constexpr size_t kPools = 32;
constexpr size_t kChunk = 8 << 10;
constexpr size_t kHugePage = 2 << 20;
constexpr size_t kGrowth = 16 * kHugePage;

// Stands before each object: its pool, which is its size in units of kAlignment, or kFromMalloc.
using Tag = size_t;
constexpr Tag kFromMalloc = 0;

struct Pool {
  void* freed = nullptr;  // each holds the address of the next
  char* next = nullptr;
  char* end = nullptr;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local Pool pools[kPools];
constinit std::atomic<char*> advised = nullptr;

Tag& TagOf(void* object) { return static_cast<Tag*>(object)[-1]; }

void AdviseGrowth() {
  char* end = static_cast<char*>(sbrk(0));
  end -= reinterpret_cast<uintptr_t>(end) % kHugePage;
  char* const start = advised.load(std::memory_order_relaxed);
  if (start == nullptr || end <= start) return;
  madvise(start, end - start, MADV_HUGEPAGE);
  advised.store(end, std::memory_order_relaxed);
}

// Before any other initializer, so that theirs is on the first huge page too.
[[gnu::constructor(101)]] void SetUpHeap() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  mallopt(M_TOP_PAD, kGrowth);
  // Take up nearly all before the next huge page, without touching that.
  constexpr size_t kSlack = 256;
  char* const first = static_cast<char*>(std::malloc(1));
  const size_t before = kHugePage - reinterpret_cast<uintptr_t>(first + kSlack) % kHugePage;
  [[maybe_unused]] void* volatile filler = std::malloc(before);
  advised = first + kSlack + before;
  AdviseGrowth();
}

// Leaves room for a tag.
[[gnu::noinline]] char* FromMalloc(size_t size) {
  auto* memory = static_cast<char*>(llvm::safe_malloc(std::max(size, size + kAlignment)));
  AdviseGrowth();
  return memory + kAlignment;
}

void* Allocate(size_t size) {
  if (size > (kPools - 1) * kAlignment - sizeof(Tag)) {
    void* object = FromMalloc(size);
    TagOf(object) = kFromMalloc;
    return object;
  }
  const Tag tag = (size + sizeof(Tag) + kAlignment - 1) / kAlignment;
  Pool& pool = pools[tag];
  if (void* object = pool.freed) {
    pool.freed = *static_cast<void**>(object);
    return object;
  }
  if (pool.end - pool.next < static_cast<ptrdiff_t>(tag * kAlignment)) {
    pool.next = FromMalloc(kChunk);
    pool.end = pool.next + kChunk;
  }
  void* object = pool.next;
  pool.next += tag * kAlignment;
  TagOf(object) = tag;
  return object;
}

void Free(void* object) {
  if (object == nullptr) return;
  if (TagOf(object) == kFromMalloc) return std::free(static_cast<char*>(object) - kAlignment);
  Pool& pool = pools[TagOf(object)];
  *static_cast<void**>(object) = pool.freed;
  pool.freed = object;
}

}  // namespace

// The library's other forms call these.
void* operator new(size_t size) { return Allocate(size); }
void operator delete(void* object) noexcept { Free(object); }
void operator delete(void* object, size_t) noexcept { Free(object); }

void* operator new(size_t size, std::align_val_t alignment) {
  if (static_cast<size_t>(alignment) <= kAlignment) return Allocate(size);
  void* object = memalign(static_cast<size_t>(alignment), size);
  if (object == nullptr) llvm::report_bad_alloc_error("Allocation failed");
  return object;
}
void operator delete(void* object, std::align_val_t alignment) noexcept {
  static_cast<size_t>(alignment) <= kAlignment ? Free(object) : std::free(object);
}

#endif
