// What is still needed once a statement has run.
#pragma once

#include <map>
#include <set>

#include "ir/tree.hpp"

namespace inlay {

struct Live {
  std::set<const Variable*> variables;  // that may be used before they are declared or assigned again
  bool doesMore = false;                // than to jump, and to return nothing

  bool operator==(const Live&) const = default;
};

/// For each of `wanted`, which are simple statements in `body`. It knows nothing of destructors, nor of uses
/// through pointers.
std::map<const Stmt*, Live> liveAfter(const Block& body, const Block& wanted);

}  // namespace inlay
