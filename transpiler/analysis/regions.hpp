#pragma once

#include <unordered_map>

#include "ir/kernel.hpp"

namespace inlay {

/// The regions of each place and each pointer in the kernels, over all the calls that lead there. Needs their
/// accesses checked.
std::unordered_map<const Expr*, Regions> findRegions(Kernels& kernels);

}  // namespace inlay
