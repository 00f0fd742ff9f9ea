// Phases whose serial code, up to the last loop, only computes values from the arguments. It can be run again
// and ahead of the loops, so it needs no state machine.
#pragma once

#include "ir/kernel.hpp"
#include "resumable/lasting.hpp"

namespace inlay {

/// `suspensions` are the parallel loops of one function. Every kernel has the `kept` parameters.
glue::Sequencing chooseSequencing(const CallGraph& graph, const std::vector<Suspension>& suspensions,
                                  const std::set<const Variable*>& kept, Summaries& summaries);

// For these two, the pinned variables must be in the frame already.

/// Each loop's kernel repeats the code before that loop.
void splitStraight(Program& program, Kernel& kernel, Summaries& summaries);

/// The struct for glue::LaunchQueue.
Record& makeLaunchQueue(Program& program);

/// The serial kernel asks the host for each launch, and passes on the values that the loop needs.
void splitQueued(Program& program, Kernel& kernel, Record& queueType,
                 const std::vector<Suspension>& suspensions, const std::set<const Variable*>& kept,
                 Summaries& summaries);

}  // namespace inlay
