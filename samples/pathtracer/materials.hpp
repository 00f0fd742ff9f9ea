// What surfaces do with light.
#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "geometry.hpp"
#include "sampling.hpp"
#include "textures.hpp"

class Material;

struct Hit {
  float distance = 1e9f;
  Vec3 point;
  Vec3 normal;  // points out of the shape
  std::shared_ptr<Material> material;
};

struct Bounce {
  Vec3 direction;
  Colour filter;
};

class Material {
 public:
  virtual ~Material() = default;
  virtual Colour glow() const { return {}; }

  /// Where the path goes on, unless it ends here.
  virtual std::optional<Bounce> bounce(Vec3 incoming, const Hit& hit) const = 0;

 protected:
  static Vec3 mirrored(Vec3 incoming, Vec3 normal) { return incoming - 2 * dot(incoming, normal) * normal; }

  /// Schlick's approximation of the light that glass or varnish reflects.
  static float reflectance(float cosine) {
    const float m = 1 - cosine;
    return 0.04f + 0.96f * m * m * m * m * m;
  }
};

class Matte : public Material {
 public:
  explicit Matte(std::shared_ptr<Texture> texture) : texture_(std::move(texture)) {}

  std::optional<Bounce> bounce(Vec3, const Hit& hit) const override {
    // Just under 1, so that the sum is never zero.
    return Bounce{hit.normal + 0.999f * randomDirection(), texture_->at(hit.point)};
  }

 private:
  std::shared_ptr<Texture> texture_;
};

class Metal : public Material {
 public:
  Metal(Colour tint, float roughness) : tint_(tint), roughness_(roughness) {}

  std::optional<Bounce> bounce(Vec3 incoming, const Hit& hit) const override {
    const Vec3 direction = mirrored(incoming, hit.normal) + roughness_ * randomDirection();
    if (dot(direction, hit.normal) <= 0) return std::nullopt;
    return Bounce{direction, tint_};
  }

 private:
  Colour tint_;
  float roughness_;
};

class Glass : public Material {
 public:
  explicit Glass(float index) : index_(index) {}

  std::optional<Bounce> bounce(Vec3 incoming, const Hit& hit) const override {
    const bool isEntering = dot(incoming, hit.normal) < 0;
    const Vec3 normal = isEntering ? hit.normal : -1 * hit.normal;
    const float ratio = isEntering ? 1 / index_ : index_;
    const float cosine = -dot(incoming, normal);
    const float squared = 1 - ratio * ratio * (1 - cosine * cosine);
    const Colour clear = {1, 1, 1};
    if (squared < 0 || randomUnit() < reflectance(cosine)) return Bounce{mirrored(incoming, normal), clear};
    return Bounce{ratio * incoming + (ratio * cosine - std::sqrt(squared)) * normal, clear};
  }

 private:
  float index_;
};

/// A clear coat over any other material.
class Varnished : public Material {
 public:
  explicit Varnished(std::shared_ptr<Material> base) : base_(std::move(base)) {}

  std::optional<Bounce> bounce(Vec3 incoming, const Hit& hit) const override {
    if (randomUnit() < reflectance(std::abs(dot(incoming, hit.normal)))) {
      return Bounce{mirrored(incoming, hit.normal), {1, 1, 1}};
    }
    return base_->bounce(incoming, hit);
  }

 private:
  std::shared_ptr<Material> base_;
};

class Lamp : public Material {
 public:
  explicit Lamp(Colour light) : light_(light) {}

  Colour glow() const override { return light_; }
  std::optional<Bounce> bounce(Vec3, const Hit&) const override { return std::nullopt; }

 private:
  Colour light_;
};
