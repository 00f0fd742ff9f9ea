// The hand-written stencil with all its steps in one launch: as a graph, and as a cooperative kernel.
#include <cooperative_groups.h>

#include "heat/cells.cuh"
#include "heat/steps.cuh"

namespace bench::heat {
namespace {

__global__ void oneStep(int size, const float* __restrict__ now, float* __restrict__ next) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (row < size && column < size) stepFour(size, row, column, now, next);
}

__global__ void allSteps(int size, int steps, float* plate, float* scratch) {
  for (int step = 0; step < steps; ++step) {
    const float* now = step % 2 == 0 ? plate : scratch;
    float* next = step % 2 == 0 ? scratch : plate;
    for (int row = blockIdx.x; row < size; row += gridDim.x) {
      for (int column = 4 * threadIdx.x; column < size; column += 4 * blockDim.x)
        stepFour(size, row, column, now, next);
    }
    cooperative_groups::this_grid().sync();
  }
}

Contender asGraph(Device) {
  const DeviceArray<float> plate(noise(std::size_t{kGpuSize} * kGpuSize));
  const DeviceArray<float> scratch(plate.size());
  const Tiling tiling(1, 4);
  cudaGraph_t graph = nullptr;
  CHECK_CUDA(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal));
  for (int step = 0; step < kSteps; ++step) {
    oneStep<<<tiling.blocks, tiling.threads, 0, cudaStreamPerThread>>>(
        kGpuSize, (step % 2 == 0 ? plate : scratch).data(), (step % 2 == 0 ? scratch : plate).data());
  }
  CHECK_CUDA(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  cudaGraphExec_t made = nullptr;
  CHECK_CUDA(cudaGraphInstantiate(&made, graph, 0));
  CHECK_CUDA(cudaGraphDestroy(graph));
  const std::shared_ptr<CUgraphExec_st> steps(made, cudaGraphExecDestroy);
  return {[steps, scratch] {
            CHECK_CUDA(cudaGraphLaunch(steps.get(), nullptr));
            waitForKernels();
          },
          [=] { return download(plate); }};
}

Contender cooperatively(Device) {
  const DeviceArray<float> plate(noise(std::size_t{kGpuSize} * kGpuSize));
  const DeviceArray<float> scratch(plate.size());
  const unsigned blocks = blocksFor(GridSize::Resident, allSteps, plate.size());
  return {[=] {
            int size = kGpuSize;
            int steps = kSteps;
            float* arrays[] = {plate.data(), scratch.data()};
            void* arguments[] = {&size, &steps, &arrays[0], &arrays[1]};
            CHECK_CUDA(cudaLaunchCooperativeKernel(allSteps, blocks, kThreads, arguments));
            waitForKernels();
          },
          [=] { return download(plate); }};
}

[[maybe_unused]] const bool kAdded =
    addContender("heat", "cuda/graph", asGraph) && addContender("heat", "cuda/cooperative", cooperatively);

}  // namespace
}  // namespace bench::heat
