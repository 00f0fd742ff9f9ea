// Vectors, rays and bounding boxes.
#pragma once

#include <algorithm>
#include <cmath>

struct Vec3 {
  float x = 0, y = 0, z = 0;

  float along(int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

using Colour = Vec3;

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Vec3 operator*(float s, Vec3 v) { return {s * v.x, s * v.y, s * v.z}; }
inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline float length(Vec3 v) { return std::sqrt(dot(v, v)); }
inline Vec3 normalized(Vec3 v) { return (1 / length(v)) * v; }
inline Vec3 mix(Vec3 a, Vec3 b, float share) { return a + share * (b - a); }

struct Ray {
  Ray(Vec3 from, Vec3 towards)
      : origin(from),
        direction(normalized(towards)),
        inverse{1 / direction.x, 1 / direction.y, 1 / direction.z} {}

  Vec3 at(float distance) const { return origin + distance * direction; }

  Vec3 origin;
  Vec3 direction;  // of length 1
  Vec3 inverse;    // of each component of the direction
};

struct Bounds {
  Vec3 low, high;

  Vec3 centre() const { return mix(low, high, 0.5f); }

  int longestAxis() const {
    const Vec3 size = high - low;
    return size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
  }

  Bounds joined(const Bounds& other) const {
    return {{std::min(low.x, other.low.x), std::min(low.y, other.low.y), std::min(low.z, other.low.z)},
            {std::max(high.x, other.high.x), std::max(high.y, other.high.y), std::max(high.z, other.high.z)}};
  }

  bool isCrossedBy(const Ray& ray, float within) const {
    const Vec3 a = (low - ray.origin) * ray.inverse;
    const Vec3 b = (high - ray.origin) * ray.inverse;
    const float entry = std::max({std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)});
    const float leave = std::min({std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)});
    return entry <= leave && leave > 0 && entry < within;
  }
};
