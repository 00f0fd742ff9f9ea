// The ways in which a pointer can get at more than the member or the object that was named.
#pragma once

#include "analysis/points_to.hpp"

namespace inlay {

/// Keeps what a pointer steps to, refuses what a launch cannot copy or a GPU cannot load, and notes the
/// distances and the order that a launch must keep. The kernel must be planned again if `addressed` grows.
void checkHostPointers(const Kernel& kernel, const PointsTo& pointsTo, HostAccesses& accesses,
                       AddressedObjects& addressed, Diagnostics& diagnostics);

}  // namespace inlay
