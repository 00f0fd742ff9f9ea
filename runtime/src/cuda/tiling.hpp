#pragma once

#include "launch/geometry.hpp"

namespace inlay::runtime::cuda {

/// Small blocks that fill the GPU so many times, given the grid that does so once.
Geometry inWaves(const Geometry& resident, unsigned waves);

/// The flat grid for a loop at this launch, given the one that fills the GPU once.
Geometry suit(const Geometry& resident, const glue::CountedLoop& loop, const void* const* parameters);

/// Arranges at most the threads and blocks of `flat` in two dimensions, to suit the loop's shape at this
/// launch.
Geometry tile(const Geometry& flat, const glue::CountedLoop& loop, const void* const* parameters);

}  // namespace inlay::runtime::cuda
