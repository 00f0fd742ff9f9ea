#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Drops the empty member with which a library's union stands for no value, so that braces can set the other.
/// Also makes the call operator of a library's object without state, such as std::ranges::sort, a function.
void dropLibraryPlaceholders(Program& program, const Kernels& kernels);

}  // namespace inlay
