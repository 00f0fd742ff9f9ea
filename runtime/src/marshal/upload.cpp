#include "marshal/upload.hpp"

#include <algorithm>
#include <cstring>

#include "device.hpp"

namespace inlay::runtime {
namespace {

void resolveLinks(Snapshot& snapshot, const Placement& placement, const std::byte* memory) {
  for (const std::size_t image : snapshot.links) {
    std::uint64_t value = 0;
    std::memcpy(&value, &snapshot.bytes[image], sizeof(value));
    const auto id = static_cast<RangeId>(value);
    const std::size_t offset = placement.offsets[id];
    const std::byte* address = offset != Placement::kInPlace ? memory + offset : snapshot.ranges[id].host;
    value = (value - id) | reinterpret_cast<std::uintptr_t>(address);
    std::memcpy(&snapshot.bytes[image], &value, sizeof(value));
  }
}

}  // namespace

Scratch<std::byte> upload(Snapshot& snapshot, const Placement& placement, std::byte* memory) {
  resolveLinks(snapshot, placement, memory);
  Scratch<std::byte> staging(placement.stagedSize);
  bool staged = false;  // room for the result alone is not worth a copy
  for (const RangeId id : snapshot.uploads) {
    const Range& range = snapshot.ranges[id];
    if (range.kind != Range::Kind::Converted || range.deviceSize() == 0) continue;
    std::memcpy(&staging[placement.offsets[id]], &snapshot.bytes[range.image], range.deviceSize());
    staged = true;
  }
  for (const Copy& copy : placement.copiesIn) {
    if (copy.offset < staging.size()) {
      std::memcpy(&staging[copy.offset], copy.host, copy.size);
      staged = true;
    } else {
      device().upload(memory + copy.offset, copy.host, copy.size);
    }
  }
  if (staged) device().upload(memory, staging.data(), staging.size());
  return staging;
}

}  // namespace inlay::runtime
