// The path tracer in hand-flattened CUDA.
#include "pathtracer/kernel.cuh"

namespace bench::tracer {
namespace {

Contender make(dim3 threads) { return exposeOnGpu(FlatTracer{uploadWorld()}, threads); }

[[maybe_unused]] const bool kAdded = addWithBothShapes("cuda", make);

}  // namespace
}  // namespace bench::tracer
