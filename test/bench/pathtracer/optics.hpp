// The path tracer sample's arithmetic, for the baselines: its own headers cannot be device code.
#pragma once

#include <cmath>
#include <numbers>

#include "harness/flat.hpp"
#include "harness/philox.hpp"
#include "harness/vector.hpp"

namespace bench::tracer {

constexpr int kBounces = 8;
constexpr float kClearance = 2e-3f;
constexpr float kFar = 1e9f;

BENCH_FLAT Float3 mix(Float3 a, Float3 b, float share) { return a + share * (b - a); }

BENCH_FLAT Float3 randomOnCircle(float radius, RandomStream& stream) {
  const float angle = 2 * std::numbers::pi_v<float> * stream.uniformFloat();
  return {radius * std::cos(angle), radius * std::sin(angle), 0};
}

BENCH_FLAT Float3 randomDirection(RandomStream& stream) {
  const float z = 2 * stream.uniformFloat() - 1;
  return randomOnCircle(std::sqrt(1 - z * z), stream) + Float3{0, 0, z};
}

struct Beam {
  BENCH_FLAT Beam(Float3 from, Float3 towards)
      : origin(from),
        direction(normalized(towards)),
        inverse{1 / direction.x, 1 / direction.y, 1 / direction.z} {}

  BENCH_FLAT Float3 at(float distance) const { return origin + distance * direction; }

  BENCH_FLAT bool crossesBox(Float3 low, Float3 high, float within) const {
    const Float3 a = (low - origin) * inverse;
    const Float3 b = (high - origin) * inverse;
    const float entry = greater(greater(lesser(a.x, b.x), lesser(a.y, b.y)), lesser(a.z, b.z));
    const float leave = lesser(lesser(greater(a.x, b.x), greater(a.y, b.y)), greater(a.z, b.z));
    return entry <= leave && leave > 0 && entry < within;
  }

  /// Lowers `nearest` if the sphere comes before it.
  BENCH_FLAT bool meetsSphere(Float3 centre, float radius, float& nearest) const {
    const float middle = dot(centre - origin, direction);
    const Float3 miss = at(middle) - centre;
    const float squared = radius * radius - dot(miss, miss);
    if (squared < 0) return false;
    const float halfChord = std::sqrt(squared);
    const float distance = middle - halfChord > kClearance ? middle - halfChord : middle + halfChord;
    if (distance <= kClearance || distance >= nearest) return false;
    nearest = distance;
    return true;
  }

  BENCH_FLAT bool meetsFloor(float radius, float& nearest) const {
    const float distance = -origin.y * inverse.y;
    const bool isMet = distance > kClearance && distance < nearest && length(at(distance)) < radius;
    if (isMet) nearest = distance;
    return isMet;
  }

  Float3 origin, direction, inverse;
};

struct Lens {
  BENCH_FLAT Beam randomBeam(int row, int column, RandomStream& stream) const {
    const float x = static_cast<float>(2 * column - columns) / 2 + stream.uniformFloat();
    const float y = static_cast<float>(rows - 2 * row) / 2 - stream.uniformFloat();
    const Float3 offset = aperture * randomOnCircle(std::sqrt(stream.uniformFloat()), stream);
    const Float3 origin = eye + offset.x * right + offset.y * up;
    return {origin, target + pixelSize * (x * right + y * up) - origin};
  }

  Float3 eye, target, right, up;
  float pixelSize, aperture;
  int columns, rows;
};

BENCH_FLAT float reflectance(float cosine) {
  const float m = 1 - cosine;
  return 0.04f + 0.96f * m * m * m * m * m;
}

BENCH_FLAT Float3 throughGlass(float index, Float3 incoming, Float3 outward, RandomStream& stream) {
  const bool isEntering = dot(incoming, outward) < 0;
  const Float3 normal = isEntering ? outward : -1 * outward;
  const float ratio = isEntering ? 1 / index : index;
  const float cosine = -dot(incoming, normal);
  const float squared = 1 - ratio * ratio * (1 - cosine * cosine);
  if (squared < 0 || stream.uniformFloat() < reflectance(cosine)) return mirrored(incoming, normal);
  return ratio * incoming + (ratio * cosine - std::sqrt(squared)) * normal;
}

BENCH_FLAT bool glancesOffVarnish(Float3 incoming, Float3 normal, RandomStream& stream) {
  return stream.uniformFloat() < reflectance(std::abs(dot(incoming, normal)));
}

BENCH_FLAT bool isInEvenRing(float width, Float3 point) {
  return static_cast<int>(std::hypot(point.x, point.z) / width) % 2 == 0;
}

BENCH_FLAT Float3 marbleAt(Float3 stone, Float3 vein, Float3 point) {
  float phase = 5 * (point.x + point.y);
  for (int octave = 1; octave <= 8; octave *= 2) {
    const Float3 p = (2.3f * static_cast<float>(octave)) * point;
    phase += 2.5f * std::sin(p.y + 1.7f * std::sin(p.z)) * std::cos(p.x) / static_cast<float>(octave);
  }
  return mix(vein, stone, std::sqrt(std::abs(std::sin(phase))));
}

BENCH_FLAT Float3 skyAt(Float3 sun, Float3 direction) {
  const float height = std::sqrt(std::abs(direction.y));
  const float glow = std::exp(14 * (dot(direction, sun) - 1));
  return mix({0.95f, 0.62f, 0.45f}, {0.10f, 0.22f, 0.50f}, height) + glow * Float3{9, 6.8f, 4.4f};
}

}  // namespace bench::tracer
