// The textbook sample's arithmetic, for the baselines: its own headers cannot be device code.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "harness/philox.hpp"
#include "harness/vector.hpp"

namespace bench::room {

constexpr int kMaxDepth = 10;
constexpr double kClearance = 1e-3;
constexpr double kThinnest = 1e-4;
constexpr double kInfinity = HUGE_VAL;

BENCH_FLAT Double3 background() { return {0.10, 0.11, 0.14}; }

struct Beam {
  BENCH_FLAT Double3 at(double t) const { return origin + t * direction; }

  Double3 origin, direction;
};

struct Range {
  BENCH_FLAT bool surrounds(double t) const { return min < t && t < max; }

  double min, max;
};

/// A place on a surface.
struct Coordinates {
  BENCH_FLAT bool isOnQuad() const { return u >= 0 && u <= 1 && v >= 0 && v <= 1; }
  BENCH_FLAT bool isInEvenSquare(double squares) const {
    return (static_cast<int>(squares * u) + static_cast<int>(squares * v)) % 2 == 0;
  }

  double u = 0, v = 0;
};

BENCH_FLAT Coordinates onSphere(Double3 outward) {
  return {0.5 + std::atan2(outward.z, outward.x) / (2 * std::numbers::pi), 0.5 + outward.y / 2};
}

/// Calls `meet(t)` where the beam enters the sphere and where it leaves, until that returns true.
template <class Meet>
BENCH_FLAT bool crossSphere(const Beam& beam, Double3 centre, double radius, Meet meet) {
  const Double3 toCentre = centre - beam.origin;
  const double a = dot(beam.direction, beam.direction);
  const double half = dot(beam.direction, toCentre);
  const double discriminant = half * half - a * (dot(toCentre, toCentre) - radius * radius);
  if (discriminant < 0) return false;
  const double root = std::sqrt(discriminant);
  return meet((half - root) / a) || meet((half + root) / a);
}

/// Infinite if the beam runs along the plane.
BENCH_FLAT double crossPlane(const Beam& beam, Double3 corner, Double3 normal) {
  const double slope = dot(normal, beam.direction);
  return std::abs(slope) < 1e-8 ? kInfinity : dot(normal, corner - beam.origin) / slope;
}

/// Where smoke scatters the beam within the range, or else infinity.
BENCH_FLAT double crossSmoke(const Beam& beam, Range inside, double density, RandomStream& stream) {
  if (inside.max <= inside.min) return kInfinity;
  const double flight = -std::log(1 - stream.uniformDouble()) / (density * length(beam.direction));
  return flight > inside.max - inside.min ? kInfinity : inside.min + flight;
}

BENCH_FLAT Double3 randomDirection(RandomStream& stream) {
  while (true) {
    const Double3 v = {2 * stream.uniformDouble() - 1, 2 * stream.uniformDouble() - 1,
                       2 * stream.uniformDouble() - 1};
    if (dot(v, v) > 1e-12 && dot(v, v) <= 1) return normalized(v);
  }
}

BENCH_FLAT Double3 offMatte(Double3 normal, Double3 random) {
  const Double3 direction = normal + random;
  return dot(direction, direction) < 1e-16 ? normal : direction;
}

BENCH_FLAT Double3 offMetal(double fuzz, Double3 incoming, Double3 normal, Double3 random) {
  return mirrored(normalized(incoming), normal) + fuzz * random;
}

BENCH_FLAT Double3 throughGlass(double index, Double3 direction, Double3 normal, bool isEntering,
                                RandomStream& stream) {
  const double ratio = isEntering ? 1 / index : index;
  const Double3 incoming = normalized(direction);
  const double cosine = lesser(-dot(incoming, normal), 1.0);
  const double squared = 1 - ratio * ratio * (1 - cosine * cosine);
  const double root = (1 - index) / (1 + index);
  const double m = 1 - cosine;
  const double reflectance = root * root + (1 - root * root) * m * m * m * m * m;
  if (squared < 0 || stream.uniformDouble() < reflectance) return mirrored(incoming, normal);
  return ratio * incoming + (ratio * cosine - std::sqrt(squared)) * normal;
}

BENCH_FLAT Double3 veinsAt(Double3 colour, double frequency, Double3 point) {
  const Double3 p = frequency * point;
  return (0.6 + 0.4 * std::sin(p.x + p.y + 2 * std::sin(p.z))) * colour;
}

struct View {
  static constexpr int kChannels = 3;

  BENCH_FLAT int rows() const { return size; }
  BENCH_FLAT int columns() const { return size; }
  std::size_t pixels() const { return static_cast<std::size_t>(size) * size; }

  /// Writes the mean of `trace(beam, stream)`.
  template <class Trace>
  BENCH_FLAT void shade(float* film, int row, int column, const Trace& trace) const {
    const int index = row * size + column;
    RandomStream stream(seed, index);
    Double3 sum;
    for (int i = 0; i < samples; ++i) {
      const double x = column + stream.uniformDouble();
      const double y = row + stream.uniformDouble();
      sum = sum + trace(Beam{eye, topLeft + x * right + y * down}, stream);
    }
    float* pixel = &film[static_cast<std::size_t>(index) * kChannels];
    pixel[0] = static_cast<float>(sum.x / samples);
    pixel[1] = static_cast<float>(sum.y / samples);
    pixel[2] = static_cast<float>(sum.z / samples);
  }

  Double3 eye, topLeft, right, down;
  int size, samples;
  std::uint64_t seed;
};

}  // namespace bench::room
