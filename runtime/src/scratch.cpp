#include "scratch.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <new>
#include <utility>

namespace inlay::runtime {
namespace {

constexpr std::size_t kSmallest = 64;
constexpr std::size_t kLargestKept = std::size_t{64} << 10;
constexpr unsigned kKeptOfEachSize = 32;
constexpr std::size_t kHugePage = std::size_t{2} << 20;

struct Spare {
  Spare* next;
};

struct Shelf {
  Spare* first = nullptr;
  unsigned count = 0;
};

// Has no destructor, since static destructors may launch after this thread's have run.
struct Shelves {
  std::array<Shelf, std::bit_width(kLargestKept)> bySize = {};
  bool open = false;
  bool closed = false;
};
constinit thread_local Shelves shelves;

struct Closer {
  ~Closer() {
    for (Shelf& shelf : shelves.bySize) {
      while (shelf.first != nullptr) ::operator delete(std::exchange(shelf.first, shelf.first->next));
    }
    shelves.closed = true;
  }
};

std::size_t shelfFor(std::size_t size) { return std::bit_width(std::max(size, kSmallest) - 1); }

}  // namespace

void adviseHugePages(void* block, std::size_t size) {
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(block) % kHugePage;
  if (size >= skipped + kHugePage)
    madvise(static_cast<char*>(block) + skipped, size - skipped, MADV_HUGEPAGE);
}

void* takeScratch(std::size_t size) {
  if (size >= kHugePage) {
    void* block = ::operator new(size, std::align_val_t{kHugePage});
    adviseHugePages(block, size);
    return block;
  }
  if (size > kLargestKept) return ::operator new(size);
  Shelf& shelf = shelves.bySize[shelfFor(size)];
  if (shelf.first == nullptr) return ::operator new(std::size_t{1} << shelfFor(size));
  --shelf.count;
  return std::exchange(shelf.first, shelf.first->next);
}

void returnScratch(void* block, std::size_t size) noexcept {
  if (size >= kHugePage) return ::operator delete(block, std::align_val_t{kHugePage});
  Shelves& own = shelves;
  if (size > kLargestKept || own.closed) return ::operator delete(block);
  Shelf& shelf = own.bySize[shelfFor(size)];
  if (shelf.count == kKeptOfEachSize) return ::operator delete(block);
  if (!std::exchange(own.open, true)) {
    thread_local const Closer closer;
  }
  shelf.first = new (block) Spare{shelf.first};
  ++shelf.count;
}

}  // namespace inlay::runtime
