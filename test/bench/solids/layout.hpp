// The sculpture as plain data, for the baselines that cannot use its classes.
#pragma once

#include <vector>

#include "harness/contender.hpp"
#include "solids/flat.hpp"

namespace bench::solids {

struct Layout {
  std::vector<Node> tree;     // every solid, after its parts
  std::vector<Node> program;  // the same, with the moves and turns folded into the leaves
};

const Layout& layout();

inline View viewFor(Device device) { return {device == Device::Gpu ? 1024 : 96}; }

}  // namespace bench::solids
