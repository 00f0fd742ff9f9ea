// What surfaces and smoke do with light.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "hittable.hpp"
#include "textures.hpp"

namespace textbook {

inline Vec3 reflect(const Vec3& v, const Vec3& normal) { return v - 2 * dot(v, normal) * normal; }

class Material {
 public:
  virtual ~Material() = default;
  virtual Colour emitted(double /*u*/, double /*v*/, const Point&) const { return {}; }

  /// False if the ray is absorbed.
  virtual bool scatter(const Ray&, const HitRecord&, Colour& /*attenuation*/, Ray& /*scattered*/) const {
    return false;
  }
};

class Lambertian : public Material {
 public:
  explicit Lambertian(std::shared_ptr<Texture> albedo) : albedo_(std::move(albedo)) {}
  explicit Lambertian(const Colour& albedo) : albedo_(std::make_shared<SolidColour>(albedo)) {}

  bool scatter(const Ray&, const HitRecord& record, Colour& attenuation, Ray& scattered) const override {
    Vec3 direction = record.normal + randomUnitVector();
    if (direction.lengthSquared() < 1e-16) direction = record.normal;
    scattered = Ray(record.point, direction);
    attenuation = albedo_->value(record.u, record.v, record.point);
    return true;
  }

 private:
  std::shared_ptr<Texture> albedo_;
};

class Metal : public Material {
 public:
  Metal(const Colour& albedo, double fuzz) : albedo_(albedo), fuzz_(fuzz) {}

  bool scatter(const Ray& ray, const HitRecord& record, Colour& attenuation, Ray& scattered) const override {
    scattered = Ray(record.point, reflect(unit(ray.direction()), record.normal) + fuzz_ * randomUnitVector());
    attenuation = albedo_;
    return dot(scattered.direction(), record.normal) > 0;
  }

 private:
  Colour albedo_;
  double fuzz_;
};

class Dielectric : public Material {
 public:
  explicit Dielectric(double index) : index_(index) {}

  bool scatter(const Ray& ray, const HitRecord& record, Colour& attenuation, Ray& scattered) const override {
    const double ratio = record.isFrontFace ? 1 / index_ : index_;
    const Vec3 incoming = unit(ray.direction());
    const double cosine = std::min(-dot(incoming, record.normal), 1.0);
    const double squared = 1 - ratio * ratio * (1 - cosine * cosine);  // the refracted ray's cosine
    if (squared < 0 || randomDouble() < reflectance(cosine)) {
      scattered = Ray(record.point, reflect(incoming, record.normal));
    } else {
      scattered = Ray(record.point, ratio * incoming + (ratio * cosine - std::sqrt(squared)) * record.normal);
    }
    attenuation = Colour(1, 1, 1);
    return true;
  }

 private:
  /// Schlick's approximation.
  double reflectance(double cosine) const {
    const double root = (1 - index_) / (1 + index_);
    return root * root + (1 - root * root) * std::pow(1 - cosine, 5);
  }

  double index_;
};

class DiffuseLight : public Material {
 public:
  explicit DiffuseLight(const Colour& light) : light_(std::make_shared<SolidColour>(light)) {}

  Colour emitted(double u, double v, const Point& point) const override { return light_->value(u, v, point); }

 private:
  std::shared_ptr<Texture> light_;
};

/// Scatters equally in all directions.
class Isotropic : public Material {
 public:
  explicit Isotropic(const Colour& albedo) : albedo_(std::make_shared<SolidColour>(albedo)) {}

  bool scatter(const Ray&, const HitRecord& record, Colour& attenuation, Ray& scattered) const override {
    scattered = Ray(record.point, randomUnitVector());
    attenuation = albedo_->value(record.u, record.v, record.point);
    return true;
  }

 private:
  std::shared_ptr<Texture> albedo_;
};

}  // namespace textbook
