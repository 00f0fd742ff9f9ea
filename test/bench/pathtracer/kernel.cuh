// What the path tracer's CUDA baselines share.
#pragma once

#include "harness/pixels.cuh"
#include "pathtracer/layout.hpp"

namespace bench::tracer {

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
