#pragma once

#include <set>

#include "ir/kernel.hpp"

namespace inlay {

/// Decides whether the kernel is written for CUDA's own model, and so is run by every thread, and refuses
/// what does not fit that. `headerWords` are the identifiers of the headers that it needs.
ThreadModel findThreadModel(const Kernel& kernel, Parallelism loops, const std::set<std::string>& headerWords,
                            Diagnostics& diagnostics);

}  // namespace inlay
