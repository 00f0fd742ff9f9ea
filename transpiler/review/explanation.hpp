#pragma once

#include <deque>
#include <string>

#include "review/call_tree.hpp"

namespace inlay {

/// The text of --explain.
class Explanation {
 public:
  /// The kernels are bound and checked, and must stay where they are.
  Explanation(Kernels& kernels, const Settings& settings);

  /// Once their names are assigned.
  [[nodiscard]] std::string text(const Kernels& kernels, const InlineDecisions& decisions) const;

 private:
  std::deque<HostData> data_;
  std::vector<BoundCalls> calls_;
};

}  // namespace inlay
