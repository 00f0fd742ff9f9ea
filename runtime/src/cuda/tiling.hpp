#pragma once

#include "launch/geometry.hpp"

namespace inlay::runtime::cuda {

/// Arranges at most the threads and blocks of `flat` in two dimensions, to suit the loop's shape at this
/// launch.
Geometry tile(const Geometry& flat, const glue::TiledLoop& loop, const void* const* parameters);

}  // namespace inlay::runtime::cuda
