// Ray marching through a tree of solids, whose nodes pass moved and turned points down.
#include <inlay/runtime.hpp>

#include <memory>
#include <span>

#include "harness/buffers.hpp"
#include "programs/solids.hpp"
#include "solids/layout.hpp"

namespace bench::solids {

INLAY_ENTRY_POINT void march(const Solid& solid, int size, std::span<float> depths) {
  inlay::parallel_for(size, size, [&](int row, int column) {
    const float x = 2 * static_cast<float>(column) / static_cast<float>(size) - 1;
    const float y = 2 * static_cast<float>(row) / static_cast<float>(size) - 1;
    float z = -kReach;
    for (int step = 0; step < kMarchSteps; ++step) z += solid.distance({x, y, z < kReach ? z : kReach});
    depths[row * size + column] = z;
  });
}

namespace {

Contender make(Device device) {
  static const SolidPtr kSculpture = sculpture(kLevels);
  const inlay::Resident<Solid> solid(*kSculpture);
  const View view = viewFor(device);
  const auto run = [=](auto&& depths) { inlay::launch<march>(solid, view.size, depths); };
  if (device == Device::Cpu) return onHost(view.pixels(), run);
  const auto depths = std::make_shared<inlay::Buffer<float>>(view.pixels());
  return {[=] { run(*depths); }, [=] { return download(*depths); }};
}

// A ray that grazes an edge magnifies the rounding.
const bool kAdded = addWorkload("solids", {.absolute = 1e-4f, .relative = 1e-4f, .outliers = 0.002}) &&
                    addContender("solids", "inlay", make);

}  // namespace
}  // namespace bench::solids
