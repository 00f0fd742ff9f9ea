// What the textbook tracer's CUDA baselines share.
#pragma once

#include "harness/pixels.cuh"
#include "textbook/layout.hpp"

namespace bench::room {

/// The layout on the device, where it stays until the process ends.
inline World uploadWorld() {
  static const DeviceArray<Pattern> kPatterns(layout().patterns);
  static const DeviceArray<Surface> kSurfaces(layout().surfaces);
  static const DeviceArray<Node> kNodes(layout().nodes);
  static const DeviceArray<Face> kFaces(layout().faces);
  static const DeviceArray<Medium> kMedia(layout().media);
  return {kPatterns.data(), kSurfaces.data(), kNodes.data(),
          kFaces.data(),    kMedia.data(),    static_cast<int>(kMedia.size())};
}

}  // namespace bench::room
