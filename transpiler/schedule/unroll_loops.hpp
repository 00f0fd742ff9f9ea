#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// Asks CUDA's compiler to unroll each short loop whose counter indexes a small local array. An array can
/// stay in registers only if all of its indices are constants.
void unrollLoopsOverArrays(const Kernels& kernels);

}  // namespace inlay
