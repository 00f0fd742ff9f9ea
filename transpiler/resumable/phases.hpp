#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Makes a kernel of each parallel loop of an entry point with phases. What is left runs on one thread: it
/// returns to have a loop run, and resumes after it, with its locals in a frame. Needs the loops inlined and
/// the signature finished.
void splitPhases(Program& program, Kernel& kernel, Diagnostics& diagnostics);

}  // namespace inlay
