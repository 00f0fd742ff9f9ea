// An element-wise pipeline: an affine map, a leaky rectifier, a cubic and a clamp.
#pragma once

#include "harness/flat.hpp"

namespace bench::pipeline {

constexpr unsigned long kGpuCount = 1UL << 28;
constexpr unsigned long kCpuCount = 1UL << 25;

struct Settings {
  float scale = 1.5f, offset = 0.25f;
  float leak = 0.1f;
  float linear = 1.2f, cubic = -0.15f;
  float low = -0.1f, high = 1.25f;
};

BENCH_FLAT float transform(const Settings& s, float x) {
  x = s.scale * x + s.offset;
  x = x > 0 ? x : s.leak * x;
  x = x * (s.linear + s.cubic * x * x);
  x = x < s.low ? s.low : x;
  return s.high < x ? s.high : x;
}

}  // namespace bench::pipeline
