// Random points and directions.
#pragma once

#include <cmath>
#include <numbers>

#include "geometry.hpp"

/// In [0, 1). The program chooses the generator.
float randomUnit();

inline Vec3 randomOnCircle(float radius) {
  const float angle = 2 * std::numbers::pi_v<float> * randomUnit();
  return {radius * std::cos(angle), radius * std::sin(angle), 0};
}

inline Vec3 randomInDisc() { return randomOnCircle(std::sqrt(randomUnit())); }

inline Vec3 randomDirection() {
  const float z = 2 * randomUnit() - 1;
  return randomOnCircle(std::sqrt(1 - z * z)) + Vec3{0, 0, z};
}
