// The path tracer in hand-flattened CUDA.
#include "pathtracer/kernel.cuh"

namespace bench::tracer {
namespace {

Contender make(dim3 threads) {
  return shadeOnGpu(exposureFor(Device::Gpu), FlatTracer{uploadWorld()}, threads);
}

[[maybe_unused]] const bool kAdded = addWithBothShapes("pathtracer", "cuda", make);

}  // namespace
}  // namespace bench::tracer
