#include "marshal/upload.hpp"

#include <algorithm>
#include <cstring>

namespace inlay::runtime {
namespace {

void fillColumns(const Range& range, const std::byte* images, std::byte* tile, std::size_t firstLane) {
  for (const glue::Member& member : range.element->members) {
    const std::size_t size = member.layout->deviceSize;
    std::byte* column = tile + member.deviceOffset * glue::kLanes + firstLane * size;
    for (std::size_t i = 0; i < range.count; ++i)
      copyNumbers(column + i * size, images + i * range.element->deviceSize + member.deviceOffset, size);
  }
}

}  // namespace

std::size_t stage(Snapshot& snapshot, const Placement& placement, const std::byte* memory,
                  std::byte* staging) {
  resolveLinks(snapshot, snapshot.bytes,
               [&](RangeId id) { return placement.addressOf(snapshot, id, memory); });
  std::size_t used = 0;  // what only the kernel fills need not be copied
  const auto add = [&](std::size_t offset, const std::byte* bytes, std::size_t size) {
    std::memcpy(staging + offset, bytes, size);
    used = std::max(used, offset + size);
  };
  for (const RangeId id : snapshot.uploads) {
    const Range& range = snapshot.ranges[id];
    if (range.kind != Range::Kind::Converted || range.deviceSize() == 0) continue;
    if (range.element->isInColumns) {
      const std::size_t lane = placement.offsets[id] % glue::kLanes;
      fillColumns(range, &snapshot.bytes[range.image], staging + (placement.offsets[id] - lane), lane);
      used = placement.stagedSize;
    } else {
      add(placement.offsets[id], &snapshot.bytes[range.image], range.deviceSize());
    }
  }
  for (const Copy& copy : placement.copiesIn) {
    if (placement.stages(copy)) add(copy.offset, copy.host, copy.size);
  }
  placement.groups.write(staging, memory);
  return placement.groups.addressIn(memory) != nullptr ? placement.stagedSize : used;
}

}  // namespace inlay::runtime
