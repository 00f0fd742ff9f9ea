#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// The array of frames of one function, long enough for the limit on recursion.
struct FrameStack {
  const Function* function = nullptr;
  Variable* frames = nullptr;
  Variable* height = nullptr;
};

/// A GPU reserves a kernel's stacks for every thread that it can hold. Where they are too large for that,
/// this makes them shorter on a GPU, and fails the launch that runs out of frames.
void fitStacks(Program& program, const Kernels& kernels, const std::vector<FrameStack>& stacks);

}  // namespace inlay
