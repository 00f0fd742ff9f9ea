// The device that runs a .cu on an NVIDIA GPU.
#pragma once

#include "device.hpp"
#include "inlay/error.hpp"

namespace inlay::runtime::cuda {

/// There is no driver or no GPU, as opposed to a GPU that fails.
class NoGpu : public Error {
 public:
  explicit NoGpu(const std::string& why) : Error("there is no CUDA device: " + why) {}
};

/// Stands for the GPU of this process's rank on its machine, which without MPI is the first.
constexpr int kGpuOfRank = -1;

std::unique_ptr<Device> openDevice(int ordinal);

}  // namespace inlay::runtime::cuda
