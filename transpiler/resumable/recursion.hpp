#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Gives recursive functions a form in which they can be suspended: see `spellOutLifetimes`. Where calls stay
/// real, only constructors and destructors need that, to count their depth.
void prepareRecursion(Program& program, const Kernels& kernels, bool keepsCalls);

/// Makes each cycle of calls a loop with a stack of frames. On a GPU a real call saves many registers to
/// memory, and keeps a warp's threads apart until it returns. Needs calls that count their depth.
void turnRecursionIntoLoops(Program& program, const Kernels& kernels, unsigned limit,
                            Diagnostics& diagnostics);

}  // namespace inlay
