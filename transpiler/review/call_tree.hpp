#pragma once

#include <string>
#include <vector>

#include "inline/inline_calls.hpp"
#include "review/calls.hpp"

namespace inlay {

/// An indented line for each call. What became of it is read from the finished kernel, whose names are
/// assigned.
std::vector<std::string> describeCalls(const Kernel& kernel, const BoundCalls& calls,
                                       const InlineDecisions& decisions);

}  // namespace inlay
