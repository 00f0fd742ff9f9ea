// A bare launch and wait through the driver, with the context current and the function looked up already.
#include "harness/gpu.cuh"
#include "harness/grid_stride.cuh"
#include "launch/driver.hpp"
#include "launch/flat.hpp"

namespace bench::launch {
namespace {

__global__ void scale(float slope, const float* in, float* out, size_t count) {
  GRID_STRIDE(i, count) out[i] = slope * in[i];
}

Contender make(Device) {
  const DeviceArray<float> in(noise(kCount));
  const DeviceArray<float> out(kCount);
  cudaFunction_t function = nullptr;
  CHECK_CUDA(cudaGetFuncBySymbol(&function, reinterpret_cast<const void*>(scale)));
  const DriverCall<cudaFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   cudaStream_t, void**, void**>
      start("cuLaunchKernel");
  const DriverCall<cudaStream_t> wait("cuStreamSynchronize");
  return {[=] {
            float slope = kSlope;
            const float* source = in.data();
            float* target = out.data();
            size_t count = kCount;
            void* parameters[] = {&slope, &source, &target, &count};
            start(function, blocksToCover(kCount), 1, 1, kThreads, 1, 1, 0, nullptr, parameters, nullptr);
            wait(nullptr);
          },
          [=] { return download(out); }};
}

[[maybe_unused]] const bool kAdded = addContender("launch", "cuda", make);

}  // namespace
}  // namespace bench::launch
