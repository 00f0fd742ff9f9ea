#include "specialise/originals.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "device.hpp"
#include "marshal/leaves.hpp"
#include "marshal/resident_upload.hpp"

namespace inlay::runtime {
namespace {

void fetch(std::byte* to, std::uintptr_t from, std::size_t size, bool isOnDevice) {
  const auto* const source = reinterpret_cast<const std::byte*>(from);  // NOLINT(performance-no-int-to-ptr)
  if (isOnDevice) return device().download(nullptr, to, source, size);
  std::memcpy(to, source, size);
}

}  // namespace

Originals::Originals(const Snapshot& leading) {
  for (const Range& range : leading.ranges) {
    if (range.kind == Range::Kind::Parameter && !leading.kernel->arguments[range.parentOffset].byReference)
      continue;
    forEachStretch(leading, range, [&](std::uintptr_t begin, std::uintptr_t end) {
      if (begin == end) return;
      const std::size_t offset = contents_.size();
      stretches_.push_back({begin, end, offset});
      contents_.resize(offset + (end - begin));
      fetch(&contents_[offset], begin, end - begin, range.kind == Range::Kind::Buffer);
    });
  }
  std::ranges::sort(stretches_, {}, &Stretch::begin);
  std::uintptr_t reach = 0;
  for (Stretch& stretch : stretches_) stretch.reach = reach = std::max(reach, stretch.end);
}

bool Originals::isUnchanged(const Stretch& stretch, std::uintptr_t begin, std::uintptr_t end,
                            bool isOnDevice) const {
  begin = std::max(begin, stretch.begin);
  end = std::min(end, stretch.end);
  if (begin >= end) return false;
  std::array<std::byte, 4096> now;
  for (std::uintptr_t at = begin; at < end; at += now.size()) {
    const std::size_t size = std::min(now.size(), end - at);
    fetch(now.data(), at, size, isOnDevice);
    if (std::memcmp(now.data(), &contents_[stretch.offset + (at - stretch.begin)], size) != 0) return false;
  }
  const std::span seen = std::span(contents_).subspan(stretch.offset + (begin - stretch.begin), end - begin);
  return std::ranges::any_of(seen, [](std::byte byte) { return byte != std::byte{0}; });
}

std::optional<RangeId> Originals::findWritten(const Snapshot& later) const {
  for (RangeId id = 0; id < later.ranges.size(); ++id) {
    const Range& range = later.ranges[id];
    if (!later.comesBack(id)) continue;
    bool isFound = false;
    forEachStretch(later, range, [&](std::uintptr_t begin, std::uintptr_t end) {
      auto stretch = std::ranges::upper_bound(stretches_, begin, {}, &Stretch::reach);
      for (; !isFound && stretch != stretches_.end() && stretch->begin < end; ++stretch)
        isFound = isUnchanged(*stretch, begin, end, range.kind == Range::Kind::Buffer);
    });
    if (isFound) return id;
  }
  return std::nullopt;
}

std::optional<std::size_t> Originals::findWrittenResident(const Snapshot& later) const {
  for (std::size_t i = 0; i < later.residents.size(); ++i) {
    const ResidentPart* part = later.residents[i].get();
    // With both of its ends in the Resident's objects, it can still be read.
    const auto isWritten = [&](const Stretch& stretch) {
      const Footprint& footprint = *part->upload->footprint;
      return footprint.writes(stretch.begin, stretch.begin + 1) &&
             footprint.writes(stretch.end - 1, stretch.end) &&
             isUnchanged(stretch, stretch.begin, stretch.end, false);
    };
    if (part != nullptr && part->writes && std::ranges::any_of(stretches_, isWritten)) return i;
  }
  return std::nullopt;
}

}  // namespace inlay::runtime
