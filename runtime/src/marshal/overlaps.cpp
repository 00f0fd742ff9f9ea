#include "marshal/overlaps.hpp"

#include <algorithm>

#include "inlay/error.hpp"
#include "marshal/compared.hpp"
#include "marshal/leaves.hpp"
#include "marshal/paths.hpp"

namespace inlay::runtime {
namespace {

/// Host bytes of a range.
struct Stretch {
  std::uintptr_t begin;
  std::uintptr_t end;
  RangeId range;
};

/// Overlapping pieces are the same bytes on the device if their homes are equal.
struct Home {
  enum class Space : unsigned char { Plain, Converted, Parameters } space;
  std::uintptr_t shift = 0;  // Converted: from host address to offset
  bool operator==(const Home&) const = default;
};

/// Host bytes that reach the device in one piece.
struct Piece : Stretch {
  Home home;
  bool written;
  std::size_t image = Range::kNoImage;  // if it is in a parameter, and may be another value there
};

/// Cuts the stretches down until they are sorted and disjoint, covering the same bytes.
template <class T, class Overlap>
void makeDisjoint(Scratch<T>& stretches, const Overlap& overlap) {
  if (!std::ranges::is_sorted(stretches, {}, &T::begin)) std::ranges::sort(stretches, {}, &T::begin);
  const T* furthest = nullptr;
  for (T& stretch : stretches) {
    if (furthest != nullptr && stretch.begin < furthest->end) {
      overlap(*furthest, stretch);
      stretch.begin = furthest->end;
    }
    if (stretch.begin < stretch.end) furthest = &stretch;
  }
  std::erase_if(stretches, [](const T& stretch) { return stretch.begin >= stretch.end; });
}

template <class T, class Visitor>
void forEachOverlap(const Scratch<T>& disjoint, const Stretch& stretch, const Visitor& visit) {
  auto next = std::ranges::upper_bound(disjoint, stretch.begin, {}, &T::end);
  for (; next != disjoint.end() && next->begin < stretch.end; ++next) visit(*next);
}

/// Whole ranges are compared first, so that only the few that overlap are looked at member by member.
Scratch<RangeId> findSuspects(const Snapshot& snapshot) {
  Scratch<unsigned char> suspect(snapshot.ranges.size());
  const auto forEachStretch = [&](bool written, const auto& visit) {
    for (RangeId id = 0; id < snapshot.ranges.size(); ++id) {
      const Range& range = snapshot.ranges[id];
      if (range.live && range.begin() != range.end() && snapshot.comesBack(id) == written)
        visit(Stretch{range.begin(), range.end(), id});
    }
  };
  const auto suspectBoth = [&](const Stretch& a, const Stretch& b) {
    suspect[a.range] = suspect[b.range] = 1;
  };

  Scratch<Stretch> written;
  forEachStretch(true, [&](const Stretch& stretch) {
    written.push_back(stretch);
    if (snapshot.ranges[snapshot.rootOf(stretch.range)].repeated) suspect[stretch.range] = 1;
  });
  makeDisjoint(written, suspectBoth);
  forEachStretch(false, [&](const Stretch& reader) {
    forEachOverlap(written, reader, [&](const Stretch& writer) { suspectBoth(writer, reader); });
  });

  Scratch<RangeId> suspects;
  for (RangeId id = 0; id < suspect.size(); ++id) {
    if (suspect[id] != 0) suspects.push_back(id);
  }
  return suspects;
}

template <class Visitor>
void forEachPiece(const Snapshot& snapshot, const Placement& placement, RangeId id, const Visitor& visit) {
  const Range& range = snapshot.ranges[id];
  if (range.isPlain())
    return visit(Piece{{range.begin(), range.end(), id}, {Home::Space::Plain}, range.written});
  const RangeId root = snapshot.rootOf(id);
  forEachLeaf(snapshot, range, [&](const Leaf& leaf) {
    const auto begin = reinterpret_cast<std::uintptr_t>(leaf.host);
    Piece piece{{begin, begin + leaf.size(), id}, {Home::Space::Parameters}, false};
    if (snapshot.ranges[root].kind == Range::Kind::Converted && !leaf.isConstant()) {
      const std::size_t offset = placement.offsetOf(snapshot, root, leaf.image);
      piece.home = {Home::Space::Converted, offset - begin};
      // A std::function's small target lies where its pointer is taken to.
      piece.written = snapshot.comesBack(id) && (!leaf.isPointer() || leaf.layout->isAssigned);
    } else if (!leaf.isConstant() && !leaf.isPointer()) {
      piece.image = leaf.image;
    }
    visit(piece);
  });
}

void check(const Snapshot& snapshot, const Piece& writer, const Piece& other) {
  const auto reject = [&](Place place, const char* why, const char* otherWay = "") {
    throw Error("the kernel writes '" + spell(snapshot, writerOf(snapshot, writer.range)) +
                "', which overlaps '" + spell(snapshot, place) + "'; " + why + ", so pass separate memory" +
                otherWay);
  };
  if (snapshot.ranges[snapshot.rootOf(other.range)].repeated) {
    reject(repeaterOf(snapshot, other.range),
           "every thread reads that outside the parallel loop while others write");
  }
  if (other.home != writer.home) {
    reject({other.range, other.begin - snapshot.ranges[other.range].begin()},
           "the device has its own copy of each",
           "; if the second path leads back to its owner, as a captured 'this' does, keep a copy of the "
           "values that it reads in the place of that pointer");
  }
}

}  // namespace

bool writesSharedMemory(const Snapshot& snapshot) {
  return snapshot.meetsWrittenAgain || !findSuspects(snapshot).empty();
}

void rejectOverlaps(const Snapshot& snapshot, const Placement& placement, std::vector<Mirror>* mirrors) {
  rejectTwoForms(snapshot);
  if (!snapshot.writes) return;
  const Scratch<RangeId> suspects = findSuspects(snapshot);
  Scratch<Piece> written;
  for (const RangeId id : suspects) {
    if (!snapshot.comesBack(id)) continue;
    forEachPiece(snapshot, placement, id, [&](const Piece& piece) {
      if (piece.written) written.push_back(piece);
    });
  }
  makeDisjoint(written, [](const Piece&, const Piece&) {});
  for (const RangeId id : suspects) {
    forEachPiece(snapshot, placement, id, [&](const Piece& piece) {
      forEachOverlap(written, piece, [&](const Piece& writer) {
        if (mirrors == nullptr || piece.image == Range::kNoImage) return check(snapshot, writer, piece);
        const std::uintptr_t begin = std::max(piece.begin, writer.begin);
        const std::size_t offset =
            writer.home.space == Home::Space::Converted
                ? begin + writer.home.shift
                : placement.offsets[writer.range] + (begin - snapshot.ranges[writer.range].begin());
        mirrors->push_back(
            {piece.image + (begin - piece.begin), offset, std::min(piece.end, writer.end) - begin});
      });
    });
  }
}

}  // namespace inlay::runtime
