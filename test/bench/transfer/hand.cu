// The same with cudaMemcpy, and device memory that is kept between calls.
#include "harness/gpu.cuh"
#include "harness/grid_stride.cuh"
#include "transfer/flat.hpp"

namespace bench::transfer {
namespace {

__global__ void fill(float* out, size_t count) { GRID_STRIDE(i, count) out[i] = filled(i); }
__global__ void update(float* values, size_t count) { GRID_STRIDE(i, count) values[i] = updated(values[i]); }

Contender makeFill(Device) {
  const DeviceArray<float> room(kCount);
  const unsigned blocks = blocksFor(GridSize::Resident, fill, kCount);
  return onNoise([=](std::span<float> out) {
    fill<<<blocks, kThreads>>>(room.data(), kCount);
    room.download(out.data());
  });
}

Contender makeUpdate(Device) {
  const DeviceArray<float> room(kCount);
  const unsigned blocks = blocksFor(GridSize::Resident, update, kCount);
  return onNoise([=](std::span<float> values) {
    room.upload(values.data());
    update<<<blocks, kThreads>>>(room.data(), kCount);
    room.download(values.data());
  });
}

[[maybe_unused]] const bool kAdded =
    addContender("fill", "cuda", makeFill) && addContender("update", "cuda", makeUpdate);

}  // namespace
}  // namespace bench::transfer
