// Hittables that move another, turn it, or fill it with smoke.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <utility>

#include "hittable.hpp"
#include "materials.hpp"

namespace textbook {

class Translate : public Hittable {
 public:
  Translate(std::shared_ptr<Hittable> object, const Vec3& offset)
      : object_(std::move(object)), offset_(offset) {}

  bool hit(const Ray& ray, Interval range, HitRecord& record) const override {
    const Ray moved(ray.origin() - offset_, ray.direction());
    if (!object_->hit(moved, range, record)) return false;
    record.point += offset_;
    return true;
  }

  Aabb boundingBox() const override {
    Aabb box;
    for (int i = 0; i < 8; ++i) box.include(object_->boundingBox().corner(i) + offset_);
    return box;
  }

 private:
  std::shared_ptr<Hittable> object_;
  Vec3 offset_;
};

class RotateY : public Hittable {
 public:
  RotateY(std::shared_ptr<Hittable> object, double degrees)
      : object_(std::move(object)),
        sine_(std::sin(degrees * std::numbers::pi / 180)),
        cosine_(std::cos(degrees * std::numbers::pi / 180)) {}

  bool hit(const Ray& ray, Interval range, HitRecord& record) const override {
    const Ray turned(toObject(ray.origin()), toObject(ray.direction()));
    if (!object_->hit(turned, range, record)) return false;
    record.point = toWorld(record.point);
    record.normal = toWorld(record.normal);
    return true;
  }

  Aabb boundingBox() const override {
    Aabb box;
    for (int i = 0; i < 8; ++i) box.include(toWorld(object_->boundingBox().corner(i)));
    return box;
  }

 private:
  Vec3 toObject(const Vec3& v) const {
    return {cosine_ * v.x() - sine_ * v.z(), v.y(), sine_ * v.x() + cosine_ * v.z()};
  }

  Vec3 toWorld(const Vec3& v) const {
    return {cosine_ * v.x() + sine_ * v.z(), v.y(), cosine_ * v.z() - sine_ * v.x()};
  }

  std::shared_ptr<Hittable> object_;
  double sine_, cosine_;
};

/// Smoke of even density, inside a convex boundary.
class ConstantMedium : public Hittable {
 public:
  ConstantMedium(std::shared_ptr<Hittable> boundary, double density, const Colour& albedo)
      : boundary_(std::move(boundary)), density_(density), phase_(std::make_shared<Isotropic>(albedo)) {}

  bool hit(const Ray& ray, Interval range, HitRecord& record) const override {
    HitRecord entry;
    HitRecord leave;
    if (!boundary_->hit(ray, {-kInfinity, kInfinity}, entry)) return false;
    if (!boundary_->hit(ray, {entry.t + 1e-4, kInfinity}, leave)) return false;
    const Interval inside = {std::max(entry.t, range.min), std::min(leave.t, range.max)};
    if (inside.size() <= 0) return false;

    const double flight = -std::log(1 - randomDouble()) / (density_ * ray.direction().length());
    if (flight > inside.size()) return false;

    record.t = inside.min + flight;
    record.point = ray.at(record.t);
    record.material = phase_;  // which needs no normal
    return true;
  }

  Aabb boundingBox() const override { return boundary_->boundingBox(); }

 private:
  std::shared_ptr<Hittable> boundary_;
  double density_;
  std::shared_ptr<Material> phase_;
};

}  // namespace textbook
