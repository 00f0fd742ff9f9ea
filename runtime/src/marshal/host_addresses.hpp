// Turning a pointer that a kernel has stored into the host's.
#pragma once

#include "marshal/placement.hpp"

namespace inlay::runtime {

class HostAddresses {
 public:
  /// The arguments must outlive this object.
  HostAddresses(const Snapshot& snapshot, const Placement& placement, const std::byte* memory);

  /// `layout` is that of the Pointer or Set whose `value` it is.
  std::uintptr_t of(const glue::Layout& layout, std::uint64_t value) const;

 private:
  struct Start {
    std::size_t offset;
    RangeId furthest;  // of the ranges that start here or earlier, the one that ends last
  };

  const Snapshot& snapshot_;
  const Placement& placement_;
  std::uintptr_t memory_;
  Scratch<Start> starts_;
};

}  // namespace inlay::runtime
