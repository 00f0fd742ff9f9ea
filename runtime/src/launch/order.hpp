// Whether a launch's arguments are as the proof that its iterations do not conflict supposes.
#pragma once

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// If they are not, one thread must run the iterations in order, which this says once for each kernel on
/// standard error. Throws if a loop has no way to.
bool mustRunInOrder(const Snapshot& snapshot);

}  // namespace inlay::runtime
