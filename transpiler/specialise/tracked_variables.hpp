#pragma once

#include "analysis/addresses.hpp"
#include "ir/places.hpp"

namespace inlay {

/// The locals and parameters whose value can be followed through a function, each with a number from 0. Such
/// a variable never changes, or else changes only by assignments that name it, in structured code.
using TrackedVariables = std::unordered_map<const Variable*, std::size_t>;
TrackedVariables findTrackedVariables(Function& function, const Addresses& addresses);

/// A jump goes backwards or into a statement.
bool isUnstructured(const Block& block);

}  // namespace inlay
