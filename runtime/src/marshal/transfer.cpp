#include "marshal/transfer.hpp"

#include <algorithm>
#include <cstring>

#include "inlay/error.hpp"

namespace inlay::runtime {
namespace {

// Glue reads every object as const; only what the entry point itself may write is marked as written.
std::byte* writable(const std::byte* host) { return const_cast<std::byte*>(host); }

}  // namespace

Transfer::Transfer(Snapshot& snapshot, const Placement& placement)
    : snapshot_(snapshot),
      placement_(placement),
      memory_(placement.size, 1, placement.alignment),
      staging_(placement.stagedSize),
      result_(memory_.address()) {
  for (const Link& link : snapshot.links) {
    const std::optional<std::size_t> offset = placement.offsets[link.range];
    const std::byte* address = offset ? memory_.address() + *offset : snapshot.ranges[link.range].host;
    std::memcpy(&snapshot.bytes[link.image], static_cast<const void*>(&address), sizeof(address));
  }
  for (const std::size_t image : snapshot.parameters) parameters_.push_back(&snapshot.bytes[image]);
  if (snapshot.kernel->resultSize != 0) parameters_.push_back(static_cast<void*>(&result_));

  for (std::size_t i = 0; i < snapshot.ranges.size(); ++i) {
    const Range& range = snapshot.ranges[i];
    if (range.kind != Range::Kind::Converted) continue;
    std::copy_n(snapshot.bytes.data() + range.image, range.deviceSize(),
                staging_.data() + *placement.offsets[i]);
  }
  for (const Copy& copy : placement.copiesIn) {
    if (staged(copy)) {
      std::memcpy(&staging_[copy.offset], copy.host, copy.size);
    } else {
      memory_.upload(copy.offset, copy.host, copy.size);
    }
  }
  memory_.upload(0, staging_.data(), staging_.size());
}

void Transfer::copyBack(std::span<std::byte> result) {
  memory_.download(0, staging_.data(), stagedOutputSize());
  rejectLostWrites();
  downloadLargeRanges();

  std::copy_n(staging_.data(), result.size(), result.data());
  for (const Copy& copy : placement_.copiesOut) {
    if (staged(copy)) std::memcpy(writable(copy.host), &staging_[copy.offset], copy.size);
  }
  for (const Leaf& leaf : snapshot_.leaves) {
    if (written(leaf) && leaf.withinRange) std::memcpy(writable(leaf.host), stagedBytesOf(leaf), leaf.size);
  }
}

bool Transfer::written(const Leaf& leaf) const {
  return leaf.range != Leaf::kParameter && snapshot_.ranges[leaf.range].writtenAs.has_value();
}

const std::byte* Transfer::stagedBytesOf(const Leaf& leaf) const {
  return &staging_[*placement_.offsets[leaf.range] + (leaf.image - snapshot_.ranges[leaf.range].image)];
}

std::size_t Transfer::stagedOutputSize() const {
  std::size_t size = snapshot_.kernel->resultSize;
  for (std::size_t i = 0; i < snapshot_.ranges.size(); ++i) {
    const std::optional<std::size_t> offset = placement_.offsets[i];
    if (snapshot_.ranges[i].writtenAs && offset && *offset < placement_.stagedSize) {
      size = std::max(size, *offset + snapshot_.ranges[i].deviceSize());
    }
  }
  return size;
}

// An object that a written element only refers to may be shared, or constant, so it is never copied back.
void Transfer::rejectLostWrites() const {
  for (const Leaf& leaf : snapshot_.leaves) {
    if (!written(leaf) || leaf.withinRange) continue;
    if (std::memcmp(stagedBytesOf(leaf), &snapshot_.bytes[leaf.image], leaf.size) != 0) {
      throw Error("the kernel wrote '" + snapshot_.paths.spell(leaf.path) +
                  "', which belongs to a bound object and cannot be copied back");
    }
  }
}

// The largest goes straight to the host, as the last step that can fail. The others wait for it.
void Transfer::downloadLargeRanges() const {
  std::vector<Copy> copies;
  std::ranges::copy_if(placement_.copiesOut, std::back_inserter(copies),
                       [&](const Copy& copy) { return !staged(copy); });
  if (copies.empty()) return;
  std::iter_swap(std::ranges::max_element(copies, {}, &Copy::size), copies.end() - 1);
  const Copy largest = copies.back();
  copies.pop_back();

  std::vector<std::vector<std::byte>> waiting;
  for (const Copy& copy : copies)
    memory_.download(copy.offset, waiting.emplace_back(copy.size).data(), copy.size);
  memory_.download(largest.offset, writable(largest.host), largest.size);
  for (std::size_t i = 0; i < copies.size(); ++i) std::ranges::copy(waiting[i], writable(copies[i].host));
}

}  // namespace inlay::runtime
