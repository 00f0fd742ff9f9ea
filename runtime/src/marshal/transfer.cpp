#include "marshal/transfer.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <optional>

#include "device.hpp"
#include "inlay/error.hpp"
#include "marshal/leaves.hpp"
#include "marshal/paths.hpp"
#include "marshal/upload.hpp"

namespace inlay::runtime {
namespace {

// Glue reads every object as const; only what the entry point itself may write is marked as written.
std::byte* writable(const std::byte* host) { return const_cast<std::byte*>(host); }

/// A vector of these is not filled when it is made.
struct UnsetByte {
  UnsetByte() {}  // NOLINT(modernize-use-equals-default): that would zero it
  std::byte value;
};

}  // namespace

Transfer::Transfer(Snapshot& snapshot, const Placement& placement)
    : snapshot_(snapshot),
      placement_(placement),
      memory_(Space::Device, placement.size, placement.alignment),
      staging_(stage(snapshot, placement, memory_.address())) {}

void Transfer::copyIn(StreamHandle stream) const { upload(stream, placement_, staging_, memory_.address()); }

bool Transfer::readsHostInPlace() const {
  return !std::ranges::all_of(placement_.copiesIn, [&](const Copy& copy) { return placement_.stages(copy); });
}

bool Transfer::writesHost() const {
  return std::ranges::any_of(snapshot_.uploads, [&](RangeId id) { return snapshot_.ranges[id].written; });
}

/// Gives each leaf of a written upload, with its place and its staged bytes.
template <class Visitor>
void Transfer::forEachWrittenLeaf(bool own, const Visitor& visit) const {
  for (RangeId id = 0; id < snapshot_.ranges.size(); ++id) {
    const Range& range = snapshot_.ranges[id];
    const RangeId rootId = snapshot_.rootOf(id);
    const Range& root = snapshot_.ranges[rootId];
    if (range.own != own || !root.written || root.kind != Range::Kind::Converted) continue;
    forEachLeaf(range, [&](const Leaf& leaf) {
      if (leaf.isConstant()) return;
      visit(leaf, Place{id, static_cast<std::size_t>(leaf.host - range.host)},
            &staging_[placement_.offsets[rootId] + (leaf.image - root.image)]);
    });
  }
}

void Transfer::copyBack(StreamHandle stream) {
  if (!snapshot_.writes) return;
  staging_.resize(stagedOutputSize());
  if (!staging_.empty()) device().download(stream, staging_.data(), memory_.address(), staging_.size());
  rejectLostWrites();
  downloadArrays(stream);
  for (const Copy& copy : placement_.copiesOut) {
    if (placement_.stages(copy)) std::memcpy(writable(copy.host), &staging_[copy.offset], copy.size);
  }
  forEachWrittenLeaf(true, [](const Leaf& leaf, Place, const std::byte* staged) {
    std::memcpy(writable(leaf.host), staged, leaf.size());
  });
}

// All or none: the large arrays wait in host memory until the last call that can fail. On the default stream
// a download is one call, so there the largest can go straight to its place.
void Transfer::downloadArrays(StreamHandle stream) const {
  Scratch<Copy> held;
  std::ranges::remove_copy_if(placement_.copiesOut, std::back_inserter(held),
                              [&](const Copy& copy) { return placement_.stages(copy); });
  if (held.empty()) return;
  std::optional<Copy> direct;
  if (stream == nullptr) {
    const auto largest = std::ranges::max_element(held, {}, &Copy::size);
    direct = *largest;
    held.erase(largest);
  }

  Scratch<Scratch<UnsetByte>> rooms;
  rooms.reserve(held.size());
  for (const Copy& copy : held)
    device().download(stream, rooms.emplace_back(copy.size).data(), memory_.address() + copy.offset,
                      copy.size);
  if (direct)
    device().download(stream, writable(direct->host), memory_.address() + direct->offset, direct->size);
  for (std::size_t i = 0; i < held.size(); ++i)
    std::memcpy(writable(held[i].host), rooms[i].data(), held[i].size);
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
  forEachWrittenLeaf(false, [&](const Leaf& leaf, Place place, const std::byte* staged) {
    if (std::memcmp(staged, &snapshot_.bytes[leaf.image], leaf.size()) == 0) return;
    throw Error("the kernel wrote '" + spell(snapshot_, place) +
                "', which belongs to a bound object and cannot be copied back");
  });
}

}  // namespace inlay::runtime
