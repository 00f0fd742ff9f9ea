// Finding the range that a walk has already met.
#pragma once

#include <algorithm>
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
      const RangeId id = entries_[at - 1].range;
      const Range& known = ranges_[id];
      if (known.host == wanted.host && known.count == wanted.count && known.element == wanted.element &&
          known.kind == wanted.kind) {
        return id;
      }
    }
    return std::nullopt;
  }

  void add(RangeId id) {
    if (entries_.size() == heads_.size()) grow();
    entries_.push_back({id, 0});
    chain(entries_.size() - 1);
  }

 private:
  struct Entry {
    RangeId range;
    std::uint32_t next;  // like a head: a position in `entries_` counted from 1, or 0
  };

  // Pages are scattered, but neighbours within one get neighbouring buckets, which spares the cache.
  std::size_t bucketOf(const Range& range) const {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    const std::uint64_t page = (range.begin() >> 12) + (range.count << 36) + range.count;
    return ((page * kGoldenRatio >> 32) + (range.begin() % 4096 >> 3)) & (heads_.size() - 1);
  }

  void chain(std::size_t position) {
    std::uint32_t& head = heads_[bucketOf(ranges_[entries_[position].range])];
    entries_[position].next = head;
    head = static_cast<std::uint32_t>(position + 1);
  }

  void grow() {
    heads_.assign(std::max<std::size_t>(16, 4 * heads_.size()), 0);
    entries_.reserve(heads_.size());
    for (std::size_t i = 0; i < entries_.size(); ++i) chain(i);
  }

  const Scratch<Range>& ranges_;
  Scratch<std::uint32_t> heads_;
  Scratch<Entry> entries_;
};

}  // namespace inlay::runtime
