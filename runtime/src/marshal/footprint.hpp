// The host memory that an upload was made from.
#pragma once

#include <functional>
#include <vector>

#include "marshal/placement.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::runtime {

class Footprint {
 public:
  Footprint() = default;
  /// `memory` is the allocation that holds all of the snapshot's ranges.
  Footprint(const Snapshot& snapshot, const Placement& placement, const std::byte* memory);

  /// Where the upload has all of a plain or converted range in the same form, or null.
  const std::byte* addressOf(const Range& range) const;
  using LayoutTest = std::function<bool(const glue::Layout*)>;
  /// Where a converted mark leads among the objects whose layouts pass the test. Null unless that is one
  /// place.
  const std::byte* addressOfMark(const Range& mark, const LayoutTest& fits) const;

  /// Whether the upload depends on any of these bytes.
  bool overlaps(std::uintptr_t begin, std::uintptr_t end) const;
  bool overlaps(const Footprint& other) const;
  /// Whether kernels may write an object or an array that has some of them.
  bool writes(std::uintptr_t begin, std::uintptr_t end) const;
  bool writes(const Footprint& other) const;

  /// Whether they have elements or marked places in common, which one launch would have uploaded once.
  bool shares(const Range& range) const;
  bool shares(const Footprint& other) const;
  /// Whether a converted object or mark whose layout passes the test lies where the range does.
  bool meets(const Range& range, const LayoutTest& fits = anyLayout) const;
  /// Whether any two of theirs do.
  bool meets(const Footprint& other) const;
  /// Whether an address in the range or at its end may equal one that the upload has without any memory: the
  /// end of an array, an empty one, or a container that is gathered.
  bool borders(const Range& range) const;
  bool borders(const Footprint& other) const;
  /// Whether the range is a single object, of which the upload has only the place.
  bool marks(const Range& range) const;

 private:
  struct Area {
    std::uintptr_t begin;
    std::uintptr_t end;
    const glue::Layout* element;  // null if plain
    const std::byte* address;     // null if the bytes have no device address of their own
    bool isWritten = false;
    bool isArray = false;
    bool isMark = false;       // as for a Range; it is one byte long, so that searches find it
    std::uintptr_t reach = 0;  // the furthest end of this and all earlier areas

    bool coincidesWith(const Area& other) const;
    bool contains(const Area& other) const;
    bool marksEndOf(const Area& other) const {
      return isMark && other.isArray && !other.isMark && begin == other.end;
    }
  };

  struct Batch {
    const glue::Layout* element;
    const std::byte* address;
    std::size_t step;
    bool isWritten;
  };

  static Area areaOf(const Range& range);
  static bool anyLayout(const glue::Layout* /*layout*/) { return true; }
  static Area areaOrMarkOf(const Range& range);
  template <class Predicate>
  const Area* find(const Area& wanted, const Predicate& accepts) const;
  /// Also searches the batches.
  template <class Predicate>
  bool anyOverlap(const Area& wanted, const Predicate& accepts) const;
  /// Also accepts an array whose end is marked, and a mark at the end of `wanted`.
  template <class Predicate>
  bool anyContact(const Area& wanted, const Predicate& accepts) const;
  bool shares(const Area& wanted) const;
  bool meets(const Area& wanted, const LayoutTest& fits) const;
  bool touchesBatches(std::uintptr_t begin, std::uintptr_t end) const;
  /// The object in a batch that starts there, if there is one.
  std::optional<Area> objectAt(std::uintptr_t begin) const;
  Area objectOf(std::size_t item) const;
  template <class Test>
  bool anyArea(const Test& test) const;

  std::vector<Area> areas_;              // sorted by `begin`
  std::vector<std::uintptr_t> borders_;  // sorted
  std::shared_ptr<Batches> batches_;
  std::vector<Batch> batchesByNumber_;
};

}  // namespace inlay::runtime
