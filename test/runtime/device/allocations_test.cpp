// A warm launch does not use the heap.
#include <dlfcn.h>

#include <atomic>
#include <cstdlib>

#include "stream_kernels.hpp"

namespace {

std::atomic<bool> isCounting = false;
std::atomic<int> allocations = 0;

// The stand-in for the driver, if it is loaded, allocates on every call.
const auto kIsInDriver = reinterpret_cast<bool (*)()>(dlsym(RTLD_DEFAULT, "isInStandInDriver"));
thread_local bool isLauncher = false;

void* allocate(std::size_t size) {
  if (isCounting && (kIsInDriver == nullptr || (isLauncher && !kIsInDriver()))) ++allocations;
  return std::malloc(size != 0 ? size : 1);
}

}  // namespace

void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return allocate(size); }
void* operator new(std::size_t size) {
  if (void* block = allocate(size)) return block;
  throw std::bad_alloc();
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }

namespace inlay::test {
namespace {

/// The fewest in several calls, since any call may be the first that all of the CPU device's threads join.
template <class Action>
int warmAllocationsOf(const Action& action) {
  isLauncher = true;
  int fewest = std::numeric_limits<int>::max();
  for (int round = 0; round < 5; ++round) {
    allocations = 0;
    isCounting = true;
    action();
    isCounting = false;
    fewest = std::min(fewest, allocations.load());
  }
  return fewest;
}

TEST(WarmLaunch, AllocatesNothingOnTheHeap) {
  Buffer<int> values(1000);
  EXPECT_GT(warmAllocationsOf([&] { values.toVector(); }), 0);
  EXPECT_EQ(warmAllocationsOf([&] { launch<append>(0, values); }), 0);
  EXPECT_EQ(warmAllocationsOf([&] { launch<append>(Grid{4, 64}, 0, values); }), 0);
  EXPECT_EQ(warmAllocationsOf([&] { launch<checked>(1); }), 0);
  EXPECT_EQ(warmAllocationsOf([&] { launch<scaled>(1, 2); }), 0);
  EXPECT_EQ(warmAllocationsOf([&] { launch<phased>(0, values); }), 0);
}

}  // namespace
}  // namespace inlay::test
