// Lists and trees of hittables, and boxes as lists of quads.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "hittable.hpp"
#include "shapes.hpp"

namespace textbook {

class HittableList : public Hittable {
 public:
  void add(std::shared_ptr<Hittable> object) {
    box_.include(object->boundingBox());
    objects_.push_back(std::move(object));
  }

  bool hit(const Ray& ray, Interval range, HitRecord& record) const override {
    HitRecord scratch;
    bool isHit = false;
    for (const auto& object : objects_) {
      if (object->hit(ray, range, scratch)) {
        isHit = true;
        range.max = scratch.t;
        record = scratch;
      }
    }
    return isHit;
  }

  Aabb boundingBox() const override { return box_; }

 private:
  std::vector<std::shared_ptr<Hittable>> objects_;
  Aabb box_;
};

/// A node of a bounding volume hierarchy.
class BvhNode : public Hittable {
 public:
  /// Reorders the objects, of which there must be at least two.
  explicit BvhNode(std::span<std::shared_ptr<Hittable>> objects) {
    for (const auto& object : objects) box_.include(object->boundingBox());
    const int axis = box_.longestAxis();
    std::ranges::sort(objects, {}, [=](const auto& object) { return object->boundingBox().along(axis).min; });
    left_ = over(objects.first(objects.size() / 2));
    right_ = over(objects.subspan(objects.size() / 2));
  }

  bool hit(const Ray& ray, Interval range, HitRecord& record) const override {
    if (!box_.hit(ray, range)) return false;
    const bool isLeftHit = left_->hit(ray, range, record);
    const bool isRightHit = right_->hit(ray, {range.min, isLeftHit ? record.t : range.max}, record);
    return isLeftHit || isRightHit;
  }

  Aabb boundingBox() const override { return box_; }

 private:
  static std::shared_ptr<Hittable> over(std::span<std::shared_ptr<Hittable>> objects) {
    return objects.size() == 1 ? objects.front() : std::make_shared<BvhNode>(objects);
  }

  std::shared_ptr<Hittable> left_, right_;
  Aabb box_;
};

inline std::shared_ptr<Hittable> makeBox(const Point& low, const Vec3& size,
                                         const std::shared_ptr<Material>& material) {
  const Vec3 edges[] = {{size.x(), 0, 0}, {0, size.y(), 0}, {0, 0, size.z()}};
  auto sides = std::make_shared<HittableList>();
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3& u = edges[(axis + 1) % 3];
    const Vec3& v = edges[(axis + 2) % 3];
    sides->add(std::make_shared<Quad>(low, v, u, material));
    sides->add(std::make_shared<Quad>(low + edges[axis], u, v, material));
  }
  return sides;
}

}  // namespace textbook
