// The interface of everything that a ray can hit.
#pragma once

#include <memory>

#include "maths.hpp"

namespace textbook {

class Material;

struct HitRecord {
  Point point;
  Vec3 normal;  // against the ray
  std::shared_ptr<Material> material;
  double t = 0;
  double u = 0;
  double v = 0;
  bool isFrontFace = false;

  void setNormal(const Ray& ray, const Vec3& outward) {
    isFrontFace = dot(ray.direction(), outward) < 0;
    normal = isFrontFace ? outward : -outward;
  }
};

class Hittable {
 public:
  virtual ~Hittable() = default;

  /// Fills in the record with the first hit within the range, if there is one.
  virtual bool hit(const Ray& ray, Interval range, HitRecord& record) const = 0;
  virtual Aabb boundingBox() const = 0;
};

}  // namespace textbook
