// Takes the place of the other files here in a build without the CUDA Toolkit.
#include "cuda/cuda_device.hpp"
#include "timing.hpp"

namespace inlay::runtime::cuda {

std::unique_ptr<Device> openDevice(int /*ordinal*/) {
  throw NoGpu("inlay was built without the CUDA Toolkit; install it and build inlay again");
}

}  // namespace inlay::runtime::cuda

void inlay::runtime::pushRange(const char* /*name*/) {}
void inlay::runtime::popRange() {}
