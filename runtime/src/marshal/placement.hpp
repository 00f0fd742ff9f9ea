// Laying out everything that a launch uploads in one allocation.
#pragma once

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Plain host bytes and their offset in the allocation.
struct Copy {
  const std::byte* host;
  std::size_t offset;
  std::size_t size;
};

/// The result comes first, then converted and small plain ranges. That part is staged on the host and moved
/// in one copy. Large plain ranges follow and are copied from where they are.
struct Placement {
  std::size_t size = 0;
  std::size_t stagedSize = 0;
  std::size_t alignment = 0;
  std::vector<std::optional<std::size_t>> offsets;  // by range; none if it is used where it is
  std::vector<Copy> copiesIn;
  std::vector<Copy> copiesOut;
};

/// Ranges that overlap or touch on the host do so on the device, if they are plain or have one layout.
Placement place(const Snapshot& snapshot, bool plainRangesStay);

}  // namespace inlay::runtime
