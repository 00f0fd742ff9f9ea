// The camera, and the light that reaches it.
#pragma once

#include <cmath>
#include <numbers>

#include "hittable.hpp"
#include "materials.hpp"

namespace textbook {

/// A pinhole camera for square pictures.
class Camera {
 public:
  Camera(const Point& eye, const Point& target, double fieldDegrees, int size) : eye_(eye), size_(size) {
    const Vec3 forward = unit(target - eye);
    const double pixel = 2 * std::tan(fieldDegrees * std::numbers::pi / 360) / size;
    right_ = pixel * unit(cross(forward, Vec3(0, 1, 0)));
    down_ = cross(forward, right_);
    topLeft_ = forward - (size / 2.0) * (right_ + down_);
  }

  int size() const { return size_; }

  /// The mean of several random paths.
  Colour pixelColour(const Hittable& world, int row, int column, int samples) const {
    Colour sum;
    for (int i = 0; i < samples; ++i) sum += rayColour(randomRay(row, column), kMaxDepth, world);
    return sum / samples;
  }

 private:
  static constexpr int kMaxDepth = 10;

  Ray randomRay(int row, int column) const {
    const double x = column + randomDouble();
    const double y = row + randomDouble();
    return {eye_, topLeft_ + x * right_ + y * down_};
  }

  Colour rayColour(const Ray& ray, int depth, const Hittable& world) const {
    if (depth == 0) return {};
    HitRecord record;
    if (!world.hit(ray, {1e-3, kInfinity}, record)) return background_;

    const Colour emitted = record.material->emitted(record.u, record.v, record.point);
    Colour attenuation;
    Ray scattered;
    if (!record.material->scatter(ray, record, attenuation, scattered)) return emitted;
    return emitted + attenuation * rayColour(scattered, depth - 1, world);
  }

  Point eye_;
  Vec3 topLeft_, right_, down_;  // the last two span one pixel
  Colour background_ = {0.10, 0.11, 0.14};
  int size_;
};

}  // namespace textbook
