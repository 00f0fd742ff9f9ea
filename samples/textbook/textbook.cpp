// A path tracer as the textbooks teach it: doubles, hit records, instances, smoke, and a recursive rayColour.
// Only this file knows of inlay.
//
//   textbook [SIZE [SAMPLES [FILE.png]]]
#include <inlay/runtime.hpp>

#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <vector>

#include "room.hpp"

using textbook::Camera;
using textbook::Colour;
using textbook::Hittable;

// Each pixel has a sequence of its own, which is the same in an ordinary call and in a launch.
double textbook::randomDouble() { return inlay::random_stream().uniform_double(); }

INLAY_ENTRY_POINT void render(const Hittable& world, const Camera& camera, int samples,
                              std::span<Colour> picture) {
  inlay::parallel_for(camera.size(), camera.size(), [&](int row, int column) {
    picture[row * camera.size() + column] = camera.pixelColour(world, row, column, samples);
  });
}

namespace {

std::vector<Colour> pictureFor(const Camera& camera) {
  return std::vector<Colour>(static_cast<std::size_t>(camera.size()) * camera.size());
}

/// A path that grazes a surface may turn another way by rounding, so a few pixels may differ.
bool launchAgrees(const Hittable& world) {
  const Camera camera = textbook::makeCamera(48);
  std::vector<Colour> ordinary = pictureFor(camera);
  std::vector<Colour> launched = pictureFor(camera);
  inlay::seed_random_stream(1);
  render(world, camera, 4, ordinary);
  inlay::seed_random_stream(1);
  inlay::launch<render>(world, camera, 4, launched);

  std::size_t same = 0;
  for (std::size_t i = 0; i < ordinary.size(); ++i) {
    if ((launched[i] - ordinary[i]).length() <= 1e-6 * ordinary[i].length()) ++same;
  }
  std::printf("%zu of %zu pixels of a preview agree with the ordinary call\n", same, ordinary.size());
  return same >= ordinary.size() * 995 / 1000;
}

bool writePng(const char* path, int size, std::span<const Colour> picture) {
  std::vector<std::uint8_t> bytes;
  for (const Colour& pixel : picture) {
    for (int channel = 0; channel < 3; ++channel) {
      bytes.push_back(static_cast<std::uint8_t>(std::lround(255 * std::sqrt(std::min(pixel[channel], 1.0)))));
    }
  }
  return stbi_write_png(path, size, size, 3, bytes.data(), 3 * size) != 0;
}

/// Zero unless the text is a number from 1 to `most`.
int parseCount(const char* text, int most) {
  char* end = nullptr;
  const long value = std::strtol(text, &end, 10);
  return *end == '\0' && value >= 1 && value <= most ? static_cast<int>(value) : 0;
}

}  // namespace

int main(int argc, char** argv) {
  const int size = argc > 1 ? parseCount(argv[1], 8'192) : 128;
  const int samples = argc > 2 ? parseCount(argv[2], 1'000'000) : 8;
  if (argc > 4 || size < 1 || samples < 1) {
    std::fputs("usage: textbook [SIZE (1 to 8192) [SAMPLES (1 to 1000000) [FILE.png]]]\n", stderr);
    return 2;
  }

  const textbook::HittableList room = textbook::makeRoom();
  const Camera camera = textbook::makeCamera(size);
  std::printf("Tracing %d x %d pixels on %s\n", size, size, inlay::deviceName().c_str());
  const bool agrees = launchAgrees(room);

  std::vector<Colour> picture = pictureFor(camera);
  inlay::launch<render>(room, camera, samples, picture);
  if (argc > 3) {
    if (!writePng(argv[3], size, picture)) {
      std::fprintf(stderr, "cannot write %s\n", argv[3]);
      return EXIT_FAILURE;
    }
    std::printf("Wrote %s\n", argv[3]);
  }
  return agrees ? EXIT_SUCCESS : EXIT_FAILURE;
}
