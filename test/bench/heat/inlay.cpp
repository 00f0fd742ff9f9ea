// The stencil as a user of inlay would write it: every step in one launch.
#include <inlay/runtime.hpp>

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "harness/buffers.hpp"
#include "heat/flat.hpp"

namespace bench::heat {

struct Boundary {
  virtual ~Boundary() = default;
  /// The temperature just outside the plate, next to a cell that has `inside`.
  virtual float outside(float inside) const = 0;
};

struct Insulated : Boundary {
  float outside(float inside) const override { return inside; }
};

INLAY_ENTRY_POINT void diffuse(const Boundary& boundary, int size, int steps, std::span<float> now,
                               std::span<float> next) {
  for (int step = 0; step < steps; ++step) {
    inlay::parallel_for(size, size, [&](int row, int column) {
      const int i = row * size + column;
      const float outside = boundary.outside(now[i]);
      const float north = row > 0 ? now[i - size] : outside;
      const float south = row < size - 1 ? now[i + size] : outside;
      const float west = column > 0 ? now[i - 1] : outside;
      const float east = column < size - 1 ? now[i + 1] : outside;
      next[i] = now[i] + kRate * (north + south + west + east - 4 * now[i]);
    });
    std::swap(now, next);
  }
}

namespace {

Contender makeForGpu() {
  const auto plate = std::make_shared<inlay::Buffer<float>>(noise(std::size_t{kGpuSize} * kGpuSize));
  const auto scratch = std::make_shared<inlay::Buffer<float>>(plate->size());
  return {[=] { inlay::launch<diffuse>(Insulated(), kGpuSize, kSteps, *plate, *scratch); },
          [=] { return download(*plate); }};
}

Contender makeForCpu() {
  const std::span<const float> start = noise(std::size_t{kCpuSize} * kCpuSize);
  const auto plate = std::make_shared<std::vector<float>>(start.begin(), start.end());
  const auto scratch = std::make_shared<std::vector<float>>(start.size());
  return {[=] { inlay::launch<diffuse>(Insulated(), kCpuSize, kSteps, *plate, *scratch); },
          [=] { return std::span<const float>(*plate); }};
}

Contender make(Device device) { return device == Device::Gpu ? makeForGpu() : makeForCpu(); }

const bool kAdded = addWorkload("heat", {.absolute = 1e-5f}) && addContender("heat", "inlay", make);

}  // namespace
}  // namespace bench::heat
