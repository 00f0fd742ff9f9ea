#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Clears each private copy before the loop that updates it, and merges it afterwards.
void mergePrivateCopies(Program& program, const Kernel& kernel);

}  // namespace inlay
