// Spheres and quads.
#pragma once

#include <cmath>
#include <memory>
#include <numbers>
#include <utility>

#include "hittable.hpp"

namespace textbook {

class Sphere : public Hittable {
 public:
  Sphere(const Point& centre, double radius, std::shared_ptr<Material> material)
      : centre_(centre), radius_(radius), material_(std::move(material)) {}

  bool hit(const Ray& ray, Interval range, HitRecord& record) const override {
    const Vec3 toCentre = centre_ - ray.origin();
    const double a = ray.direction().lengthSquared();
    const double half = dot(ray.direction(), toCentre);
    const double discriminant = half * half - a * (toCentre.lengthSquared() - radius_ * radius_);
    if (discriminant < 0) return false;

    const double root = std::sqrt(discriminant);
    double t = (half - root) / a;
    if (!range.surrounds(t)) t = (half + root) / a;
    if (!range.surrounds(t)) return false;

    record.t = t;
    record.point = ray.at(t);
    const Vec3 outward = (record.point - centre_) / radius_;
    record.setNormal(ray, outward);
    record.u = 0.5 + std::atan2(outward.z(), outward.x()) / (2 * std::numbers::pi);
    record.v = 0.5 + outward.y() / 2;
    record.material = material_;
    return true;
  }

  Aabb boundingBox() const override {
    const Vec3 reach(radius_, radius_, radius_);
    Aabb box;
    box.include(centre_ - reach);
    box.include(centre_ + reach);
    return box;
  }

 private:
  Point centre_;
  double radius_;
  std::shared_ptr<Material> material_;
};

/// A parallelogram, from one corner and the two sides that start there.
class Quad : public Hittable {
 public:
  Quad(const Point& corner, const Vec3& u, const Vec3& v, std::shared_ptr<Material> material)
      : corner_(corner),
        u_(u),
        v_(v),
        normal_(unit(cross(u, v))),
        dual_(normal_ / cross(u, v).length()),
        material_(std::move(material)) {}

  bool hit(const Ray& ray, Interval range, HitRecord& record) const override {
    const double slope = dot(normal_, ray.direction());
    if (std::abs(slope) < 1e-8) return false;
    const double t = dot(normal_, corner_ - ray.origin()) / slope;
    if (!range.surrounds(t)) return false;

    const Point point = ray.at(t);
    const double u = dot(dual_, cross(point - corner_, v_));
    const double v = dot(dual_, cross(u_, point - corner_));
    const Interval side = {0, 1};
    if (!side.contains(u) || !side.contains(v)) return false;

    record.t = t;
    record.point = point;
    record.setNormal(ray, normal_);
    record.u = u;
    record.v = v;
    record.material = material_;
    return true;
  }

  Aabb boundingBox() const override {
    Aabb box;
    for (const Point& point : {corner_, corner_ + u_, corner_ + v_, corner_ + u_ + v_}) box.include(point);
    return box;
  }

 private:
  Point corner_;
  Vec3 u_, v_, normal_;
  Vec3 dual_;  // the normal over the area, which turns cross products into coordinates
  std::shared_ptr<Material> material_;
};

}  // namespace textbook
