// From the user's Grid to the threads that run a kernel.
#pragma once

#include <optional>

#include "inlay/launch.hpp"

namespace inlay::runtime {

/// One-dimensional, with few enough threads that a grid-stride loop's 32-bit index cannot overflow.
struct Geometry {
  static constexpr unsigned kMaxTotalThreads = 1U << 30;

  unsigned blocks = 1;
  unsigned threads = 1;  // in each block
  unsigned sharedBytes = 0;
};

/// Throws if `grid` is wrong. With no grid, a parallel kernel's geometry is left to the device.
std::optional<Geometry> geometryFor(const glue::Kernel& kernel, const Grid* grid);

}  // namespace inlay::runtime
