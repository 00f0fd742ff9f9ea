// The long lists whose objects a loop takes class by class, as runs of neighbouring lanes.
#pragma once

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

class Groups {
 public:
  Groups() = default;
  /// `offsets` are those of the ranges in an allocation of `size` bytes, which grows by the tables. It leaves
  /// out a list that has null or an object twice, or whose objects lie too far apart.
  Groups(const Snapshot& snapshot, std::span<const std::size_t> offsets, std::size_t& size);

  /// The kernel's parameter, for the allocation at `memory`. Null if there is no list.
  const std::byte* addressIn(const std::byte* memory) const {
    return lists_.empty() ? nullptr : memory + offset_;
  }
  /// Puts the tables into a copy of that allocation.
  void write(std::byte* staging, const std::byte* memory) const;

 private:
  // These two are laid out as inlay_list and inlay_run in the .cu. Their addresses are offsets until `write`.
  struct List {
    std::uintptr_t elements;
    std::size_t size;
    std::uintptr_t runs;
    std::size_t runCount;
  };
  struct Run {
    std::uintptr_t tile;  // with its tag
    std::uintptr_t positions;
    std::uint32_t first;
    std::uint32_t end;
  };

  void add(const Snapshot& snapshot, RangeId list, std::span<const std::size_t> offsets);

  std::size_t offset_ = 0;
  Scratch<List> lists_;
  Scratch<Run> runs_;
  Scratch<std::uint32_t> positions_;  // in its list, of each lane's object
};

}  // namespace inlay::runtime
