// Putting a snapshot on the device.
#pragma once

#include "marshal/placement.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Fills in the snapshot's device addresses, and copies its ranges to the allocation at `memory`.
/// Returns the staged part.
Scratch<std::byte> upload(Snapshot& snapshot, const Placement& placement, std::byte* memory);

}  // namespace inlay::runtime
