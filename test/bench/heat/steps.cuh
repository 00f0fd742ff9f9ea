// The host's loop over the steps, which waits only after the last.
#pragma once

#include "harness/gpu.cuh"
#include "heat/flat.hpp"

namespace bench::heat {

/// Blocks of 128 by 2 threads, each of which takes `rows` rows and `columns` columns.
struct Tiling {
  Tiling(unsigned rows, unsigned columns)
      : blocks(blocksToCover(kGpuSize / columns, threads.x), blocksToCover(kGpuSize / rows, threads.y)) {}

  dim3 threads = {128, 2};
  dim3 blocks;
};

/// `launch(now, next)` starts one step.
template <class Launch>
Contender stepOnGpu(Launch launch) {
  const DeviceArray<float> plate(noise(std::size_t{kGpuSize} * kGpuSize));
  const DeviceArray<float> scratch(plate.size());
  return {[=] {
            for (int step = 0; step < kSteps; step += 2) {
              launch(plate.data(), scratch.data());
              launch(scratch.data(), plate.data());
            }
            waitForKernels();
          },
          [=] { return download(plate); }};
}

}  // namespace bench::heat
