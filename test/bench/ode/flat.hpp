// The midpoint method, for particles that start at rest and feel a spring and drag.
#pragma once

#include "harness/flat.hpp"

namespace bench::ode {

constexpr unsigned long kGpuCount = 1UL << 24;
constexpr unsigned long kCpuCount = 1UL << 18;

struct Settings {
  float stiffness = 4;
  float friction = 0.3f;
  float dt = 0.01f;
  int steps = 256;
};

BENCH_FLAT void advance(const Settings& s, float& x, float& v) {
  const float middleX = x + 0.5f * s.dt * v;
  const float middleV = v + 0.5f * s.dt * (-s.stiffness * x + -s.friction * v);
  x += s.dt * middleV;
  v += s.dt * (-s.stiffness * middleX + -s.friction * middleV);
}

}  // namespace bench::ode
