// The host's memory that a specialised kernel has a copy of.
#pragma once

#include <optional>
#include <vector>

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// A call that wrote an original would go on reading the copy, unlike the ordinary call. But the program may
/// free the originals and use their memory again, so they count only while they hold what they did, and that
/// is more than the zeros of any new array.
class Originals {
 public:
  explicit Originals(const Snapshot& leading);

  /// A range of the later arguments that is written, and that is one of them.
  [[nodiscard]] std::optional<RangeId> findWritten(const Snapshot& later) const;
  /// Likewise the position of a Resident.
  [[nodiscard]] std::optional<std::size_t> findWrittenResident(const Snapshot& later) const;

 private:
  struct Stretch {
    std::uintptr_t begin;
    std::uintptr_t end;
    std::size_t offset;        // of its contents
    std::uintptr_t reach = 0;  // the furthest end of this and all earlier ones
  };

  [[nodiscard]] bool isUnchanged(const Stretch& stretch, std::uintptr_t begin, std::uintptr_t end,
                                 bool isOnDevice) const;

  std::vector<Stretch> stretches_;  // sorted by `begin`
  std::vector<std::byte> contents_;
};

}  // namespace inlay::runtime
