#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// A span that is made of a vector's two members becomes a copy of the vector, if that owns nothing. Later
/// passes can then read it again as a whole, in place of saving its parts.
void copyVectorViews(Program& program, const Kernels& kernels);

}  // namespace inlay
