// The path tracer with the sample's classes.
#include <inlay/runtime.hpp>

#include <memory>
#include <span>
#include <vector>

#include "harness/contender.hpp"
#include "pathtracer/objects.hpp"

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

std::span<const float> channelsOf(std::span<const Colour> film) {
  const std::span<float> room = staging(3 * film.size());
  for (std::size_t i = 0; i < room.size(); ++i) room[i] = film[i / 3].along(static_cast<int>(i % 3));
  return room;
}

/// `kernel` takes the arguments after the scene.
template <class Kernel>
Contender tracing(Device device, const Kernel& kernel) {
  const Exposure exposure = exposureFor(device);
  const Camera camera = cameraOf(exposure.lens);
  const auto run = [=](auto& film) {
    inlay::seed_random_stream(exposure.seed);
    kernel(camera, exposure.samples, film);
  };
  if (device == Device::Cpu) {
    const auto film = std::make_shared<std::vector<Colour>>(exposure.pixels());
    return {[=] { run(*film); }, [=] { return channelsOf(*film); }};
  }
  const auto film = std::make_shared<inlay::Buffer<Colour>>(exposure.pixels());
  return {[=] { run(*film); }, [=] { return channelsOf(film->toVector()); }};
}

Contender make(Device device) {
  static const Scene kScene = makeScene();
  const inlay::Resident scene(kScene);
  return tracing(device, [=](auto&... rest) { inlay::launch<expose>(scene, rest...); });
}

Contender makeSpecialised(Device device) { return tracing(device, inlay::specialize<expose>(makeScene())); }

// A path that grazes a surface may turn another way by rounding.
const bool kAdded = addWorkload("pathtracer", {.absolute = 1e-4f, .relative = 0.01f, .outliers = 0.03}) &&
                    addContender("pathtracer", "inlay", make) &&
                    addContender("pathtracer", "specialised", makeSpecialised);

}  // namespace
}  // namespace bench::tracer
