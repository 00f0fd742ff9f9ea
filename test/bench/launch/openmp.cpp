// The result that the launches must give.
#include "harness/host.hpp"
#include "launch/flat.hpp"

namespace bench::launch {
namespace {

void scale(const float* in, float* out) {
#pragma omp parallel for simd
  for (std::size_t i = 0; i < kCount; ++i) out[i] = kSlope * in[i];
}

Contender make(Device) {
  return onHost(kCount, [in = noise(kCount)](std::span<float> out) { scale(in.data(), out.data()); });
}

const bool kAdded = addContender("launch", "openmp", make);

}  // namespace
}  // namespace bench::launch
