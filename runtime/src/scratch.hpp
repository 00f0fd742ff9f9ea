// Host memory for the length of a launch, which a warm thread gets without the heap.
#pragma once

#include <cstddef>
#include <vector>

namespace inlay::runtime {

/// Page faults would otherwise take most of the time of a large graph.
void adviseHugePages(void* block, std::size_t size);

/// Small blocks come from those that this thread has given back. Any thread may give one back.
void* takeScratch(std::size_t size);
void returnScratch(void* block, std::size_t size) noexcept;

template <class T>
struct ScratchAllocator {
  using value_type = T;

  ScratchAllocator() = default;
  template <class U>
  ScratchAllocator(const ScratchAllocator<U>& /*other*/) {}

  // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer
  T* allocate(std::size_t count) { return static_cast<T*>(takeScratch(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) noexcept {
    returnScratch(static_cast<void*>(block), count * sizeof(T));
  }
  // NOLINTEND(bugprone-sizeof-expression)
  bool operator==(const ScratchAllocator&) const = default;
};

template <class T>
using Scratch = std::vector<T, ScratchAllocator<T>>;

/// A base that makes `new` take scratch memory.
struct InScratch {
  // NOLINTNEXTLINE(misc-new-delete-overloads): an unsized delete would be preferred to the sized one
  static void* operator new(std::size_t size) { return takeScratch(size); }
  static void operator delete(void* block, std::size_t size) noexcept { returnScratch(block, size); }
};

}  // namespace inlay::runtime
