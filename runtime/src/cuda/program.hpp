// A module on a GPU, and the launches of its kernels.
#pragma once

#include <mutex>

#include "cuda/compiler.hpp"
#include "cuda/context.hpp"
#include "cuda/events.hpp"
#include "device.hpp"

namespace inlay::runtime::cuda {

/// What all programs of the device share.
struct Gpu {
  Gpu(const Driver& driver, CUdevice device) : context(driver, device) {}

  Context context;
  Events events{context};
  std::mutex stackLimit;  // all kernels of a context share the size of a thread's stack
};

std::unique_ptr<Program> loadProgram(Gpu& gpu, const Compiled& compiled);

}  // namespace inlay::runtime::cuda
