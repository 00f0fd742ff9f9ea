// The stepper in hand-flattened CUDA.
#include "harness/gpu.cuh"
#include "ode/kernel.cuh"

namespace bench::ode {
namespace {

Contender make(GridSize size) {
  const unsigned blocks = blocksFor(size, byHand, kGpuCount);
  return mapNoiseOnGpu(kGpuCount, [=](const float* start, float* end) {
    byHand<<<blocks, kThreads>>>(Settings(), start, end, kGpuCount);
  });
}

[[maybe_unused]] const bool kAdded = addWithBothGrids("ode", "cuda", make);

}  // namespace
}  // namespace bench::ode
