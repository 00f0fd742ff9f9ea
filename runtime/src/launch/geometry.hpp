// From the user's Grid to the threads that run a kernel.
#pragma once

#include <cstdint>
#include <optional>

#include "inlay/launch.hpp"

namespace inlay::runtime {

struct Extent {
  unsigned x = 1, y = 1, z = 1;

  std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  bool operator==(const Extent&) const = default;
};

/// So few that a grid-stride loop's 32-bit index cannot overflow.
constexpr unsigned kMaxLoopThreads = 1U << 30;

/// For a kernel with a parallel loop it has at most kMaxLoopThreads threads, in one dimension until it is
/// tiled.
struct Geometry {
  Extent blocks = {};
  Extent threads = {};  // in each block
  unsigned sharedBytes = 0;
  bool keepsOrder = false;  // it is one thread, and must stay so
};

/// The threads of `kernel`, or of its loops if it has several phases. Empty if that is left to the device.
/// Throws if `grid`, which may be null, does not suit the kernel.
std::optional<Geometry> geometryFor(const glue::Kernel& kernel, const Grid* grid);

}  // namespace inlay::runtime
