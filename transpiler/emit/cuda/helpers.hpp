// What a .cu defines for the intrinsics that inlay itself adds.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace inlay {

/// The definitions of those of the `words` that are helpers, after the ones that they need in turn.
std::vector<std::string> defineHelpers(std::set<std::string>& words);

}  // namespace inlay
