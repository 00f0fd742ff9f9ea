// The path tracer with the sample's classes.
#include <inlay/runtime.hpp>

#include <memory>
#include <span>
#include <vector>

#include "harness/contender.hpp"
#include "pathtracer/layout.hpp"
#include "pathtracer/scene.hpp"

float randomUnit() { return inlay::random_stream().uniform_float(); }

INLAY_ENTRY_POINT void expose(const Scene& scene, const Camera& camera, int samples, std::span<Colour> film) {
  inlay::parallel_for(camera.rows(), camera.columns(), [&](int row, int column) {
    Colour& pixel = film[row * camera.columns() + column];
    for (int i = 0; i < samples; ++i) {
      pixel = pixel + scene.trace(camera.randomRay(row, column), bench::tracer::kBounces);
    }
  });
}

namespace bench::tracer {
namespace {

using std::make_shared;

Vec3 vec(Float3 v) { return {v.x, v.y, v.z}; }

std::shared_ptr<Texture> textureOf(int index) {
  const Pattern& pattern = layout().patterns[index];
  if (pattern.kind == Pattern::Plain) return make_shared<Plain>(vec(pattern.colour));
  if (pattern.kind == Pattern::Marble) return make_shared<Marble>(vec(pattern.colour), vec(pattern.vein));
  return make_shared<Rings>(pattern.width, textureOf(pattern.even), textureOf(pattern.odd));
}

std::shared_ptr<Material> materialOf(const Surface& surface, std::span<std::shared_ptr<Material>> earlier) {
  switch (surface.kind) {
    case Surface::Matte: return make_shared<Matte>(textureOf(surface.inner));
    case Surface::Metal: return make_shared<Metal>(vec(surface.colour), surface.number);
    case Surface::Glass: return make_shared<Glass>(surface.number);
    case Surface::Varnished: return make_shared<Varnished>(earlier[surface.inner]);
    case Surface::Lamp: break;
  }
  return make_shared<Lamp>(vec(surface.colour));
}

Scene makeScene() {
  std::vector<std::shared_ptr<Material>> materials;
  for (const Surface& surface : layout().surfaces) materials.push_back(materialOf(surface, materials));
  std::vector<std::shared_ptr<Shape>> balls;
  for (const Node& node : layout().nodes) {
    if (node.isSphere())
      balls.push_back(make_shared<Sphere>(vec(node.low), node.high.x, materials[node.surface]));
  }
  const World world = layout().world();
  const auto floor = make_shared<Floor>(world.floorRadius, materials[world.floorSurface]);
  return {make_shared<Group>(std::vector<std::shared_ptr<Shape>>{floor, Tree::over(balls)}),
          make_shared<EveningSky>(vec(world.sun))};
}

std::span<const float> channelsOf(std::span<const Colour> film) {
  const std::span<float> room = staging(3 * film.size());
  for (std::size_t i = 0; i < room.size(); ++i) room[i] = film[i / 3].along(static_cast<int>(i % 3));
  return room;
}

Contender make(Device device) {
  static const Scene kScene = makeScene();
  const inlay::Resident scene(kScene);
  const Exposure exposure = exposureFor(device);
  const Lens& lens = exposure.lens;
  const Camera camera(vec(lens.eye), vec(lens.target), lens.pixelSize * static_cast<float>(lens.columns),
                      lens.aperture, lens.columns, lens.rows);
  const auto run = [=](auto& film) {
    inlay::seed_random_stream(exposure.seed);
    inlay::launch<expose>(scene, camera, exposure.samples, film);
  };
  if (device == Device::Cpu) {
    const auto film = make_shared<std::vector<Colour>>(exposure.pixels());
    return {[=] { run(*film); }, [=] { return channelsOf(*film); }};
  }
  const auto film = make_shared<inlay::Buffer<Colour>>(exposure.pixels());
  return {[=] { run(*film); }, [=] { return channelsOf(film->toVector()); }};
}

// A path that grazes a surface may turn another way by rounding.
const bool kAdded = addWorkload("pathtracer", {.absolute = 1e-4f, .relative = 0.01f, .outliers = 0.03}) &&
                    addContender("pathtracer", "inlay", make);

}  // namespace
}  // namespace bench::tracer
