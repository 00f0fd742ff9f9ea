// A warm launch through inlay.
#include <inlay/runtime.hpp>

#include "harness/buffers.hpp"
#include "launch/flat.hpp"
#include "launch/scale.hpp"

namespace bench::launch {
namespace {

Contender make(Device device) {
  return mapNoise(device, kCount,
                  [](const auto& in, auto& out) { inlay::launch<scale>(Line(kSlope), in, out); });
}

const bool kAdded = addWorkload("launch", {}) && addContender("launch", "inlay", make);

}  // namespace
}  // namespace bench::launch
