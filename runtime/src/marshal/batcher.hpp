// The part of a walk that puts the objects of long lists into batches.
#pragma once

#include <set>

#include "marshal/range_index.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::runtime {

class Batcher {
 public:
  /// `index` has the snapshot's other ranges.
  Batcher(Snapshot& snapshot, const RangeIndex& index) : out_(snapshot), index_(index) {}

  /// Until `endList`, the objects that are new go into batches, which are added to the snapshot's ranges.
  void beginList(const glue::Layout& pointer, std::size_t count);
  void endList() { open_.clear(); }

  /// Nothing if the range is to be one of its own. `kind` tells apart the classes that the list may lead to.
  std::optional<Link> reach(const Range& range, const glue::LoopUse* use, std::size_t kind);

  /// A short cut for most objects of a list: one that fits into the batch that an earlier `reach` has opened.
  std::optional<Link> addToOpen(std::size_t kind, const void* object, std::size_t position) {
    Open& open = open_[kind];
    const auto begin = reinterpret_cast<std::uintptr_t>(object);
    if (open.count == Batches::kSize || !isOnlyWay_ || begin % Coverage::kGranule != 0 ||
        out_.batches->coverage.add(begin, begin + open.hostSize))
      return std::nullopt;
    return add(open, object, position);
  }

  /// An object overlaps something else, which the checks can only tell with a range for each.
  bool hasFailed() const { return hasFailed_; }
  /// Once the walk has ended: the same for the ranges that were met before the objects.
  bool overlapsRanges() const;

 private:
  struct Open {
    RangeId range = 0;
    std::size_t firstItem = 0;
    std::uint32_t count = Batches::kSize;
    std::size_t hostSize = 0;
    std::optional<bool> isPossible = {};
  };

  Link add(Open& open, const void* object, std::size_t position) {
    out_.batches->set(open.firstItem + open.count, static_cast<const std::byte*>(object), position);
    out_.ranges[open.range].count = open.count + 1;
    return {open.range, open.count++, 0};
  }
  void openBatch(Open& open, Range object, const glue::LoopUse* use);
  std::optional<Link> reachKnown(const Range& range, const glue::LoopUse* use);
  void noteUse(RangeId batch, const Range& object, const glue::LoopUse* use);
  bool touches(const Range& range) const;

  Snapshot& out_;
  const RangeIndex& index_;
  Scratch<Open> open_;
  std::set<std::pair<RangeId, const glue::LoopUse*>> uses_;
  bool isOnlyWay_ = false;  // no object of the list's classes has a range of its own
  bool hasFailed_ = false;
};

}  // namespace inlay::runtime
