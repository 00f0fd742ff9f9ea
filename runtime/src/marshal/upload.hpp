// Putting a snapshot on the device.
#pragma once

#include <cstring>

#include "device.hpp"
#include "marshal/placement.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Puts device addresses in the place of the ranges' numbers, in a snapshot's `bytes` or a copy of them.
template <class AddressOf>
void resolveLinks(std::span<const std::size_t> links, std::span<std::byte> images,
                  const AddressOf& addressOf) {
  for (const std::size_t image : links) {
    std::uint64_t value = 0;
    std::memcpy(&value, &images[image], sizeof(value));
    const auto id = static_cast<RangeId>(value);
    value = (value - id) | reinterpret_cast<std::uintptr_t>(addressOf(id));
    std::memcpy(&images[image], &value, sizeof(value));
  }
}

/// Fills in the snapshot's device addresses for the allocation at `memory`, and returns the staged part.
Scratch<std::byte> stage(Snapshot& snapshot, const Placement& placement, const std::byte* memory);

/// Starts the copies to `memory`, from `staging` and from where the large ranges are.
void upload(StreamHandle stream, const Placement& placement, std::span<const std::byte> staging,
            std::byte* memory);

}  // namespace inlay::runtime
