// Ray marching through the solids as a closed set, and with a kernel that is made for them.
#include <memory>

#include "harness/buffers.hpp"
#include "solids/march.hpp"

namespace bench::solids {
namespace {

/// `run(size, depths)` marches.
template <class Run>
Contender marching(Device device, const Run& run) {
  const View view = viewFor(device);
  if (device == Device::Cpu)
    return onHost(view.pixels(), [=](std::span<float> depths) { run(view.size, depths); });
  const auto depths = std::make_shared<inlay::Buffer<float>>(view.pixels());
  return {[=] { run(view.size, *depths); }, [=] { return download(*depths); }};
}

Contender make(Device device) {
  static const SolidPtr kSculpture = sculpture(kLevels);
  const inlay::Resident<Solid> solid(*kSculpture);
  return marching(device, [=](int size, auto& depths) { inlay::launch<march>(solid, size, depths); });
}

Contender makeSpecialised(Device device) {
  return marching(device, inlay::specialize<march>(*sculpture(kLevels)));
}

// A ray that grazes an edge magnifies the rounding.
const bool kAdded = addWorkload("solids", {.absolute = 1e-4f, .relative = 1e-4f, .outliers = 0.002}) &&
                    addContender("solids", "inlay", make) &&
                    addContender("solids", "specialised", makeSpecialised);

}  // namespace
}  // namespace bench::solids
