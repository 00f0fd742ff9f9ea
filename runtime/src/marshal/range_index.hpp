// Finding the range that a walk has already met.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// A hash table with chains, in two flat arrays.
class RangeIndex {
 public:
  explicit RangeIndex(const Scratch<Range>& ranges) : ranges_(ranges) {}

  std::optional<RangeId> find(const Range& wanted) const {
    if (heads_.empty()) return std::nullopt;
    for (std::uint32_t at = heads_[bucketOf(wanted)]; at != 0; at = entries_[at - 1].next) {
      const Entry& entry = entries_[at - 1];
      if (entry.address != static_cast<std::uint32_t>(wanted.begin())) continue;
      const Range& known = ranges_[entry.range];
      if (known.host == wanted.host && known.count == wanted.count && known.element == wanted.element &&
          known.kind == wanted.kind && known.gathered == wanted.gathered) {
        return entry.range;
      }
    }
    return std::nullopt;
  }

  void add(RangeId id) {
    if (entries_.size() == heads_.size()) reserve(std::max<std::size_t>(3 * entries_.size(), 1));
    entries_.push_back({id, static_cast<std::uint32_t>(ranges_[id].begin()), 0});
    chain(entries_.size() - 1);
  }

  void reserve(std::size_t more) {
    if (entries_.size() + more <= heads_.size()) return;
    heads_.assign(std::max<std::size_t>(16, std::bit_ceil(entries_.size() + more)), 0);
    entries_.reserve(heads_.size());
    for (std::size_t i = 0; i < entries_.size(); ++i) chain(i);
  }

  /// Fetches what `find` will read for a single object.
  void prefetch(const void* object) const {
    const std::uint32_t head = heads_[bucketOf(reinterpret_cast<std::uintptr_t>(object), 1)];
    if (head != 0) __builtin_prefetch(&entries_[head - 1]);
  }

 private:
  struct Entry {
    RangeId range;
    std::uint32_t address;  // its lower half, which settles most comparisons
    std::uint32_t next;     // like a head: a position in `entries_` counted from 1, or 0
  };

  // Pages are scattered, but neighbours within one get neighbouring buckets, which spares the cache.
  std::size_t bucketOf(const Range& range) const { return bucketOf(range.begin(), range.count); }
  std::size_t bucketOf(std::uintptr_t address, std::size_t count) const {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    const std::uint64_t page = (address >> 12) + (count << 36) + count;
    return ((page * kGoldenRatio >> 32) + (address % 4096 >> 3)) & (heads_.size() - 1);
  }

  void chain(std::size_t position) {
    std::uint32_t& head = heads_[bucketOf(ranges_[entries_[position].range])];
    entries_[position].next = head;
    head = static_cast<std::uint32_t>(position + 1);
  }

  const Scratch<Range>& ranges_;
  Scratch<std::uint32_t> heads_;
  Scratch<Entry> entries_;
};

}  // namespace inlay::runtime
