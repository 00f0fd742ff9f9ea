#include "marshal/overlaps.hpp"

#include <algorithm>

#include "inlay/error.hpp"

namespace inlay::runtime {
namespace {

/// Overlapping pieces are the same bytes on the device if their homes are equal.
struct Home {
  enum class Space : unsigned char { Plain, Converted, Parameters } space;
  std::uintptr_t shift = 0;  // Converted: from host address to offset
  bool operator==(const Home&) const = default;
};

/// Host bytes that reach the device in one piece.
struct Piece {
  std::uintptr_t begin;
  std::uintptr_t end;
  Home home;
  Path path;
  const Range* range = nullptr;  // null in a parameter
  bool written = false;
};

template <class Visitor>
void forEachPiece(const Snapshot& snapshot, const Placement& placement, const Visitor& visit) {
  for (const Range& range : snapshot.ranges) {
    if ((range.kind == Range::Kind::Plain || range.kind == Range::Kind::Buffer) && range.deviceSize() != 0) {
      visit({range.begin(),
             range.end(),
             {Home::Space::Plain},
             range.path,
             &range,
             range.writtenAs.has_value()});
    }
  }
  for (const Leaf& leaf : snapshot.leaves) {
    const auto begin = reinterpret_cast<std::uintptr_t>(leaf.host);
    Piece piece{begin, begin + leaf.size, {Home::Space::Parameters}, leaf.path};
    if (leaf.range != Leaf::kParameter) {
      const Range& range = snapshot.ranges[leaf.range];
      const std::size_t offset = *placement.offsets[leaf.range] + (leaf.image - range.image);
      piece.home = {Home::Space::Converted, offset - begin};
      piece.range = &range;
      piece.written = range.writtenAs && leaf.withinRange;
    }
    visit(piece);
  }
}

/// Cuts the pieces down until they are sorted and disjoint, covering the same bytes.
void makeDisjoint(std::vector<Piece>& pieces) {
  std::ranges::sort(pieces, {}, &Piece::begin);
  std::uintptr_t covered = 0;
  for (Piece& piece : pieces) {
    piece.begin = std::max(piece.begin, covered);
    covered = std::max(covered, piece.end);
  }
  std::erase_if(pieces, [](const Piece& piece) { return piece.begin >= piece.end; });
}

}  // namespace

void rejectOverlaps(const Snapshot& snapshot, const Placement& placement) {
  std::vector<Piece> written;
  forEachPiece(snapshot, placement, [&](const Piece& piece) {
    if (piece.written) written.push_back(piece);
  });
  if (written.empty()) return;
  makeDisjoint(written);

  const auto reject = [&](const Piece& writer, Path other, const char* why) {
    throw Error("the kernel writes '" + snapshot.paths.spell(*writer.range->writtenAs) +
                "', which overlaps '" + snapshot.paths.spell(other) + "'; " + why +
                ", so pass separate memory");
  };
  forEachPiece(snapshot, placement, [&](const Piece& piece) {
    auto writer = std::ranges::upper_bound(written, piece.begin, {}, &Piece::end);
    for (; writer != written.end() && writer->begin < piece.end; ++writer) {
      if (piece.range != nullptr && piece.range->repeatedAs) {
        reject(*writer, *piece.range->repeatedAs,
               "every thread reads that outside the parallel loop while others write");
      }
      if (piece.home != writer->home) reject(*writer, piece.path, "the device has its own copy of each");
    }
  });
}

}  // namespace inlay::runtime
