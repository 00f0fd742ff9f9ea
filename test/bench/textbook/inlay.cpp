// The textbook tracer with the sample's classes and scene.
#include <inlay/runtime.hpp>

#include <memory>
#include <span>
#include <vector>

#include "textbook/layout.hpp"
#include "textbook/room.hpp"

double textbook::randomDouble() { return inlay::random_stream().uniform_double(); }

namespace bench::room {

using textbook::Colour;

INLAY_ENTRY_POINT void render(const textbook::Hittable& world, const textbook::Camera& camera, int samples,
                              std::span<Colour> picture) {
  inlay::parallel_for(camera.size(), camera.size(), [&](int row, int column) {
    picture[row * camera.size() + column] = camera.pixelColour(world, row, column, samples);
  });
}

namespace {

std::span<const float> channelsOf(std::span<const Colour> picture) {
  const std::span<float> room = staging(3 * picture.size());
  for (std::size_t i = 0; i < room.size(); ++i)
    room[i] = static_cast<float>(picture[i / 3][static_cast<int>(i % 3)]);
  return room;
}

/// `kernel` takes the arguments after the scene.
template <class Kernel>
Contender tracing(Device device, const Kernel& kernel) {
  const View view = viewFor(device);
  const textbook::Camera camera = textbook::makeCamera(view.size);
  const auto run = [=](auto& picture) {
    inlay::seed_random_stream(view.seed);
    kernel(camera, view.samples, picture);
  };
  if (device == Device::Cpu) {
    const auto picture = std::make_shared<std::vector<Colour>>(view.pixels());
    return {[=] { run(*picture); }, [=] { return channelsOf(*picture); }};
  }
  const auto picture = std::make_shared<inlay::Buffer<Colour>>(view.pixels());
  return {[=] { run(*picture); }, [=] { return channelsOf(picture->toVector()); }};
}

Contender make(Device device) {
  static const textbook::HittableList kRoom = textbook::makeRoom();
  const inlay::Resident<textbook::Hittable> world(kRoom);
  return tracing(device, [=](auto&... rest) { inlay::launch<render>(world, rest...); });
}

Contender makeSpecialised(Device device) {
  return tracing(device, inlay::specialize<render>(textbook::makeRoom()));
}

// A path that grazes a surface may turn another way by rounding, though rarely in doubles.
const bool kAdded = addWorkload("textbook", {.absolute = 1e-6f, .relative = 1e-4f, .outliers = 0.002}) &&
                    addContender("textbook", "inlay", make) &&
                    addContender("textbook", "specialised", makeSpecialised);

}  // namespace
}  // namespace bench::room
