// Decides what keeps the iterations of each parallel loop from getting in each other's way.
#pragma once

#include "analysis/trace.hpp"

namespace inlay {

/// An access that is not proved to stay apart from those of other iterations.
struct Guard {
  enum class Kind : std::uint8_t { Atomic, Checked };
  Kind kind;
  Access access;
  std::size_t part = 0;  // atomic ones with the same number share a private copy, unless that is 0
};

struct ConflictPlan {
  Independence independence;
  HostAccesses accesses;  // the kernel's, with their uses
  std::vector<Guard> guards;
};

/// Refuses the conflicts that are certain. The guards refer to what the trace was made from.
ConflictPlan planConflicts(const Kernel& kernel, Trace& trace, Diagnostics& diagnostics);

/// The mutable members that the guards check, other than those.
std::set<const Field*> findContested(const std::vector<Guard>& guards,
                                     const std::set<const Field*>& writtenOutsideLoops);

/// The place in the user's code that an access is, or happens in a call at.
Location usersLocation(const Access& access);
/// Likewise for its parallel loop.
Location loopOf(const Access& access);

}  // namespace inlay
