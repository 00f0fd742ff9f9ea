// The results that the launches must give.
#include "transfer/flat.hpp"

namespace bench::transfer {
namespace {

void fill(std::span<float> out) {
#pragma omp parallel for simd
  for (std::size_t i = 0; i < kCount; ++i) out[i] = filled(i);
}

void update(std::span<float> values) {
#pragma omp parallel for simd
  for (std::size_t i = 0; i < kCount; ++i) values[i] = updated(values[i]);
}

const bool kAdded = addContender("fill", "openmp", [](Device) { return onNoise(fill); }) &&
                    addContender("update", "openmp", [](Device) { return onNoise(update); });

}  // namespace
}  // namespace bench::transfer
