// The hand-written kernel over the pixels, for any way of tracing a path.
#pragma once

#include "harness/gpu.cuh"
#include "pathtracer/layout.hpp"

namespace bench::tracer {

template <class Tracer>
__global__ void expose(Tracer tracer, Exposure exposure, float* __restrict__ film) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < exposure.lens.rows && column < exposure.lens.columns) exposure.addTo(film, row, column, tracer);
}

template <class Tracer>
Contender exposeOnGpu(Tracer tracer, dim3 threads) {
  const Exposure exposure = exposureFor(Device::Gpu);
  const dim3 blocks(blocksToCover(exposure.lens.columns, threads.x),
                    blocksToCover(exposure.lens.rows, threads.y));
  const DeviceArray<float> film(3 * exposure.pixels());
  return {[=] {
            expose<<<blocks, threads>>>(tracer, exposure, film.data());
            waitForKernels();
          },
          [=] { return download(film); }};
}

/// The rays of a tile stay together for longer than those of a row.
inline bool addWithBothShapes(const std::string& name, Contender (*make)(dim3 threads)) {
  return addContender("pathtracer", name + "/rows", [=](Device) { return make({128, 1}); }) &&
         addContender("pathtracer", name + "/tiles", [=](Device) { return make({8, 8}); });
}

/// The layout on the device, where it stays until the process ends.
inline World uploadWorld() {
  static const DeviceArray<Pattern> kPatterns(layout().patterns);
  static const DeviceArray<Surface> kSurfaces(layout().surfaces);
  static const DeviceArray<Node> kNodes(layout().nodes);
  World world = layout().world();
  world.patterns = kPatterns.data();
  world.surfaces = kSurfaces.data();
  world.nodes = kNodes.data();
  return world;
}

}  // namespace bench::tracer
