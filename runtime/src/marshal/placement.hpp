// Laying out everything that a launch uploads in one allocation.
#pragma once

#include "marshal/groups.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Plain host bytes and their offset in the allocation.
struct Copy {
  const std::byte* host;
  std::size_t offset;
  std::size_t size;
  std::size_t grain = 0;  // if not 0, only the numbers that have changed go back, and none is smaller
  const glue::Contents* contents = nullptr;  // of its elements, if it goes back and they are all alike
};

/// Converted and small plain ranges come first. That part is staged on the host and moved in one copy.
/// Large plain ranges follow and are copied from where they are.
struct Placement {
  static constexpr std::size_t kInPlace = std::numeric_limits<std::size_t>::max();

  std::size_t size = 0;
  std::size_t stagedSize = 0;
  std::size_t alignment = 0;
  Scratch<std::size_t> offsets;  // by range; kInPlace if it has no upload of its own
  Scratch<Copy> copiesIn;
  Scratch<Copy> copiesOut;
  Groups groups;

  bool stages(const Copy& copy) const { return copy.offset < stagedSize; }
  /// On the device, where the allocation is at `memory`.
  const std::byte* addressOf(const Snapshot& snapshot, RangeId id, const std::byte* memory) const {
    return offsets[id] != kInPlace ? memory + offsets[id] : snapshot.ranges[id].host;
  }
  /// Of a byte of a converted range's image.
  std::size_t offsetOf(const Snapshot& snapshot, RangeId id, std::size_t image) const;
};

/// The most bytes, up to 8, into which all the numbers in plain data can be cut.
std::size_t grainOf(const glue::Contents* contents);

enum class PlainRanges : unsigned char {
  Stay,  // the kernel uses the host's memory
  Move,
  MoveApart,  // with unused bytes round each array, so that an access beside it can be noticed
};

/// Ranges that overlap on the host do so on the device, if they are plain or have one layout. So do arrays
/// that touch. Otherwise ranges follow one another as the walk reached them, or in the
/// host's order if the kernel can tell.
Placement place(const Snapshot& snapshot, PlainRanges plain);

}  // namespace inlay::runtime
