// The layout as objects of the sample's classes.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "pathtracer/layout.hpp"
#include "pathtracer/scene.hpp"

namespace bench::tracer {

inline Vec3 vec(Float3 v) { return {v.x, v.y, v.z}; }

inline std::shared_ptr<Texture> textureOf(int index) {
  const Pattern& pattern = layout().patterns[index];
  if (pattern.kind == Pattern::Plain) return std::make_shared<Plain>(vec(pattern.colour));
  if (pattern.kind == Pattern::Marble)
    return std::make_shared<Marble>(vec(pattern.colour), vec(pattern.vein));
  return std::make_shared<Rings>(pattern.width, textureOf(pattern.even), textureOf(pattern.odd));
}

inline std::shared_ptr<Material> materialOf(const Surface& surface,
                                            std::span<std::shared_ptr<Material>> earlier) {
  switch (surface.kind) {
    case Surface::Matte: return std::make_shared<Matte>(textureOf(surface.inner));
    case Surface::Metal: return std::make_shared<Metal>(vec(surface.colour), surface.number);
    case Surface::Glass: return std::make_shared<Glass>(surface.number);
    case Surface::Varnished: return std::make_shared<Varnished>(earlier[surface.inner]);
    case Surface::Lamp: break;
  }
  return std::make_shared<Lamp>(vec(surface.colour));
}

inline Scene makeScene() {
  std::vector<std::shared_ptr<Material>> materials;
  for (const Surface& surface : layout().surfaces) materials.push_back(materialOf(surface, materials));
  std::vector<std::shared_ptr<Shape>> balls;
  for (const Node& node : layout().nodes) {
    if (node.isSphere())
      balls.push_back(std::make_shared<Sphere>(vec(node.low), node.high.x, materials[node.surface]));
  }
  const World world = layout().world();
  const auto floor = std::make_shared<Floor>(world.floorRadius, materials[world.floorSurface]);
  return {std::make_shared<Group>(std::vector<std::shared_ptr<Shape>>{floor, Tree::over(balls)}),
          std::make_shared<EveningSky>(vec(world.sun))};
}

inline Camera cameraOf(const Lens& lens) {
  return {vec(lens.eye), vec(lens.target), lens.pixelSize * static_cast<float>(lens.columns),
          lens.aperture, lens.columns,     lens.rows};
}

}  // namespace bench::tracer
