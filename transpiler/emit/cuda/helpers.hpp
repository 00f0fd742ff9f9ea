// What a .cu defines for the intrinsics that inlay itself adds.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace inlay {

/// The definitions of those of the `words` that are helpers, after the ones that they need in turn. Without
/// the late ones, it only declares what may be defined at the end of the file.
std::vector<std::string> defineHelpers(std::set<std::string>& words, bool withLate, bool hasNarrowIndex);

}  // namespace inlay
