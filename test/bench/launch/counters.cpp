#include "launch/counters.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <new>

namespace {

std::atomic<long> heapCount;
std::atomic<long> deviceCount;

/// Stands in for a driver function that takes an address to set, a size and `Rest`. `id` tells them apart.
template <int id, class... Rest>
void* counted(void* symbol) {
  using Function = int (*)(void*, std::size_t, Rest...);
  static Function original;
  original = reinterpret_cast<Function>(symbol);
  const Function standIn = [](void* address, std::size_t size, Rest... rest) {
    ++deviceCount;
    return original(address, size, rest...);
  };
  return reinterpret_cast<void*>(standIn);
}

}  // namespace

long bench::launch::heapAllocations() { return heapCount; }
long bench::launch::deviceAllocations() { return deviceCount; }

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" void* dlsym(void* library, const char* name) noexcept {
  static const auto kFind = reinterpret_cast<decltype(&dlsym)>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
  if (kFind == nullptr) std::abort();
  void* symbol = kFind(library, name);
  const auto is = [=](const char* wanted) { return symbol != nullptr && std::strcmp(name, wanted) == 0; };
  if (is("cuMemAlloc_v2")) return counted<0>(symbol);
  if (is("cuMemAllocHost_v2")) return counted<1>(symbol);
  if (is("cuMemHostAlloc")) return counted<2, unsigned>(symbol);
  if (is("cuMemAllocManaged")) return counted<3, unsigned>(symbol);
  if (is("cuMemAllocAsync")) return counted<4, void*>(symbol);
  if (is("cuMemAllocFromPoolAsync")) return counted<5, void*, void*>(symbol);
  return symbol;
}

// The library's other forms of new and delete call these.
void* operator new(std::size_t size, std::align_val_t alignment) {
  ++heapCount;
  void* memory = nullptr;
  const std::size_t boundary = std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t));
  if (posix_memalign(&memory, boundary, std::max<std::size_t>(size, 1)) != 0) throw std::bad_alloc();
  return memory;
}

void* operator new(std::size_t size) { return operator new(size, std::align_val_t{1}); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }
