// The path tracer sample's scene and camera as plain data, from which every contender builds its own.
#pragma once

#include <vector>

#include "harness/contender.hpp"
#include "pathtracer/flat.hpp"

namespace bench::tracer {

struct Layout {
  /// Points into the vectors.
  World world() const;

  std::vector<Pattern> patterns;
  std::vector<Surface> surfaces;
  std::vector<Node> nodes;
  int floorSurface;
};

const Layout& layout();
Exposure exposureFor(Device device);

}  // namespace bench::tracer
