#pragma once

#include <unordered_map>

#include "analysis/points_to.hpp"

namespace inlay {

using RegionMap = std::unordered_map<const Expr*, Regions>;

/// The regions of each place and pointer, over all the calls that lead there.
RegionMap findRegions(const Kernel& kernel, const PointsTo& pointsTo, const HostAccesses& accesses,
                      const std::set<const Field*>& perThread);

}  // namespace inlay
