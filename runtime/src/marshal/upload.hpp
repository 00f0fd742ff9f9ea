// Turning a snapshot into the bytes that the device gets.
#pragma once

#include <cstring>

#include "marshal/placement.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Puts device addresses in the place of the links, in a snapshot's `bytes` or a copy of them.
template <class AddressOf>
void resolveLinks(const Snapshot& snapshot, std::span<std::byte> images, const AddressOf& addressOf) {
  for (const LinkRow row : snapshot.links) {
    for (std::size_t i = 0; i < row.count; ++i) {
      std::byte* const image = &images[row.image + i * sizeof(void*)];
      const Link link = Link::at(image);
      auto value = reinterpret_cast<std::uint64_t>(addressOf(link.range));
      if (link.index != 0) value += link.index * snapshot.ranges[link.range].addressStep();
      value |= std::uint64_t{link.tag} << glue::kTagShift;
      std::memcpy(image, &value, sizeof(value));
    }
  }
}

/// Fills in the snapshot's device addresses for the allocation at `memory`, and writes the staged part of
/// that to `staging`. Returns how many of its bytes the device needs.
std::size_t stage(Snapshot& snapshot, const Placement& placement, const std::byte* memory,
                  std::byte* staging);

}  // namespace inlay::runtime
