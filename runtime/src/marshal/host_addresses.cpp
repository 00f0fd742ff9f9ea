#include "marshal/host_addresses.hpp"

namespace inlay::runtime {

HostAddresses::HostAddresses(const Snapshot& snapshot, const Placement& placement, const std::byte* memory)
    : snapshot_(snapshot), placement_(placement), memory_(reinterpret_cast<std::uintptr_t>(memory)) {
  for (const RangeId id : snapshot.uploads) {
    if (placement.offsets[id] != Placement::kInPlace) starts_.push_back({placement.offsets[id], id});
  }
  std::ranges::sort(starts_, {}, &Start::offset);
  const auto endOf = [&](const Start& start) {
    const Range& range = snapshot.ranges[start.furthest];
    return placement.offsets[start.furthest] + range.count * range.addressStep();
  };
  for (std::size_t i = 1; i < starts_.size(); ++i) {
    if (endOf(starts_[i - 1]) > endOf(starts_[i])) starts_[i].furthest = starts_[i - 1].furthest;
  }
}

std::uintptr_t HostAddresses::of(const glue::Layout& layout, std::uint64_t value) const {
  if (value == 0) return 0;
  std::size_t pointsAt = layout.pointsAt;
  if (layout.form == glue::Form::Set) {
    pointsAt = std::ranges::find(layout.cases, value >> glue::kTagShift, &glue::Case::tag)->pointsAt;
    value &= (std::uint64_t{1} << glue::kTagShift) - 1;
  }
  const std::size_t offset = value - memory_;
  if (offset >= placement_.size)
    return value + pointsAt;  // a Buffer, or an array that has stayed on the host
  const RangeId id = std::prev(std::ranges::upper_bound(starts_, offset, {}, &Start::offset))->furthest;
  const Range& range = snapshot_.ranges[id];
  const std::size_t within = offset - placement_.offsets[id];
  const std::byte* element = snapshot_.hostOf(range, within / range.addressStep());
  return reinterpret_cast<std::uintptr_t>(element) + within % range.addressStep() + pointsAt;
}

}  // namespace inlay::runtime
