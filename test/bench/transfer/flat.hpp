// Kernels on host memory, whose copies are the cost: "fill" only writes an array, and "update" changes one.
#pragma once

#include <memory>
#include <vector>

#include "harness/contender.hpp"
#include "harness/flat.hpp"

namespace bench::transfer {

constexpr std::size_t kCount = 1UL << 24;

BENCH_FLAT float filled(std::size_t i) { return static_cast<float>(i); }
BENCH_FLAT float updated(float x) { return 1 - x; }

/// `run(values)` works in place, on noise.
template <class Run>
Contender onNoise(Run run) {
  const std::span<const float> start = noise(kCount);
  const auto values = std::make_shared<std::vector<float>>(start.begin(), start.end());
  return {[=] { run(std::span(*values)); }, [=] { return std::span<const float>(*values); }};
}

}  // namespace bench::transfer
