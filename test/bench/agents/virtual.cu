// The agents' classes with CUDA's own virtual calls. The objects lie side by side, in the order of the list.
#include <new>

#include "agents/objects.hpp"
#include "harness/gpu.cuh"
#include "harness/grid_stride.cuh"

namespace bench::agents {
namespace {

struct alignas(Spring) Room {
  char bytes[sizeof(Spring)];  // no class is larger
};

__global__ void build(const Seed* all, Room* rooms, Agent** list) {
  GRID_STRIDE(i, kCount) list[i] = makeAgent(all[i], static_cast<void*>(rooms + i));
}

__global__ void stepAll(Agent* const* list, float dt) { GRID_STRIDE(i, kCount) list[i]->update(dt); }

__global__ void gather(Agent* const* list, float* out) { GRID_STRIDE(i, kCount) out[i] = list[i]->x; }

Contender make(GridSize size) {
  const DeviceArray<Room> rooms(kCount);
  const DeviceArray<Agent*> list(kCount);
  {
    const DeviceArray<Seed> all{std::span<const Seed>(seeds())};
    build<<<blocksToCover(kCount), kThreads>>>(all.data(), rooms.data(), list.data());
    waitForKernels();
  }
  const unsigned blocks = blocksFor(size, stepAll, kCount);
  return {[list, rooms, blocks] {
            stepAll<<<blocks, kThreads>>>(list.data(), kStep);
            waitForKernels();
          },
          [=] {
            const DeviceArray<float> out(kCount);
            gather<<<blocksToCover(kCount), kThreads>>>(list.data(), out.data());
            return download(out);
          }};
}

[[maybe_unused]] const bool kAdded = addWithBothGrids("agents", "virtual", make);

}  // namespace
}  // namespace bench::agents
