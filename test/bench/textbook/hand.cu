// The textbook tracer in hand-flattened CUDA.
#include "textbook/kernel.cuh"

namespace bench::room {
namespace {

Contender make(dim3 threads) { return shadeOnGpu(viewFor(Device::Gpu), FlatTracer{uploadWorld()}, threads); }

[[maybe_unused]] const bool kAdded = addWithBothShapes("textbook", "cuda", make);

}  // namespace
}  // namespace bench::room
