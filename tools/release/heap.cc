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
#include <utility>

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemAlloc.h"

// The sanitizers bring their own.
#if defined(__GLIBC__) && !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace {

constexpr size_t kAlignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
// In units of kAlignment: every size up to the first, and then the next after each multiple of it.
constexpr size_t kStep = 32;
constexpr size_t kSizes = 8 * kStep + 2;
// A size's chunks grow, so that few objects waste little and many lie in long runs.
constexpr size_t kFirstChunkBytes = 4 << 10;
constexpr size_t kMostChunkBytes = 60 << 10;
constexpr size_t kHugePage = 2 << 20;
constexpr size_t kGrowth = 16 * kHugePage;

struct Pools;

struct Freed {
  Freed* next;
};

// Objects of one size. One that empties starts afresh, so a batch's later jobs are as orderly as
// its first.
struct alignas(kAlignment) Chunk {
  Pools* owner = nullptr;
  Chunk* next_roomy = nullptr;
  Freed* freed = nullptr;
  uint16_t size = 0;
  uint16_t capacity = 0;
  uint16_t used = 0;  // of the bytes that follow, freed or not
  uint16_t live = 0;
  bool is_roomy = false;
};

// A thread's chunks. They outlive it, as its objects may.
struct Pools {
  Chunk* roomy[kSizes] = {};
  size_t bytes[kSizes] = {};
  std::atomic<Freed*> freed_elsewhere = nullptr;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local Pools* pools = nullptr;
constinit std::atomic<char*> advised = nullptr;

// The word before each object; null for a large one, which is malloc's.
Chunk*& ChunkOf(void* object) { return static_cast<Chunk**>(object)[-1]; }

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

void* FromMalloc(size_t size) {
  void* memory = llvm::safe_malloc(size);
  AdviseGrowth();
  return memory;
}

void Free(void* object) {
  if (object == nullptr) return;
  Chunk* chunk = ChunkOf(object);
  if (chunk == nullptr) return std::free(static_cast<char*>(object) - kAlignment);
  auto* freed = static_cast<Freed*>(object);
  if (chunk->owner != pools) {
    std::atomic<Freed*>& list = chunk->owner->freed_elsewhere;
    freed->next = list.load();
    while (!list.compare_exchange_weak(freed->next, freed)) {
    }
    return;
  }
  freed->next = std::exchange(chunk->freed, freed);
  if (--chunk->live == 0) {
    chunk->freed = nullptr;
    chunk->used = 0;
  }
  if (!std::exchange(chunk->is_roomy, true)) {
    chunk->next_roomy = std::exchange(pools->roomy[chunk->size / kAlignment], chunk);
  }
}

[[gnu::noinline]] Chunk* FindRoom(size_t units) {
  if (pools == nullptr) pools = new (FromMalloc(sizeof(Pools))) Pools;
  for (Freed* freed = pools->freed_elsewhere.exchange(nullptr); freed != nullptr;) {
    Free(std::exchange(freed, freed->next));
  }
  Chunk*& chunk = pools->roomy[units];
  if (chunk == nullptr) {
    const size_t least = std::max(kFirstChunkBytes, (units + 1) * kAlignment);
    const size_t capacity = std::clamp(pools->bytes[units] / 4, least, kMostChunkBytes);
    pools->bytes[units] += capacity;
    chunk = new (FromMalloc(sizeof(Chunk) + capacity)) Chunk;
    chunk->capacity = capacity;
    chunk->owner = pools;
    chunk->size = units * kAlignment;
    chunk->is_roomy = true;
  }
  return chunk;
}

[[gnu::noinline]] void* AllocateLarge(size_t size) {
  void* object = static_cast<char*>(FromMalloc(std::max(size, size + kAlignment))) + kAlignment;
  ChunkOf(object) = nullptr;
  return object;
}

void* Allocate(size_t size) {
  if (size > (kSizes - 1) * kAlignment - sizeof(void*)) return AllocateLarge(size);
  size_t units = (size + sizeof(void*) + kAlignment - 1) / kAlignment;
  if (units > kStep) units = llvm::alignTo(units - 1, kStep) + 1;
  Chunk* chunk = pools != nullptr ? pools->roomy[units] : nullptr;
  if (chunk == nullptr) chunk = FindRoom(units);
  void* object = chunk->freed;
  if (object != nullptr) {
    chunk->freed = chunk->freed->next;
    __builtin_prefetch(chunk->freed);
  } else {
    object = reinterpret_cast<char*>(chunk + 1) + kAlignment + chunk->used;
    chunk->used += chunk->size;
    ChunkOf(object) = chunk;
  }
  ++chunk->live;
  if (chunk->freed == nullptr && kAlignment + chunk->used + chunk->size > chunk->capacity) {
    chunk->is_roomy = false;
    pools->roomy[units] = chunk->next_roomy;
  }
  return object;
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
