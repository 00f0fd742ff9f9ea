// The sum in hand-flattened CUDA.
#include "reduction/kernel.cuh"

namespace bench::reduction {
namespace {

struct Plus {
  __device__ float operator()(float a, float b) const { return a + b; }
};

Contender make(Device) { return sumInTwoPasses(Plus()); }

[[maybe_unused]] const bool kAdded = addContender("reduction", "cuda", make);

}  // namespace
}  // namespace bench::reduction
