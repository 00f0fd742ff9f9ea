#pragma once

#include "analysis/trace.hpp"

namespace inlay {

/// Refuses a `per_thread` member that is neither scratch space nor a cache, but carries something from one
/// iteration of a parallel loop to the next that can reach a result.
void checkPerThread(Trace& trace, const std::set<const Field*>& perThread, Diagnostics& diagnostics);

/// The members that may be one on the host, reached by two paths, and are not used as if they were apart:
/// what one path stores, another may read. A cache is right either way.
Refs findEntangledScratch(Trace& trace, const std::set<const Field*>& perThread);

}  // namespace inlay
