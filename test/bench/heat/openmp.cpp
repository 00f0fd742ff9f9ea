// The stencil as a hand-flattened OpenMP loop, with the edges taken out so that the rest vectorises.
#include <memory>
#include <utility>
#include <vector>

#include "harness/contender.hpp"
#include "heat/flat.hpp"

namespace bench::heat {
namespace {

void diffuse(std::ptrdiff_t size, float* now, float* next) {
  const std::ptrdiff_t last = size - 1;
#pragma omp parallel firstprivate(now, next)
  for (int step = 0; step < kSteps; ++step) {
#pragma omp for
    for (std::ptrdiff_t row = 0; row < size; ++row) {
      const float* here = now + row * size;
      const float* north = row > 0 ? here - size : here;
      const float* south = row < last ? here + size : here;
      float* out = next + row * size;
      out[0] = relaxed(here[0], north[0], south[0], here[0], here[1]);
#pragma omp simd
      for (std::ptrdiff_t i = 1; i < last; ++i) {
        out[i] = relaxed(here[i], north[i], south[i], here[i - 1], here[i + 1]);
      }
      out[last] = relaxed(here[last], north[last], south[last], here[last - 1], here[last]);
    }
    std::swap(now, next);
  }
}

Contender make(Device device) {
  const std::ptrdiff_t size = device == Device::Gpu ? kGpuSize : kCpuSize;
  const std::span<const float> start = noise(size * size);
  const auto plate = std::make_shared<std::vector<float>>(start.begin(), start.end());
  const auto scratch = std::make_shared<std::vector<float>>(start.size());
  return {[=] { diffuse(size, plate->data(), scratch->data()); },
          [=] { return std::span<const float>(*plate); }};
}

const bool kAdded = addContender("heat", "openmp", make);

}  // namespace
}  // namespace bench::heat
