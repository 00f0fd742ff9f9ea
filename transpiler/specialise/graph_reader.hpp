// Follows pointers through the live graph, and reads what they lead to.
#pragma once

#include <set>
#include <unordered_map>

#include "ir/layout.hpp"
#include "specialise/known.hpp"

namespace inlay {

/// Its values are folded into the code, unlike floating-point ones.
bool isWholeNumber(const Type* type);

class GraphReader {
 public:
  /// Handles with one of the `foreignTags` may also come from elsewhere than the graph.
  GraphReader(const LiveGraph& graph, Knowledge& knowledge, std::set<unsigned> foreignTags);

  const Layout& layoutOf(const Type* type);
  /// Of a member or a base within `whole`, in bytes.
  std::size_t offsetOf(const Type* whole, const KnownPart& part);

  /// The place or pointer so many bytes further on, within an element.
  Known shifted(Known place, Int bytes);
  /// The same by a number of elements of `size` bytes, which may be unknown. If the result `isUsed` it is no
  /// end of an array.
  Known stepped(Known pointer, std::size_t size, Known count, bool isUsed);

  Known read(Known place, const Type* type);
  Known readBits(Known object, const Type* whole, const Field& field);
  /// Null unless the block has that many there, and none belongs to a pointer.
  [[nodiscard]] const std::byte* bytesAt(Known place, std::size_t size) const;
  /// On the device, with its tag.
  [[nodiscard]] std::uint64_t addressOf(Known pointer) const;

  /// `handle`, or if nothing is known of it, what holds for all handles of this set that lead to a `base`.
  Known asHandle(Known handle, const Record& set, const Record* base = nullptr);

  [[nodiscard]] bool mayOccur(unsigned tag) const {
    return foreignTags_.contains(tag) || groupsByTag_.contains(tag);
  }

  /// An array of which a loop should not take the elements one by one.
  [[nodiscard]] bool isLong(std::uint32_t block) const;

 private:
  Known readPointer(Known place) const;
  Known readRecord(Known place, const Type* type);
  /// What all elements of a group have there.
  Known summaryOf(const Target& place, const Type* type);

  const LiveGraph& graph_;
  Knowledge& knowledge_;
  std::set<unsigned> foreignTags_;
  std::vector<std::vector<std::uint32_t>> groups_;
  std::map<unsigned, std::set<std::uint32_t>> groupsByTag_;
  std::unordered_map<const void*, Layout> layouts_;
  std::map<std::pair<Target, const Type*>, Known> summaries_;
};

}  // namespace inlay
