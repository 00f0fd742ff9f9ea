// The agents as arrays for each class, in one kernel whose rows of blocks are the classes.
#include <algorithm>

#include "agents/flat.hpp"
#include "harness/gpu.cuh"
#include "harness/grid_stride.cuh"

namespace bench::agents {
namespace {

struct Arrays {
  struct {
    float* x;
    float* a;
    const float* b;
    size_t count;
  } of[kKinds];
};

__global__ void stepAll(const __grid_constant__ Arrays all, float dt) {
  const auto& own = all.of[blockIdx.y];
  GRID_STRIDE(i, own.count) {
    switch (static_cast<Kind>(blockIdx.y)) {
      case Kind::Walker: walk(own.x[i], own.a[i], dt); break;
      case Kind::Spring: swing(own.x[i], own.a[i], own.b[i], dt); break;
      case Kind::Grazer: graze(own.x[i], own.a[i], own.b[i], dt); break;
      case Kind::Sleeper: doze(own.x[i], own.a[i], dt); break;
      case Kind::Faller: fall(own.x[i], own.a[i], dt); break;
    }
  }
}

Contender make(GridSize size) {
  const auto columns = std::make_shared<std::array<Columns, kKinds>>(columnsOf(seeds()));
  std::vector<DeviceArray<float>> memory;
  const auto upload = [&](const std::vector<float>& values) {
    return memory.emplace_back(std::span(values)).data();
  };
  Arrays arrays = {};
  for (size_t kind = 0; kind < kKinds; ++kind) {
    const Columns& own = (*columns)[kind];
    arrays.of[kind] = {upload(own.x), upload(own.a), upload(own.b), own.x.size()};
  }
  const dim3 blocks(std::max<unsigned>(blocksFor(size, stepAll, kCount) / kKinds, 1), kKinds);
  return {[=] {
            stepAll<<<blocks, kThreads>>>(arrays, kStep);
            waitForKernels();
          },
          [=] {
            for (size_t kind = 0; kind < kKinds; ++kind) memory[3 * kind].download((*columns)[kind].x.data());
            return positionsOf(*columns);
          }};
}

[[maybe_unused]] const bool kAdded = addWithBothGrids("agents", "cuda", make);

}  // namespace
}  // namespace bench::agents
