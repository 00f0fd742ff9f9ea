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

}  // namespace

Transfer::Transfer(Snapshot& snapshot, const Placement& placement)
    : snapshot_(snapshot),
      placement_(placement),
      memory_(placement.size, placement.alignment),
      staging_(upload(snapshot, placement, memory_.address())),
      result_(memory_.address()) {
  parameters_.reserve(snapshot.parameters.size() + 1);
  for (const std::size_t image : snapshot.parameters) parameters_.push_back(&snapshot.bytes[image]);
  if (snapshot.kernel->resultSize != 0) parameters_.push_back(static_cast<void*>(&result_));
}

/// Gives each leaf of a written upload, with its place and its staged bytes.
template <class Visitor>
void Transfer::forEachWrittenLeaf(bool own, const Visitor& visit) const {
  if (!snapshot_.writes) return;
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

void Transfer::copyBack(std::span<std::byte> result) {
  download(0, staging_.data(), stagedOutputSize());
  rejectLostWrites();
  downloadLargeRanges();

  std::copy_n(staging_.data(), result.size(), result.data());
  for (const Copy& copy : placement_.copiesOut) {
    if (staged(copy)) std::memcpy(writable(copy.host), &staging_[copy.offset], copy.size);
  }
  forEachWrittenLeaf(true, [](const Leaf& leaf, Place, const std::byte* staged) {
    std::memcpy(writable(leaf.host), staged, leaf.size());
  });
}

std::size_t Transfer::stagedOutputSize() const {
  std::size_t size = snapshot_.kernel->resultSize;
  if (!snapshot_.writes) return size;
  for (const RangeId id : snapshot_.uploads) {
    const Range& range = snapshot_.ranges[id];
    if (range.written && placement_.offsets[id] < placement_.stagedSize)
      size = std::max(size, placement_.offsets[id] + range.deviceSize());
  }
  return size;
}

void Transfer::download(std::size_t offset, std::byte* host, std::size_t size) const {
  if (size != 0) device().download(host, memory_.address() + offset, size);
}

// An object that a written element only refers to may be shared, or constant, so it is never copied back.
void Transfer::rejectLostWrites() const {
  forEachWrittenLeaf(false, [&](const Leaf& leaf, Place place, const std::byte* staged) {
    if (std::memcmp(staged, &snapshot_.bytes[leaf.image], leaf.size()) == 0) return;
    throw Error("the kernel wrote '" + spell(snapshot_, place) +
                "', which belongs to a bound object and cannot be copied back");
  });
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
  for (const Copy& copy : copies) download(copy.offset, waiting.emplace_back(copy.size).data(), copy.size);
  download(largest.offset, writable(largest.host), largest.size);
  for (std::size_t i = 0; i < copies.size(); ++i) std::ranges::copy(waiting[i], writable(copies[i].host));
}

}  // namespace inlay::runtime
