// The sum with CUDA's own virtual calls.
#include "reduction/kernel.cuh"

namespace bench::reduction {
namespace {

struct Operation {
  __device__ virtual float join(float a, float b) const = 0;
};

struct Addition : Operation {
  __device__ float join(float a, float b) const override { return a + b; }
};

struct Call {
  __device__ float operator()(float a, float b) const { return operation->join(a, b); }
  const Operation* operation;
};

__global__ void build(const Operation** operation) { *operation = new Addition; }

Contender make(Device) { return sumInTwoPasses(Call{buildOnGpu(build)}); }

[[maybe_unused]] const bool kAdded = addContender("reduction", "virtual", make);

}  // namespace
}  // namespace bench::reduction
