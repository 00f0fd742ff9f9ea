// The scene, the camera, and the light that passes from one to the other.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "geometry.hpp"
#include "materials.hpp"
#include "sampling.hpp"
#include "shapes.hpp"
#include "textures.hpp"

class Scene {
 public:
  Scene(std::shared_ptr<Shape> world, std::shared_ptr<Texture> sky)
      : world_(std::move(world)), sky_(std::move(sky)) {}

  /// The light that comes back along the ray, by one random path.
  Colour trace(const Ray& ray, int bouncesLeft) const {
    Hit hit;
    world_->intersect(ray, hit);
    if (!hit.material) return sky_->at(ray.direction);

    const Colour glow = hit.material->glow();
    if (bouncesLeft == 0) return glow;
    const std::optional<Bounce> bounce = hit.material->bounce(ray.direction, hit);
    if (!bounce) return glow;
    return glow + bounce->filter * trace(Ray(hit.point, bounce->direction), bouncesLeft - 1);
  }

 private:
  std::shared_ptr<Shape> world_;
  std::shared_ptr<Texture> sky_;
};

/// A thin lens that is focused on its target.
class Camera {
 public:
  Camera(Vec3 eye, Vec3 target, float viewWidth, float aperture, int columns, int rows)
      : eye_(eye),
        target_(target),
        right_(normalized(cross(target - eye, {0, 1, 0}))),
        up_(normalized(cross(right_, target - eye))),
        pixelSize_(viewWidth / static_cast<float>(columns)),
        aperture_(aperture),
        columns_(columns),
        rows_(rows) {}

  int columns() const { return columns_; }
  int rows() const { return rows_; }

  Ray randomRay(int row, int column) const {
    const float x = static_cast<float>(2 * column - columns_) / 2 + randomUnit();
    const float y = static_cast<float>(rows_ - 2 * row) / 2 - randomUnit();
    const Vec3 lens = aperture_ * randomInDisc();
    const Vec3 origin = eye_ + lens.x * right_ + lens.y * up_;
    return {origin, target_ + pixelSize_ * (x * right_ + y * up_) - origin};
  }

 private:
  Vec3 eye_, target_, right_, up_;
  float pixelSize_, aperture_;
  int columns_, rows_;
};
