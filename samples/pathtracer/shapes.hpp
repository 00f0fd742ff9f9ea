// What rays can hit. A group of shapes is a shape, and so is a tree of them.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "geometry.hpp"
#include "materials.hpp"

class Shape {
 public:
  virtual ~Shape() = default;
  virtual Bounds bounds() const = 0;

  /// Replaces `nearest` if the ray meets this shape before it.
  virtual void intersect(const Ray& ray, Hit& nearest) const = 0;

 protected:
  /// Keeps a ray from meeting the surface that it has just left.
  static constexpr float kClearance = 2e-3f;
};

class Sphere : public Shape {
 public:
  Sphere(Vec3 centre, float radius, std::shared_ptr<Material> material)
      : centre_(centre), radius_(radius), material_(std::move(material)) {}

  Bounds bounds() const override {
    const Vec3 reach = {radius_, radius_, radius_};
    return {centre_ - reach, centre_ + reach};
  }

  void intersect(const Ray& ray, Hit& nearest) const override {
    const float middle = dot(centre_ - ray.origin, ray.direction);
    const Vec3 miss = ray.at(middle) - centre_;
    const float squared = radius_ * radius_ - dot(miss, miss);
    if (squared < 0) return;
    const float halfChord = std::sqrt(squared);
    const float distance = middle - halfChord > kClearance ? middle - halfChord : middle + halfChord;
    if (distance <= kClearance || distance >= nearest.distance) return;
    const Vec3 point = ray.at(distance);
    nearest = {distance, point, normalized(point - centre_), material_};
  }

 private:
  Vec3 centre_;
  float radius_;
  std::shared_ptr<Material> material_;
};

/// A level disc round the origin.
class Floor : public Shape {
 public:
  Floor(float radius, std::shared_ptr<Material> material) : radius_(radius), material_(std::move(material)) {}

  Bounds bounds() const override {
    return {{-radius_, -kClearance, -radius_}, {radius_, kClearance, radius_}};
  }

  void intersect(const Ray& ray, Hit& nearest) const override {
    const float distance = -ray.origin.y * ray.inverse.y;
    if (distance > kClearance && distance < nearest.distance) {
      const Vec3 point = ray.at(distance);
      if (length(point) < radius_) nearest = {distance, point, {0, 1, 0}, material_};
    }
  }

 private:
  float radius_;
  std::shared_ptr<Material> material_;
};

class Group : public Shape {
 public:
  explicit Group(std::vector<std::shared_ptr<Shape>> members) : members_(std::move(members)) {}

  Bounds bounds() const override {
    Bounds all = members_.at(0)->bounds();
    for (const auto& member : members_) all = all.joined(member->bounds());
    return all;
  }

  void intersect(const Ray& ray, Hit& nearest) const override {
    for (const auto& member : members_) member->intersect(ray, nearest);
  }

 private:
  std::vector<std::shared_ptr<Shape>> members_;
};

/// A node of a bounding-volume tree: a ray that misses its box skips both halves.
class Tree : public Shape {
 public:
  Tree(std::shared_ptr<Shape> left, std::shared_ptr<Shape> right)
      : bounds_(left->bounds().joined(right->bounds())), left_(std::move(left)), right_(std::move(right)) {}

  /// Halves the shapes along their longest axis, again and again. There must be at least one.
  static std::shared_ptr<Shape> over(std::span<std::shared_ptr<Shape>> shapes) {
    if (shapes.size() == 1) return shapes.front();
    const int axis = Group({shapes.begin(), shapes.end()}).bounds().longestAxis();
    std::ranges::sort(shapes, {}, [&](const auto& shape) { return shape->bounds().centre().along(axis); });
    const std::size_t half = shapes.size() / 2;
    return std::make_shared<Tree>(over(shapes.first(half)), over(shapes.subspan(half)));
  }

  Bounds bounds() const override { return bounds_; }

  void intersect(const Ray& ray, Hit& nearest) const override {
    if (!bounds_.isCrossedBy(ray, nearest.distance)) return;
    left_->intersect(ray, nearest);
    right_->intersect(ray, nearest);
  }

 private:
  Bounds bounds_;
  std::shared_ptr<Shape> left_, right_;
};
