// The threads' stacks and local arrays. The driver reserves them for every thread that can be resident,
// however small the grid is.
#pragma once

#include <mutex>
#include <string>

#include "cuda/driver.hpp"
#include "cuda/stack_use.hpp"

namespace inlay::runtime::cuda {

/// The device's context must be current in each call.
class LocalMemory {
 public:
  LocalMemory(const Driver& driver, CUdevice device);

  /// Raises the context's stack size to `bytes`, which `kernel` needs. Throws without asking the driver if
  /// the device has no room for that.
  void fitStack(std::size_t bytes, const glue::Kernel& kernel, const StackUses& uses);

  /// What to add to the error of a launch that ran out of memory. Empty if `function` has no local memory.
  std::string describeUse(CUfunction function, CUresult refusal) const;

 private:
  std::size_t roomForStacks(std::size_t present) const;

  const Driver& driver_;
  std::size_t residentThreads_;
  bool isIntegrated_;
  std::mutex stackLimit_;  // all kernels of a context share the size of a thread's stack
};

}  // namespace inlay::runtime::cuda
