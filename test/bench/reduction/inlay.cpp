// The sum as a user of inlay would write it.
#include <inlay/runtime.hpp>

#include <functional>
#include <memory>
#include <span>

#include "harness/host.hpp"
#include "reduction/flat.hpp"

namespace bench::reduction {
namespace {

Contender make(Device device) {
  if (device == Device::Cpu) {
    return onHost(1, [values = noise(kCpuCount)](std::span<float> sum) {
      sum[0] = inlay::reduce(values, 0.0f, std::plus<>());
    });
  }
  const auto values = std::make_shared<inlay::Buffer<float>>(noise(kGpuCount));
  return onHost(1, [=](std::span<float> sum) { sum[0] = inlay::reduce(*values, 0.0f, std::plus<>()); });
}

const bool kAdded = addWorkload("reduction", {}) && addContender("reduction", "inlay", make);

}  // namespace
}  // namespace bench::reduction
