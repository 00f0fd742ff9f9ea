#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Spells out the lifetimes of objects that last across a loop, and inlines the calls that those have kept.
void preparePhases(Program& program, const Kernels& kernels);

/// Makes a kernel of each parallel loop of an entry point with phases. What is left runs on one thread.
/// Unless it can be replayed, it returns to have a loop run, and resumes after it, with its locals in a
/// frame. Needs the loops inlined and the signature finished.
void splitPhases(Program& program, Kernels& kernels, Diagnostics& diagnostics);

}  // namespace inlay
