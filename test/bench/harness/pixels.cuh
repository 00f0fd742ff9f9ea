// The hand-written kernel over the pixels of a view, for any way of tracing them. pixels.hpp describes views.
#pragma once

#include "harness/gpu.cuh"

namespace bench {

template <class View, class Tracer>
__global__ void shade(Tracer tracer, View view, float* __restrict__ film) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < view.rows() && column < view.columns()) view.shade(film, row, column, tracer);
}

template <class View, class Tracer>
Contender shadeOnGpu(View view, Tracer tracer, dim3 threads) {
  const dim3 blocks(blocksToCover(view.columns(), threads.x), blocksToCover(view.rows(), threads.y));
  const DeviceArray<float> film(View::kChannels * view.pixels());
  return {[=] {
            shade<<<blocks, threads>>>(tracer, view, film.data());
            waitForKernels();
          },
          [=] { return download(film); }};
}

/// The rays of a tile stay together for longer than those of a row.
inline bool addWithBothShapes(const std::string& workload, const std::string& name,
                              Contender (*make)(dim3 threads)) {
  return addContender(workload, name + "/rows", [=](Device) { return make({128, 1}); }) &&
         addContender(workload, name + "/tiles", [=](Device) { return make({8, 8}); });
}

}  // namespace bench
