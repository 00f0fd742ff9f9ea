// The stepper as a hand-flattened OpenMP loop.
#include <algorithm>

#include "harness/host.hpp"
#include "ode/flat.hpp"

namespace bench::ode {
namespace {

/// There must be a step: GCC does not vectorise a loop round one that may be skipped.
void integrate(Settings settings, const float* start, float* end, std::size_t count) {
#pragma omp parallel for simd firstprivate(settings)
  for (std::size_t i = 0; i < count; ++i) {
    float x = start[i];
    float v = 0;
    int left = settings.steps;
    do {
      advance(settings, x, v);
    } while (--left != 0);
    end[i] = x;
  }
}

/// Several vectors step together, which hides the latency of each one's arithmetic.
void integrateInBlocks(Settings settings, const float* start, float* end, std::size_t count) {
  constexpr std::size_t kBlock = 64;
  static_assert(kCpuCount % kBlock == 0 && kGpuCount % kBlock == 0);
#pragma omp parallel for firstprivate(settings)
  for (std::size_t first = 0; first < count; first += kBlock) {
    float x[kBlock];
    float v[kBlock] = {};
    std::copy_n(start + first, kBlock, x);
    for (int step = 0; step < settings.steps; ++step) {
#pragma omp simd
      for (std::size_t i = 0; i < kBlock; ++i) advance(settings, x[i], v[i]);
    }
    std::copy_n(x, kBlock, end + first);
  }
}

template <auto loop>
Contender make(Device device) {
  const std::span<const float> start = noise(device == Device::Gpu ? kGpuCount : kCpuCount);
  return onHost(start.size(), [start, settings = Settings()](std::span<float> end) {
    loop(settings, start.data(), end.data(), end.size());
  });
}

const bool kAdded = addContender("ode", "openmp", make<integrateInBlocks>) &&
                    addContender("ode", "openmp/one vector", make<integrate>);

}  // namespace
}  // namespace bench::ode
