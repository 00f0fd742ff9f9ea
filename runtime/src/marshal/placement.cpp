#include "marshal/placement.hpp"

#include <algorithm>
#include <utility>

#include "device.hpp"

namespace inlay::runtime {
namespace {

// From this size, a copy of its own is cheaper than passing through the staging area.
constexpr std::size_t kLargeSize = std::size_t{64} << 10;
// Intrinsics may read 16 bytes at a time, whatever the element.
constexpr std::size_t kMinPlainAlignment = 16;

/// Ranges that share one stretch of device memory.
struct Block {
  std::span<const std::size_t> ranges;  // in the order of their host addresses
  std::uintptr_t begin;
  std::uintptr_t end;
  std::size_t alignment;
  bool plain;

  bool large() const { return plain && end - begin >= kLargeSize; }
};

std::size_t roundUp(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

std::size_t hostStride(const Range& range) { return std::max<std::size_t>(range.element->hostSize, 1); }

/// Ranges can share memory if this is equal: they are plain, or their elements coincide.
std::pair<std::uintptr_t, std::size_t> familyOf(const Range& range) {
  if (range.kind == Range::Kind::Plain) return {};
  return {reinterpret_cast<std::uintptr_t>(range.element), range.begin() % hostStride(range)};
}

std::vector<std::size_t> sortedUploads(const std::vector<Range>& ranges, bool plainRangesStay) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const Range::Kind kind = ranges[i].kind;
    if (kind == Range::Kind::Converted || (kind == Range::Kind::Plain && !plainRangesStay))
      order.push_back(i);
  }
  std::ranges::sort(order, {},
                    [&](std::size_t i) { return std::pair(familyOf(ranges[i]), ranges[i].begin()); });
  return order;
}

std::vector<Block> mergeIntoBlocks(const std::vector<Range>& ranges, std::span<const std::size_t> order) {
  std::vector<Block> blocks;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Range& range = ranges[order[i]];
    if (i == 0 || familyOf(range) != familyOf(ranges[order[i - 1]]) || range.begin() > blocks.back().end) {
      const bool plain = range.kind == Range::Kind::Plain;
      blocks.push_back({.ranges = order.subspan(i, 0),
                        .begin = range.begin(),
                        .end = range.end(),
                        .alignment = plain ? kMinPlainAlignment : 1,
                        .plain = plain});
    }
    Block& block = blocks.back();
    block.ranges = {block.ranges.data(), block.ranges.size() + 1};
    block.end = std::max(block.end, range.end());
    block.alignment = std::max(block.alignment, range.element->deviceAlignment);
  }
  return blocks;
}

void placePlain(const std::vector<Range>& ranges, const Block& block, Placement& out) {
  const std::size_t start =
      roundUp(out.size, block.large() ? out.alignment : block.alignment) + block.begin % block.alignment;
  const std::size_t size = block.end - block.begin;
  out.size = start + std::max<std::size_t>(size, 1);  // an empty range is still not null
  if (size != 0) out.copiesIn.push_back({ranges[block.ranges.front()].host, start, size});

  const std::size_t earlierCopies = out.copiesOut.size();
  for (const std::size_t index : block.ranges) {
    const Range& range = ranges[index];
    const std::size_t offset = start + (range.begin() - block.begin);
    out.offsets[index] = offset;
    if (!range.writtenAs || range.deviceSize() == 0) continue;
    Copy* last = out.copiesOut.size() > earlierCopies ? &out.copiesOut.back() : nullptr;
    if (last != nullptr && offset <= last->offset + last->size) {
      last->size = std::max(last->size, offset + range.deviceSize() - last->offset);
    } else {
      out.copiesOut.push_back({range.host, offset, range.deviceSize()});
    }
  }
}

void placeConverted(const std::vector<Range>& ranges, const Block& block, Placement& out) {
  const std::size_t start = roundUp(out.size, block.alignment);
  for (const std::size_t index : block.ranges) {
    const Range& range = ranges[index];
    // Objects with no state on the device still have addresses of their own.
    const std::size_t stride = std::max<std::size_t>(range.element->deviceSize, 1);
    const std::size_t offset = start + (range.begin() - block.begin) / hostStride(range) * stride;
    out.offsets[index] = offset;
    out.size = std::max({out.size, offset + range.count * stride, start + 1});
  }
}

}  // namespace

Placement place(const Snapshot& snapshot, bool plainRangesStay) {
  const std::vector<Range>& ranges = snapshot.ranges;
  const std::vector<std::size_t> order = sortedUploads(ranges, plainRangesStay);
  const std::vector<Block> blocks = mergeIntoBlocks(ranges, order);

  Placement out;
  out.offsets.resize(ranges.size());
  out.size = snapshot.kernel->resultSize;
  // A type's alignment divides its size.
  out.alignment = std::max(Device::kAlignment, out.size & -out.size);
  for (const Block& block : blocks) out.alignment = std::max(out.alignment, block.alignment);

  for (const Block& block : blocks) {
    if (!block.large()) (block.plain ? placePlain : placeConverted)(ranges, block, out);
  }
  out.stagedSize = out.size;
  for (const Block& block : blocks) {
    if (block.large()) placePlain(ranges, block, out);
  }
  return out;
}

}  // namespace inlay::runtime
