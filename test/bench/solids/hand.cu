// Ray marching in hand-flattened CUDA.
#include "harness/pixels.cuh"
#include "solids/kernel.cuh"
#include "solids/layout.hpp"

namespace bench::solids {
namespace {

Contender make(dim3 threads) {
  static const DeviceArray<Node> kProgram(layout().program);
  return shadeOnGpu(viewFor(Device::Gpu), Interpreter{kProgram.data(), static_cast<int>(kProgram.size())},
                    threads);
}

[[maybe_unused]] const bool kAdded = addWithBothShapes("solids", "cuda", make);

}  // namespace
}  // namespace bench::solids
