#include "marshal/placement.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

#include "device.hpp"

namespace inlay::runtime {
namespace {

// From this size, a copy of its own is cheaper than passing through the staging area.
constexpr std::size_t kLargeSize = std::size_t{64} << 10;
// Intrinsics may read 16 bytes at a time, whatever the element.
constexpr std::size_t kMinPlainAlignment = 16;
// On each side of an array that is moved apart, beyond its own size.
constexpr std::size_t kWideGap = std::size_t{64} << 10;
constexpr std::size_t kNarrowGap = 64;
constexpr std::size_t kMostWideGaps = 256;

/// A range that may share device memory with others of its family: plain ones, or those whose elements
/// coincide with its own.
struct Sharer {
  std::uintptr_t layout;
  std::size_t phase;
  std::uintptr_t begin;
  RangeId range;

  auto family() const { return std::tie(layout, phase); }
  bool operator<(const Sharer& other) const {
    return std::tie(layout, phase, begin) < std::tie(other.layout, other.phase, other.begin);
  }
};

/// Ranges that share one stretch of device memory.
struct Block {
  std::span<const Sharer> sharers;  // in the order of their host addresses
  std::uintptr_t end;
  std::size_t alignment;
  bool plain;
  bool large = false;
  bool placed = false;

  std::uintptr_t begin() const { return sharers.front().begin; }
};

std::size_t roundUp(std::size_t value, std::size_t powerOfTwo) {
  return (value + powerOfTwo - 1) & -powerOfTwo;
}

std::size_t hostStride(const Range& range) { return std::max<std::size_t>(range.element->hostSize, 1); }

/// Single objects of one layout cannot overlap each other, which spares most graphs the sorting.
Scratch<Sharer> sortedSharers(const Snapshot& snapshot, bool plainRangesStay) {
  Scratch<const glue::Layout*> inArrays;
  for (const RangeId id : snapshot.uploads) {
    const Range& range = snapshot.ranges[id];
    if (range.kind != Range::Kind::Converted || range.count == 1 || range.isBatch) continue;
    const auto next = std::ranges::lower_bound(inArrays, range.element);
    if (next == inArrays.end() || *next != range.element) inArrays.insert(next, range.element);
  }

  Scratch<Sharer> sharers;
  for (const RangeId id : snapshot.uploads) {
    const Range& range = snapshot.ranges[id];
    if (range.kind == Range::Kind::Plain) {
      if (!plainRangesStay) sharers.push_back({0, 0, range.begin(), id});
    } else if (!range.gathered && !range.isBatch && std::ranges::binary_search(inArrays, range.element)) {
      sharers.push_back({reinterpret_cast<std::uintptr_t>(range.element), range.begin() % hostStride(range),
                         range.begin(), id});
    }
  }
  if (!std::ranges::is_sorted(sharers, std::less())) std::ranges::sort(sharers, std::less());
  return sharers;
}

Scratch<Block> mergeIntoBlocks(std::span<const Range> ranges, std::span<const Sharer> sharers) {
  Scratch<Block> blocks;
  for (std::size_t i = 0; i < sharers.size(); ++i) {
    const Range& range = ranges[sharers[i].range];
    if (i == 0 || sharers[i].family() != sharers[i - 1].family() || range.begin() > blocks.back().end) {
      const bool plain = range.kind == Range::Kind::Plain;
      blocks.push_back({.sharers = sharers.subspan(i, 0),
                        .end = range.end(),
                        .alignment = plain ? kMinPlainAlignment : 1,
                        .plain = plain});
    }
    Block& block = blocks.back();
    block.sharers = {block.sharers.data(), block.sharers.size() + 1};
    block.end = std::max(block.end, range.end());
    block.alignment = std::max(block.alignment, range.element->deviceAlignment);
    block.large = block.plain && block.end - block.begin() >= kLargeSize;
  }
  return blocks;
}

/// Joins the copy to the last if they touch, unless that is among the `earlier` ones of other blocks.
void addCopy(Scratch<Copy>& copies, std::size_t earlier, const Copy& copy) {
  if (copies.size() == earlier || copy.grain != copies.back().grain ||
      copy.offset > copies.back().offset + copies.back().size)
    return copies.push_back(copy);
  if (copy.contents != copies.back().contents ||
      (copy.contents != nullptr && (copy.offset - copies.back().offset) % copy.contents->size != 0))
    copies.back().contents = nullptr;
  copies.back().size = std::max(copies.back().size, copy.offset + copy.size - copies.back().offset);
}

void placePlain(std::span<const Range> ranges, const Block& block, Placement& out) {
  const std::size_t start =
      roundUp(out.size, block.large ? out.alignment : block.alignment) + block.begin() % block.alignment;
  out.size = start + (block.end - block.begin());

  const std::size_t earlierIn = out.copiesIn.size();
  const std::size_t earlierOut = out.copiesOut.size();
  // A pointer into an array may step to any of its elements.
  const bool isRead =
      std::ranges::any_of(block.sharers, [&](const Sharer& sharer) { return !ranges[sharer.range].unread; });
  for (const Sharer& sharer : block.sharers) {
    const Range& range = ranges[sharer.range];
    const Copy copy{range.host, start + (range.begin() - block.begin()), range.deviceSize()};
    out.offsets[sharer.range] = copy.offset;
    out.size = std::max(out.size, copy.offset + 1);  // an empty range has an address of its own too
    if (copy.size == 0) continue;
    if (isRead) addCopy(out.copiesIn, earlierIn, copy);
    const std::size_t grain = range.overwritten || !isRead ? 0 : grainOf(range.element->contents);
    if (range.written)
      addCopy(out.copiesOut, earlierOut, {copy.host, copy.offset, copy.size, grain, range.element->contents});
  }
}

void placeConverted(std::span<const Range> ranges, const Block& block, Placement& out) {
  const std::size_t start = roundUp(out.size, block.alignment);
  for (const Sharer& sharer : block.sharers) {
    const Range& range = ranges[sharer.range];
    const std::size_t offset =
        start + (range.begin() - block.begin()) / hostStride(range) * range.deviceStride();
    out.offsets[sharer.range] = offset;
    out.size = std::max({out.size, offset + range.count * range.deviceStride(), offset + 1});
  }
}

/// Class by class, as loops take them. Single objects share a tile with others.
void placeTiles(std::span<const Range> ranges, std::span<RangeId> ids, Placement& out) {
  std::ranges::stable_sort(ids, std::less(), [&](RangeId id) { return ranges[id].element; });
  const glue::Layout* layout = nullptr;
  std::size_t nextLane = 0;
  for (const RangeId id : ids) {
    const Range& range = ranges[id];
    if (std::exchange(layout, range.element) != range.element) nextLane = 0;
    std::size_t ofBatch = 0;
    std::size_t& next = range.isBatch ? ofBatch : nextLane;
    if (next % glue::kLanes == 0) {
      next = roundUp(out.size, glue::kLanes);
      out.size = next + glue::kLanes * range.deviceStride();
    }
    out.offsets[id] = next++;
  }
}

}  // namespace

std::size_t Placement::offsetOf(const Snapshot& snapshot, RangeId id, std::size_t image) const {
  const Range& range = snapshot.ranges[id];
  if (!range.element->isInColumns) return offsets[id] + (image - range.image);
  const std::size_t lane = offsets[id] % glue::kLanes + (image - range.image) / range.element->deviceSize;
  const std::size_t offset = (image - range.image) % range.element->deviceSize;
  const glue::Member& column = *std::ranges::find_if(range.element->members, [&](const glue::Member& member) {
    return offset - member.deviceOffset < member.layout->deviceSize;
  });
  return offsets[id] / glue::kLanes * glue::kLanes + column.deviceOffset * glue::kLanes +
         lane * column.layout->deviceSize + (offset - column.deviceOffset);
}

std::size_t grainOf(const glue::Contents* contents) {
  if (contents == nullptr || contents->kind == glue::Contents::Kind::Opaque) return 1;
  std::size_t grain =
      contents->element != nullptr ? grainOf(contents->element) : std::gcd(contents->size, 8U);
  for (const glue::Contents::Part& part : contents->parts)
    grain = std::gcd(grain, std::gcd(part.offset, grainOf(part.contents)));
  return grain;
}

Placement place(const Snapshot& snapshot, PlainRanges plain) {
  const std::span<const Range> ranges = snapshot.ranges;
  const Scratch<Sharer> sharers = sortedSharers(snapshot, plain == PlainRanges::Stay);
  Scratch<Block> blocks = mergeIntoBlocks(ranges, sharers);
  Scratch<Block*> blockOf(blocks.empty() ? 0 : ranges.size());
  // The large blocks come last, so the small ones must be among them if the order matters.
  const bool areAllLarge = plain == PlainRanges::MoveApart ||
                           (snapshot.kernel->ordersPointers && std::ranges::any_of(blocks, &Block::large));
  for (Block& block : blocks) {
    block.large |= block.plain && areAllLarge;
    for (const Sharer& sharer : block.sharers) blockOf[sharer.range] = &block;
  }
  Scratch<RangeId> sorted;
  if (snapshot.kernel->ordersPointers) {
    sorted = snapshot.uploads;
    std::ranges::sort(sorted, {}, [&](RangeId id) { return ranges[id].begin(); });
  }

  Placement out;
  out.offsets.assign(ranges.size(), Placement::kInPlace);
  out.alignment = Device::kAlignment;
  std::size_t gaps = 0;
  const auto leaveGap = [&](std::size_t size) {
    if (plain == PlainRanges::MoveApart) out.size += size + (++gaps <= kMostWideGaps ? kWideGap : kNarrowGap);
  };
  // A pointer to the end of an array, or of an object that is stored, must not be taken for one to the next.
  const auto leaveEndFree = [&](bool isArray) { out.size += isArray || snapshot.relinks ? 1 : 0; };
  Scratch<RangeId> inColumns;
  const auto placeBlock = [&](const Block& block) {
    leaveGap(block.end - block.begin());
    (block.plain ? placePlain : placeConverted)(ranges, block, out);
    leaveEndFree(
        std::ranges::any_of(block.sharers, [&](const Sharer& one) { return ranges[one.range].listed; }));
    leaveGap(block.end - block.begin());
  };
  for (const RangeId id : sorted.empty() ? snapshot.uploads : sorted) {
    const Range& range = ranges[id];
    out.alignment = std::max(out.alignment, range.element->deviceAlignment);
    if (Block* block = blocks.empty() ? nullptr : blockOf[id]) {
      if (!block->large && !std::exchange(block->placed, true)) placeBlock(*block);
    } else if (range.element->isInColumns) {
      inColumns.push_back(id);
    } else if (range.kind == Range::Kind::Converted) {
      if (range.listed) leaveGap(0);
      out.offsets[id] = roundUp(out.size, range.element->deviceAlignment);
      out.size = out.offsets[id] + std::max<std::size_t>(range.count, 1) * range.deviceStride();
      if (range.listed) leaveEndFree(true), leaveGap(0);
    }
  }
  placeTiles(ranges, inColumns, out);
  out.groups = Groups(snapshot, out.offsets, out.size);
  out.stagedSize = out.size;
  for (const Block& block : blocks) {
    if (block.large) placeBlock(block);
  }
  return out;
}

}  // namespace inlay::runtime
