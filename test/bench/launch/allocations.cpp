// Prints how often a warm launch with Buffers allocates on the heap, and how often on the device.
#include <inlay/runtime.hpp>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "launch/counters.hpp"
#include "launch/flat.hpp"
#include "launch/scale.hpp"

int main() try {
  using namespace bench::launch;
  constexpr int kLaunches = 100;
  const inlay::Buffer<float> in(std::vector<float>(kCount, 1));
  inlay::Buffer<float> out(kCount);
  inlay::launch<scale>(Line(0), in, out);

  const bool isOnGpu = inlay::deviceName() != "cpu";
  const long heap = heapAllocations();
  const long device = deviceAllocations();
  if (heap == 0 || (isOnGpu && device == 0)) {
    throw std::runtime_error("the counters did not see the Buffers being allocated");
  }
  for (int i = 0; i < kLaunches; ++i) inlay::launch<scale>(Line(kSlope), in, out);
  const auto each = [](long total) { return static_cast<double>(total) / kLaunches; };
  std::printf("%g %g\n", each(heapAllocations() - heap), each(deviceAllocations() - device));

  if (out.toVector() != std::vector<float>(kCount, kSlope)) throw std::runtime_error("the result is wrong");
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "inlay_bench_allocations: %s\n", error.what());
  return EXIT_FAILURE;
}
