// Putting a snapshot on the device.
#pragma once

#include "device.hpp"
#include "marshal/placement.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Fills in the snapshot's device addresses for the allocation at `memory`, and returns the staged part.
Scratch<std::byte> stage(Snapshot& snapshot, const Placement& placement, const std::byte* memory);

/// Starts the copies to `memory`, from `staging` and from where the large ranges are.
void upload(StreamHandle stream, const Placement& placement, std::span<const std::byte> staging,
            std::byte* memory);

}  // namespace inlay::runtime
