#include "marshal/transfer.hpp"

#include <algorithm>
#include <cstring>

#include "inlay/error.hpp"
#include "marshal/host_addresses.hpp"
#include "marshal/leaves.hpp"
#include "marshal/paths.hpp"
#include "marshal/upload.hpp"

namespace inlay::runtime {
namespace {

// Glue reads every object as const; only what the entry point itself may write is marked as written.
std::byte* writable(const std::byte* host) { return const_cast<std::byte*>(host); }

template <class Vector>
std::byte* bytesOf(Vector& bytes) {
  return reinterpret_cast<std::byte*>(bytes.data());
}

constexpr auto kCopyBytes = [](std::byte* target, const std::byte* value, std::size_t size) {
  std::memcpy(target, value, size);
};

template <std::size_t grain, class Visitor>
void storeChanges(const Copy& copy, const std::byte* before, const std::byte* after, const Visitor& store) {
  for (std::size_t at = 0; at < copy.size; at += grain) {
    if (std::memcmp(before + at, after + at, grain) != 0) store(writable(copy.host) + at, after + at, grain);
  }
}

template <class Visitor>
void storeChanges(const Copy& copy, const std::byte* before, const std::byte* after, const Visitor& store) {
  switch (copy.grain) {
    case 0: return store(writable(copy.host), after, copy.size);
    case 8: return storeChanges<8>(copy, before, after, store);
    case 4: return storeChanges<4>(copy, before, after, store);
    default: return storeChanges<1>(copy, before, after, store);
  }
}

/// A bit-field goes back whole, without its neighbours. Of a union, only the bits that have changed do.
template <class Visitor>
void mergeBits(const glue::Contents& contents, std::byte* host, const std::byte* before,
               const std::byte* after, const Visitor& store) {
  const auto ownBits = [&](std::size_t at) {
    const std::size_t first = at == 0 ? contents.firstBit : 0;
    const std::size_t end = std::min<std::size_t>(contents.firstBit + contents.bits - 8 * at, 8);
    return contents.bits != 0 ? static_cast<std::byte>((1U << end) - (1U << first)) : before[at] ^ after[at];
  };
  bool hasChanged = false;
  for (std::size_t at = 0; at < contents.size; ++at)
    hasChanged |= ((before[at] ^ after[at]) & ownBits(at)) != std::byte{};
  for (std::size_t at = 0; at < contents.size && hasChanged; ++at) {
    const std::byte merged = (host[at] & ~ownBits(at)) | (after[at] & ownBits(at));
    if (ownBits(at) != std::byte{}) store(host + at, &merged, 1);
  }
}

/// Whole numbers go back.
template <class Visitor>
void mergeChanges(const glue::Contents& contents, std::byte* host, const std::byte* before,
                  const std::byte* after, const Visitor& store) {
  using enum glue::Contents::Kind;
  if (std::memcmp(before, after, contents.size) == 0) return;
  const auto merge = [&](const glue::Contents& part, std::size_t at) {
    mergeChanges(part, host + at, before + at, after + at, store);
  };
  if (contents.kind == Record) {
    for (const glue::Contents::Part& part : contents.parts) merge(*part.contents, part.offset);
  } else if (contents.kind == Array) {
    for (std::size_t at = 0; at < contents.size; at += contents.element->size) merge(*contents.element, at);
  } else if (contents.kind == Opaque) {
    mergeBits(contents, host, before, after, store);
  } else {
    store(host, after, contents.size);
  }
}

/// For a host that may have changed its memory since the upload.
template <class Visitor>
void storeLateChanges(const Copy& copy, const std::byte* before, const std::byte* after,
                      const Visitor& store) {
  if (copy.grain == 0 || copy.contents == nullptr || copy.size % copy.contents->size != 0 ||
      (copy.contents->size == copy.grain && copy.contents->kind < glue::Contents::Kind::Record))
    return storeChanges(copy, before, after, store);
  for (std::size_t at = 0; at < copy.size; at += copy.contents->size)
    mergeChanges(*copy.contents, writable(copy.host) + at, before + at, after + at, store);
}

}  // namespace

Transfer::Transfer(Snapshot& snapshot, const Placement& placement, std::byte* memory)
    : snapshot_(snapshot), placement_(placement), memory_(memory) {
  if (!device().isHost()) staging_.resize(placement.stagedSize);
  std::byte* const staging = device().isHost() ? memory : bytesOf(staging_);
  staging_.resize(std::min(staging_.size(), stage(snapshot, placement, memory, staging)));
  std::size_t size = 0;
  for (const Copy& copy : placement.copiesOut) size += copy.grain != 0 ? copy.size : 0;
  originals_.resize(size);
}

std::span<const std::byte> Transfer::memoryOf(RangeId id) const {
  const Range& range = snapshot_.ranges[id];
  const std::byte* address = placement_.addressOf(snapshot_, id, memory_);
  if (!range.element->isInColumns) return {address, range.count * range.deviceStride()};
  return {address - placement_.offsets[id] % glue::kLanes, glue::kLanes * range.deviceStride()};
}

// What is compared afterwards must be the very bytes that the device got, so those are uploaded from the
// copy.
void Transfer::copyIn(StreamHandle stream) {
  if (!staging_.empty()) device().upload(stream, memory_, staging_.data(), staging_.size());
  const std::byte* staged = device().isHost() ? memory_ : bytesOf(staging_);
  Scratch<Copy> sources;
  std::byte* original = bytesOf(originals_);
  for (const Copy& copy : placement_.copiesOut) {
    if (copy.grain == 0) continue;
    std::memcpy(original, placement_.stages(copy) ? staged + copy.offset : copy.host, copy.size);
    if (!placement_.stages(copy)) sources.push_back({original, copy.offset, copy.size});
    original += copy.size;
  }
  for (const Copy& copy : placement_.copiesIn) {
    const auto kept = std::ranges::lower_bound(sources, copy.offset, {}, &Copy::offset);
    const bool isCovered = kept != sources.end() && kept->offset == copy.offset && kept->size == copy.size;
    if (!placement_.stages(copy) && !isCovered)
      device().upload(stream, memory_ + copy.offset, copy.host, copy.size);
  }
  for (const Copy& copy : sources) device().upload(stream, memory_ + copy.offset, copy.host, copy.size);
}

bool Transfer::readsHostInPlace() const {
  return !std::ranges::all_of(placement_.copiesIn, [&](const Copy& copy) { return placement_.stages(copy); });
}

bool Transfer::writesHost() const {
  return std::ranges::any_of(snapshot_.uploads, [&](RangeId id) { return snapshot_.ranges[id].written; });
}

/// Gives each leaf that the kernel has changed, with its range and its new bytes.
template <class Visitor>
void Transfer::forEachChangedLeaf(const std::byte* results, bool own, const Visitor& visit) const {
  for (RangeId id = 0; id < snapshot_.ranges.size(); ++id) {
    const Range& range = snapshot_.ranges[id];
    const RangeId rootId = snapshot_.rootOf(id);
    const Range& root = snapshot_.ranges[rootId];
    if (range.own != own || !root.written || root.kind != Range::Kind::Converted) continue;
    forEachLeaf(snapshot_, range, [&](const Leaf& leaf) {
      if (leaf.isConstant()) return;
      const std::byte* after = results + placement_.offsetOf(snapshot_, rootId, leaf.image);
      if (std::memcmp(after, &snapshot_.bytes[leaf.image], leaf.size()) != 0) visit(leaf, id, after);
    });
  }
}

// All or none: everything waits in host memory until the last call that can fail. On the default stream a
// download is one call, so there the largest array that is written whole can go straight to its place.
template <class Visitor>
void Transfer::fetchChanges(StreamHandle stream, bool settles, const Visitor& store) {
  const auto fetch = [&](Bytes& room, std::size_t offset, std::size_t size) {
    if (device().isHost() || size == 0) return memory_ + offset;
    room.resize(size);
    device().download(stream, room.data(), memory_ + offset, size);
    return bytesOf(room);
  };
  Bytes staged = std::move(staging_);
  const std::byte* results = fetch(staged, 0, stagedOutputSize());
  // An object that a written element only refers to may be shared, or constant, so it is never copied back.
  forEachChangedLeaf(results, false, [&](const Leaf& leaf, RangeId id, const std::byte*) {
    throw Error("the kernel wrote '" + spell(snapshot_, {id, leaf.offset}) +
                "', which belongs to a bound object and cannot be copied back");
  });
  const Copy* direct = nullptr;
  for (const Copy& copy : placement_.copiesOut) {
    const bool canGoStraight = stream == nullptr && copy.grain == 0 && !placement_.stages(copy);
    if (canGoStraight && (direct == nullptr || copy.size > direct->size)) direct = &copy;
  }
  Scratch<Bytes> rooms;
  Scratch<const std::byte*> arrays;
  for (const Copy& copy : placement_.copiesOut) {
    arrays.push_back(placement_.stages(copy) ? results + copy.offset
                     : &copy == direct       ? nullptr
                                             : fetch(rooms.emplace_back(), copy.offset, copy.size));
  }
  std::optional<HostAddresses> hosts;
  if (snapshot_.relinks) hosts.emplace(snapshot_, placement_, memory_);
  if (direct != nullptr)
    device().download(stream, writable(direct->host), memory_ + direct->offset, direct->size);

  const auto storeAll = settles ? storeLateChanges<Visitor> : storeChanges<Visitor>;
  std::byte* original = bytesOf(originals_);
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const Copy& copy = placement_.copiesOut[i];
    if (arrays[i] == nullptr) continue;
    storeAll(copy, original, arrays[i], store);
    if (copy.grain == 0) continue;
    if (settles) std::memcpy(original, arrays[i], copy.size);
    original += copy.size;
  }
  forEachChangedLeaf(results, true, [&](const Leaf& leaf, RangeId, const std::byte* after) {
    std::byte* before = &snapshot_.bytes[leaf.image];
    if (leaf.isPointer() && hosts) {
      std::uint64_t value = 0;
      std::memcpy(&value, after, sizeof(value));
      value = hosts->of(*leaf.layout, value);
      store(writable(leaf.host), reinterpret_cast<const std::byte*>(&value), sizeof(value));
    } else {
      const glue::Contents* contents = leaf.layout->contents;
      storeAll({leaf.host, 0, leaf.size(), grainOf(contents), contents}, before, after, store);
    }
    if (!settles) return;
    const bool sharesBytes = leaf.layout->contents != nullptr && leaf.layout->contents->bits != 0;
    sharesBytes ? mergeBits(*leaf.layout->contents, before, before, after, kCopyBytes)
                : kCopyBytes(before, after, leaf.size());
  });
}

void Transfer::copyBack(StreamHandle stream) {
  if (!snapshot_.writes) return;
  fetchChanges(stream, false, kCopyBytes);
}

void Transfer::forEachChange(const Store& store, bool settles) { fetchChanges(nullptr, settles, store); }

std::size_t Transfer::stagedOutputSize() const {
  std::size_t size = 0;
  for (const RangeId id : snapshot_.uploads) {
    if (!snapshot_.ranges[id].written || placement_.offsets[id] >= placement_.stagedSize) continue;
    const std::span<const std::byte> bytes = memoryOf(id);
    size = std::max<std::size_t>(size, bytes.data() + bytes.size() - memory_);
  }
  return size;
}

}  // namespace inlay::runtime
