// Whether the memory that parallel loops use lies apart, as the proof that they do not conflict supposes.
#pragma once

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// The loops, as bits, in which iterations may conflict if these two lead to the same memory.
unsigned long long endangeredLoops(const glue::LoopUse& one, const glue::LoopUse& other, bool isPlain);

/// In words; empty if there is none. Throws if a loop that it concerns cannot run in order.
std::string findOverlap(const Snapshot& snapshot);

}  // namespace inlay::runtime
