#include "marshal/transfer.hpp"

#include <algorithm>
#include <cstring>

#include "device.hpp"
#include "inlay/error.hpp"
#include "marshal/leaves.hpp"
#include "marshal/paths.hpp"
#include "marshal/upload.hpp"

namespace inlay::runtime {
namespace {

// Glue reads every object as const; only what the entry point itself may write is marked as written.
std::byte* writable(const std::byte* host) { return const_cast<std::byte*>(host); }

template <class Word>
void copyChanges(std::byte* host, const std::byte* before, const std::byte* after, std::size_t size) {
  for (std::size_t at = 0; at < size; at += sizeof(Word)) {
    if (std::memcmp(before + at, after + at, sizeof(Word)) != 0)
      std::memcpy(host + at, after + at, sizeof(Word));
  }
}

void copyOut(const Copy& copy, const std::byte* before, const std::byte* after) {
  std::byte* host = writable(copy.host);
  switch (copy.grain) {
    case 0: std::memcpy(host, after, copy.size); return;
    case 8: return copyChanges<std::uint64_t>(host, before, after, copy.size);
    case 4: return copyChanges<std::uint32_t>(host, before, after, copy.size);
    default: return copyChanges<std::uint8_t>(host, before, after, copy.size);
  }
}

}  // namespace

Transfer::Transfer(Snapshot& snapshot, const Placement& placement)
    : snapshot_(snapshot),
      placement_(placement),
      memory_(Space::Device, placement.size, placement.alignment),
      staging_(stage(snapshot, placement, memory_.address())) {}

std::uintptr_t Transfer::addressOf(RangeId id) const {
  return reinterpret_cast<std::uintptr_t>(placement_.addressOf(snapshot_, id, memory_.address()));
}

// What is compared afterwards must be the very bytes that the device got, so those are uploaded from the
// copy.
void Transfer::copyIn(StreamHandle stream) {
  if (!staging_.empty()) device().upload(stream, memory_.address(), staging_.data(), staging_.size());
  Scratch<Copy> sources;
  for (const Copy& copy : placement_.copiesOut) {
    const bool isKept = copy.grain != 0 && !placement_.stages(copy);
    Scratch<UnsetByte>& original = originals_.emplace_back(isKept ? copy.size : 0);
    if (!isKept) continue;
    std::memcpy(&original[0].value, copy.host, copy.size);
    sources.push_back({&original[0].value, copy.offset, copy.size});
  }
  for (const Copy& copy : placement_.copiesIn) {
    const auto kept = std::ranges::lower_bound(sources, copy.offset, {}, &Copy::offset);
    const bool isCovered = kept != sources.end() && kept->offset == copy.offset && kept->size == copy.size;
    if (!placement_.stages(copy) && !isCovered)
      device().upload(stream, memory_.address() + copy.offset, copy.host, copy.size);
  }
  for (const Copy& copy : sources)
    device().upload(stream, memory_.address() + copy.offset, copy.host, copy.size);
}

const std::byte* Transfer::originalOf(const Copy& copy) const {
  if (copy.grain == 0) return nullptr;
  return placement_.stages(copy) ? &staging_[copy.offset]
                                 : &originals_[&copy - placement_.copiesOut.data()][0].value;
}

bool Transfer::readsHostInPlace() const {
  return !std::ranges::all_of(placement_.copiesIn, [&](const Copy& copy) { return placement_.stages(copy); });
}

bool Transfer::writesHost() const {
  return std::ranges::any_of(snapshot_.uploads, [&](RangeId id) { return snapshot_.ranges[id].written; });
}

/// Gives each leaf that the kernel has changed, with its place and its offset on the device.
template <class Visitor>
void Transfer::forEachChangedLeaf(bool own, const Visitor& visit) const {
  for (RangeId id = 0; id < snapshot_.ranges.size(); ++id) {
    const Range& range = snapshot_.ranges[id];
    const RangeId rootId = snapshot_.rootOf(id);
    const Range& root = snapshot_.ranges[rootId];
    if (range.own != own || !root.written || root.kind != Range::Kind::Converted) continue;
    forEachLeaf(range, [&](const Leaf& leaf) {
      if (leaf.isConstant()) return;
      const std::size_t offset = placement_.offsets[rootId] + (leaf.image - root.image);
      if (std::memcmp(&results_[offset], &staging_[offset], leaf.size()) != 0)
        visit(leaf, Place{id, static_cast<std::size_t>(leaf.host - range.host)}, offset);
    });
  }
}

void Transfer::copyBack(StreamHandle stream) {
  if (!snapshot_.writes) return;
  results_.resize(stagedOutputSize());
  if (!results_.empty()) device().download(stream, results_.data(), memory_.address(), results_.size());
  rejectLostWrites();
  downloadArrays(stream);
  for (const Copy& copy : placement_.copiesOut) {
    if (placement_.stages(copy)) copyOut(copy, originalOf(copy), &results_[copy.offset]);
  }
  forEachChangedLeaf(true, [&](const Leaf& leaf, Place, std::size_t offset) {
    copyOut({leaf.host, offset, leaf.size(), grainOf(leaf.layout->contents)}, &staging_[offset],
            &results_[offset]);
  });
}

// All or none: the large arrays wait in host memory until the last call that can fail. On the default stream
// a download is one call, so there the largest that is written whole can go straight to its place.
void Transfer::downloadArrays(StreamHandle stream) const {
  const Copy* direct = nullptr;
  for (const Copy& copy : placement_.copiesOut) {
    const bool canGoStraight = stream == nullptr && copy.grain == 0 && !placement_.stages(copy);
    if (canGoStraight && (direct == nullptr || copy.size > direct->size)) direct = &copy;
  }
  Scratch<std::pair<const Copy*, Scratch<UnsetByte>>> held;
  for (const Copy& copy : placement_.copiesOut) {
    if (placement_.stages(copy) || &copy == direct) continue;
    device().download(stream, held.emplace_back(&copy, copy.size).second.data(),
                      memory_.address() + copy.offset, copy.size);
  }
  if (direct != nullptr)
    device().download(stream, writable(direct->host), memory_.address() + direct->offset, direct->size);
  for (const auto& [copy, room] : held) copyOut(*copy, originalOf(*copy), &room[0].value);
}

std::size_t Transfer::stagedOutputSize() const {
  std::size_t size = 0;
  for (const RangeId id : snapshot_.uploads) {
    const Range& range = snapshot_.ranges[id];
    if (range.written && placement_.offsets[id] < placement_.stagedSize)
      size = std::max(size, placement_.offsets[id] + range.deviceSize());
  }
  return size;
}

// An object that a written element only refers to may be shared, or constant, so it is never copied back.
void Transfer::rejectLostWrites() const {
  forEachChangedLeaf(false, [&](const Leaf&, Place place, std::size_t) {
    throw Error("the kernel wrote '" + spell(snapshot_, place) +
                "', which belongs to a bound object and cannot be copied back");
  });
}

}  // namespace inlay::runtime
