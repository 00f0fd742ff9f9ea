// Vectors, rays, intervals, boxes and random numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace textbook {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

class Vec3 {
 public:
  Vec3() = default;
  Vec3(double x, double y, double z) : e_{x, y, z} {}

  double x() const { return e_[0]; }
  double y() const { return e_[1]; }
  double z() const { return e_[2]; }
  double operator[](int axis) const { return e_[axis]; }

  Vec3 operator-() const { return {-x(), -y(), -z()}; }

  Vec3& operator+=(const Vec3& other) {
    for (int axis = 0; axis < 3; ++axis) e_[axis] += other[axis];
    return *this;
  }

  double lengthSquared() const { return x() * x() + y() * y() + z() * z(); }
  double length() const { return std::sqrt(lengthSquared()); }

 private:
  double e_[3] = {};
};

using Point = Vec3;
using Colour = Vec3;

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x() + b.x(), a.y() + b.y(), a.z() + b.z()}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x() - b.x(), a.y() - b.y(), a.z() - b.z()}; }
inline Vec3 operator*(const Vec3& a, const Vec3& b) { return {a.x() * b.x(), a.y() * b.y(), a.z() * b.z()}; }
inline Vec3 operator*(double s, const Vec3& v) { return {s * v.x(), s * v.y(), s * v.z()}; }
inline Vec3 operator/(const Vec3& v, double s) { return (1 / s) * v; }
inline double dot(const Vec3& a, const Vec3& b) { return a.x() * b.x() + a.y() * b.y() + a.z() * b.z(); }
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y() * b.z() - a.z() * b.y(), a.z() * b.x() - a.x() * b.z(), a.x() * b.y() - a.y() * b.x()};
}
inline Vec3 unit(const Vec3& v) { return v / v.length(); }

/// In [0, 1). The program chooses the generator.
double randomDouble();

inline Vec3 randomUnitVector() {
  while (true) {
    const Vec3 v = {2 * randomDouble() - 1, 2 * randomDouble() - 1, 2 * randomDouble() - 1};
    if (v.lengthSquared() > 1e-12 && v.lengthSquared() <= 1) return unit(v);
  }
}

class Ray {
 public:
  Ray() = default;
  Ray(const Point& origin, const Vec3& direction) : origin_(origin), direction_(direction) {}

  const Point& origin() const { return origin_; }
  const Vec3& direction() const { return direction_; }
  Point at(double t) const { return origin_ + t * direction_; }

 private:
  Point origin_;
  Vec3 direction_;  // of any length
};

/// Empty by default.
struct Interval {
  double min = kInfinity;
  double max = -kInfinity;

  double size() const { return max - min; }
  bool contains(double x) const { return min <= x && x <= max; }
  bool surrounds(double x) const { return min < x && x < max; }
};

/// An axis-aligned bounding box, empty by default.
class Aabb {
 public:
  const Interval& along(int axis) const { return sides_[axis]; }

  /// With a margin, so that a flat shape's box has a volume.
  void include(const Point& point) {
    constexpr double kMargin = 1e-4;
    for (int axis = 0; axis < 3; ++axis) widen(axis, {point[axis] - kMargin, point[axis] + kMargin});
  }

  void include(const Aabb& other) {
    for (int axis = 0; axis < 3; ++axis) widen(axis, other.along(axis));
  }

  /// Numbered from 0 to 7.
  Point corner(int number) const {
    const auto end = [&](int axis) { return (number >> axis) % 2 == 0 ? along(axis).min : along(axis).max; };
    return {end(0), end(1), end(2)};
  }

  int longestAxis() const {
    const int longer = along(0).size() > along(1).size() ? 0 : 1;
    return along(longer).size() > along(2).size() ? longer : 2;
  }

  bool hit(const Ray& ray, Interval range) const {
    for (int axis = 0; axis < 3; ++axis) {
      const double inverse = 1 / ray.direction()[axis];
      double entry = (along(axis).min - ray.origin()[axis]) * inverse;
      double leave = (along(axis).max - ray.origin()[axis]) * inverse;
      if (inverse < 0) std::swap(entry, leave);
      range = {std::max(range.min, entry), std::min(range.max, leave)};
      if (range.max <= range.min) return false;
    }
    return true;
  }

 private:
  void widen(int axis, const Interval& other) {
    sides_[axis] = {std::min(sides_[axis].min, other.min), std::max(sides_[axis].max, other.max)};
  }

  Interval sides_[3];
};

}  // namespace textbook
