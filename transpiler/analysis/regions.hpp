#pragma once

#include <unordered_map>

#include "analysis/points_to.hpp"

namespace inlay {

using RegionMap = std::unordered_map<const Expr*, Regions>;

/// Turns what the points-to analysis finds into the regions of each place and pointer, over all the calls
/// that lead there.
class RegionFinder {
 public:
  /// As AccessListener::reach.
  void reach(const Expr& expr, const Refs& objects);

  /// Whether the host's memory is read-only is known only once all accesses have been seen.
  [[nodiscard]] RegionMap regions(const Kernel& kernel, const HostAccesses& accesses) const;

 private:
  struct Reached {
    Regions settled;
    std::set<const Transfer*> uploads;
    std::set<const Argument*> arguments;
  };
  std::unordered_map<const Expr*, Reached> reached_;
};

}  // namespace inlay
