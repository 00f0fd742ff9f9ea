#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// Reports each Error node and each warning that a kernel reaches, with the calls that lead there. Also
/// refuses a base whose constructor stores `this`, since binding takes that pointer's class to be the base
/// for good.
void reportErrors(const Kernels& kernels, Diagnostics& diagnostics);

}  // namespace inlay
