// The textbook sample's own classes, with ordinary virtual calls under OpenMP.
#include "harness/pixels.hpp"
#include "harness/thread_stream.hpp"
#include "textbook/layout.hpp"
#include "textbook/room.hpp"

double textbook::randomDouble() { return bench::threadStream.uniformDouble(); }

namespace bench::room {
namespace {

struct CameraView : View {
  void shade(float* film, int row, int column, const textbook::Hittable* world) const {
    const int index = row * size + column;
    threadStream = RandomStream(seed, index);
    const textbook::Colour colour = camera.pixelColour(*world, row, column, samples);
    for (int channel = 0; channel < kChannels; ++channel) {
      film[index * kChannels + channel] = static_cast<float>(colour[channel]);
    }
  }

  textbook::Camera camera;
};

Contender make(Device device) {
  static const textbook::HittableList kRoom = textbook::makeRoom();
  const View view = viewFor(device);
  return shadeOnHost(CameraView{view, textbook::makeCamera(view.size)}, &kRoom);
}

const bool kAdded = addContender("textbook", "ordinary", make);

}  // namespace
}  // namespace bench::room
