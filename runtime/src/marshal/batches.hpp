// The objects of long lists. A range for each would take more room and time than the objects do, so those of
// one class share a range, a batch, in which they have consecutive items.
#pragma once

#include <mutex>
#include <optional>

#include "inlay/glue.hpp"
#include "marshal/coverage.hpp"
#include "scratch.hpp"

namespace inlay::runtime {

using RangeId = std::uint32_t;  // an index into Snapshot::ranges

class Batches {
 public:
  static constexpr std::size_t kSize = glue::kLanes;  // so that a batch fills a tile
  static constexpr std::size_t kShortestList = 4 * kSize;

  /// Whether its objects need no ranges within them.
  static bool canHold(const glue::Layout& layout);

  void reserve(std::size_t more);
  /// Makes room for a batch, and returns its first item.
  std::size_t open(RangeId range);
  void set(std::size_t item, const std::byte* host, std::size_t position);
  std::optional<std::size_t> find(std::uintptr_t host);

  std::size_t size() const { return hosts_.size(); }
  /// Null if the item is not in use.
  const std::byte* hostOf(std::size_t item) const { return hosts_[item]; }
  /// In the list that led to it.
  std::size_t positionOf(std::size_t item) const { return positions_[item]; }
  RangeId rangeOf(std::size_t item) const { return ranges_[item / kSize]; }
  bool hasSameObjects(const Batches& other) const { return hosts_ == other.hosts_; }

  Coverage coverage;  // of all objects
  std::mutex mutex;   // for `find`, once launches share this

 private:
  std::uint32_t& slotFor(std::uintptr_t host);

  Scratch<const std::byte*> hosts_;
  Scratch<std::uint32_t> positions_;
  Scratch<RangeId> ranges_;
  Scratch<std::uint32_t> index_;  // a hash table of items, from 1; empty until something is looked up
};

}  // namespace inlay::runtime
