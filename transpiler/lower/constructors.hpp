#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Turns the constructors of classes that copy and end trivially into ordinary functions, which can be
/// inlined, and leaves those classes aggregates. The other classes keep theirs, in `Record::constructors`.
void lowerConstructors(Program& program, const Kernels& kernels, Diagnostics& diagnostics);

}  // namespace inlay
