#include "marshal/upload.hpp"

#include <algorithm>
#include <cstring>

namespace inlay::runtime {

Scratch<std::byte> stage(Snapshot& snapshot, const Placement& placement, const std::byte* memory) {
  resolveLinks(snapshot.links, snapshot.bytes,
               [&](RangeId id) { return placement.addressOf(snapshot, id, memory); });
  Scratch<std::byte> staging(placement.stagedSize);
  std::size_t used = 0;  // what only the kernel fills need not be copied
  const auto add = [&](std::size_t offset, const std::byte* bytes, std::size_t size) {
    std::memcpy(&staging[offset], bytes, size);
    used = std::max(used, offset + size);
  };
  for (const RangeId id : snapshot.uploads) {
    const Range& range = snapshot.ranges[id];
    if (range.kind == Range::Kind::Converted && range.deviceSize() != 0)
      add(placement.offsets[id], &snapshot.bytes[range.image], range.deviceSize());
  }
  for (const Copy& copy : placement.copiesIn) {
    if (placement.stages(copy)) add(copy.offset, copy.host, copy.size);
  }
  staging.resize(used);
  return staging;
}

void upload(StreamHandle stream, const Placement& placement, std::span<const std::byte> staging,
            std::byte* memory) {
  if (!staging.empty()) device().upload(stream, memory, staging.data(), staging.size());
  for (const Copy& copy : placement.copiesIn) {
    if (!placement.stages(copy)) device().upload(stream, memory + copy.offset, copy.host, copy.size);
  }
}

}  // namespace inlay::runtime
