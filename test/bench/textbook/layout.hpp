// The textbook sample's room and camera as plain data, for the baselines that cannot use its classes.
#pragma once

#include <vector>

#include "harness/contender.hpp"
#include "textbook/flat.hpp"

namespace bench::room {

struct Layout {
  /// Points into the vectors.
  World world() const;

  std::vector<Pattern> patterns;
  std::vector<Surface> surfaces;
  std::vector<Node> nodes;
  std::vector<Face> faces;
  std::vector<Medium> media;
};

const Layout& layout();
View viewFor(Device device);

}  // namespace bench::room
