// The path tracer sample's own classes, with ordinary virtual calls under OpenMP.
#include "harness/pixels.hpp"
#include "harness/thread_stream.hpp"
#include "pathtracer/objects.hpp"

float randomUnit() { return bench::threadStream.uniformFloat(); }

namespace bench::tracer {
namespace {

struct CameraExposure : Exposure {
  void shade(float* film, int row, int column, const Scene* scene) const {
    const int index = row * columns() + column;
    threadStream = RandomStream(seed, index);
    float* pixel = &film[static_cast<std::size_t>(index) * kChannels];
    Colour sum = {pixel[0], pixel[1], pixel[2]};
    for (int i = 0; i < samples; ++i) sum = sum + scene->trace(camera.randomRay(row, column), kBounces);
    for (int channel = 0; channel < kChannels; ++channel) pixel[channel] = sum.along(channel);
  }

  Camera camera;
};

Contender make(Device device) {
  static const Scene kScene = makeScene();
  const Exposure exposure = exposureFor(device);
  return shadeOnHost(CameraExposure{exposure, cameraOf(exposure.lens)}, &kScene);
}

const bool kAdded = addContender("pathtracer", "ordinary", make);

}  // namespace
}  // namespace bench::tracer
