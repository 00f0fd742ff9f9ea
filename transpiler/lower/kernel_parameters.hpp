#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Passes by value what the entry point takes by reference, where that is safe, and stores a returned value
/// through a last parameter. Before inlining, which gains from knowing that these copies never change.
void passByValue(Program& program, Kernel& kernel);

}  // namespace inlay
