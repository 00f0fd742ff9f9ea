// A module on a GPU, and the launches of its kernels.
#pragma once

#include "cuda/compiler.hpp"
#include "cuda/context.hpp"
#include "cuda/events.hpp"
#include "cuda/local_memory.hpp"
#include "device.hpp"

namespace inlay::runtime::cuda {

/// What all programs of the device share.
struct Gpu {
  Gpu(const Driver& driver, CUdevice device) : context(driver, device), localMemory(driver, device) {}

  Context context;
  Events events{context};
  LocalMemory localMemory;
};

std::unique_ptr<Program> loadProgram(Gpu& gpu, const Compiled& compiled);

}  // namespace inlay::runtime::cuda
