// The pricing in hand-flattened CUDA.
#include <algorithm>
#include <iterator>

#include "options/kernel.cuh"

namespace bench::options {
namespace {

struct FlatPricer {
  __device__ double operator()(int path) const { return paidOn(path, settings, contracts, count); }

  Settings settings;
  Contract contracts[16];  // among the kernel's parameters, and so in constant memory
  int count;
};

Contender make(GridSize size) {
  FlatPricer pricer = {};
  pricer.count = std::size(kPortfolio);
  std::copy_n(kPortfolio, pricer.count, pricer.contracts);
  return priceOnGpu(size, pricer);
}

[[maybe_unused]] const bool kAdded = addWithBothGrids("options", "cuda", make);

}  // namespace
}  // namespace bench::options
