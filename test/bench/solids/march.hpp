// Ray marching through a tree of solids, whose nodes pass moved and turned points down.
#pragma once

#include <inlay/runtime.hpp>

#include <span>

#include "programs/solids.hpp"
#include "solids/layout.hpp"

namespace bench::solids {

INLAY_ENTRY_POINT inline void march(const Solid& solid, int size, std::span<float> depths) {
  inlay::parallel_for(size, size, [&](int row, int column) {
    const float x = 2 * static_cast<float>(column) / static_cast<float>(size) - 1;
    const float y = 2 * static_cast<float>(row) / static_cast<float>(size) - 1;
    float z = -kReach;
    for (int step = 0; step < kMarchSteps; ++step) z += solid.distance({x, y, z < kReach ? z : kReach});
    depths[row * size + column] = z;
  });
}

}  // namespace bench::solids
