// Heat spreads through a square plate with insulated edges.
#pragma once

#include "harness/flat.hpp"

namespace bench::heat {

constexpr int kGpuSize = 4096;
constexpr int kCpuSize = 2048;
constexpr int kSteps = 32;  // even, so that the result ends in the plate
constexpr float kRate = 0.2f;

BENCH_FLAT float relaxed(float here, float north, float south, float west, float east) {
  return here + kRate * (north + south + west + east - 4 * here);
}

}  // namespace bench::heat
