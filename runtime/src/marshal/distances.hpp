// Pointers keep their distance on the device only within what is uploaded in one piece.
#pragma once

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Throws if the kernel subtracts two pointers between which the launch knows of no array. If the snapshot
/// `isPartial`, it has one argument only.
void rejectLostDistances(const Snapshot& snapshot, bool isPartial);

}  // namespace inlay::runtime
