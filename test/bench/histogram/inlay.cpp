// The histogram as a plain loop.
#include <inlay/runtime.hpp>

#include "histogram/flat.hpp"

namespace bench::histogram {

INLAY_ENTRY_POINT void countKeys(std::span<const int> keys, std::span<int> bins) {
  inlay::parallel_for(keys.size(), [&](std::size_t i) { bins[keys[i]] += 1; });
}

namespace {

Contender make(Device device) {
  if (device == Device::Cpu) {
    const auto keys = std::make_shared<std::vector<int>>(keysFor(device));
    return counting([=](std::span<int> bins) { inlay::launch<countKeys>(*keys, bins); });
  }
  const auto keys = std::make_shared<inlay::Buffer<int>>(keysFor(device));
  return counting([=](std::span<int> bins) { inlay::launch<countKeys>(*keys, bins); });
}

const bool kAdded = addWorkload("histogram", {}) && addContender("histogram", "inlay", make);

}  // namespace
}  // namespace bench::histogram
