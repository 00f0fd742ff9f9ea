// The scene: a room in the manner of the Cornell box, 100 units each way.
#pragma once

#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "camera.hpp"
#include "groups.hpp"
#include "materials.hpp"
#include "shapes.hpp"
#include "textures.hpp"
#include "wrappers.hpp"

namespace textbook {

inline std::shared_ptr<Hittable> place(std::shared_ptr<Hittable> object, double degrees, const Point& where) {
  return std::make_shared<Translate>(std::make_shared<RotateY>(std::move(object), degrees), where);
}

/// 300 beads, spread evenly over a sphere.
inline std::shared_ptr<Hittable> makeGlobe(const std::vector<std::shared_ptr<Material>>& materials) {
  constexpr double kGoldenAngle = 2.399963229728653;
  std::vector<std::shared_ptr<Hittable>> beads;
  for (int i = 0; i < 300; ++i) {
    const double y = 1 - (i + 0.5) / 150;
    const double ring = std::sqrt(1 - y * y);
    const Vec3 direction(ring * std::cos(i * kGoldenAngle), y, ring * std::sin(i * kGoldenAngle));
    beads.push_back(std::make_shared<Sphere>(15 * direction, 1.3, materials[i % materials.size()]));
  }
  return std::make_shared<BvhNode>(beads);
}

inline HittableList makeRoom() {
  using std::make_shared;
  const auto white = make_shared<Lambertian>(Colour(0.75, 0.75, 0.72));
  const auto red = make_shared<Lambertian>(Colour(0.70, 0.10, 0.08));
  const auto green = make_shared<Lambertian>(Colour(0.12, 0.50, 0.20));
  const auto blue = make_shared<Lambertian>(Colour(0.10, 0.22, 0.65));
  const auto tiles =
      make_shared<Lambertian>(make_shared<Checker>(8, make_shared<Veined>(Colour(0.35, 0.37, 0.42), 0.7),
                                                   make_shared<SolidColour>(Colour(0.8, 0.8, 0.75))));
  const auto chequered =
      make_shared<Lambertian>(make_shared<Checker>(8, make_shared<SolidColour>(Colour(0.85, 0.45, 0.08)),
                                                   make_shared<SolidColour>(Colour(0.8, 0.8, 0.75))));
  const auto gold = make_shared<Metal>(Colour(0.92, 0.72, 0.32), 0.2);
  const auto steel = make_shared<Metal>(Colour(0.80, 0.84, 0.88), 0.02);
  const auto glass = make_shared<Dielectric>(1.5);
  const auto lamp = make_shared<DiffuseLight>(Colour(6, 5.6, 5));

  const Vec3 x(100, 0, 0);
  const Vec3 y(0, 100, 0);
  const Vec3 z(0, 0, 100);
  std::vector<std::shared_ptr<Hittable>> objects = {
      make_shared<Quad>(Point(), z, x, tiles),
      make_shared<Quad>(y, x, z, white),
      make_shared<Quad>(Point(), x, y, white),
      make_shared<Quad>(Point(), y, z, red),
      make_shared<Quad>(x, z, y, green),
      make_shared<Quad>(Point(25, 99.9, 30), 0.5 * x, 0.45 * z, lamp),
      place(makeBox(Point(), Vec3(27, 60, 27), steel), 25, Point(12, 0, 24)),
      place(makeBox(Point(), Vec3(26, 28, 26), white), -20, Point(62, 0, 20)),
      place(makeGlobe({blue, white, gold}), 40, Point(70, 44.3, 37)),
      make_shared<Sphere>(Point(72, 12, 78), 12, glass),
      make_shared<Sphere>(Point(49, 7, 66), 7, chequered),
  };

  HittableList room;
  room.add(make_shared<BvhNode>(objects));
  room.add(make_shared<ConstantMedium>(place(makeBox(Point(), Vec3(22, 24, 22), white), 30, Point(8, 0, 72)),
                                       0.09, Colour(0.55, 0.75, 0.95)));
  return room;
}

inline Camera makeCamera(int size) { return {Point(50, 50, 240), Point(50, 50, 0), 39, size}; }

}  // namespace textbook
