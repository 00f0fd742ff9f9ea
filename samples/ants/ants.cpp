// Steps a colony of ants whose classes and loops know nothing of inlay. It stays on the device throughout.
//   ants [FILE]   writes a picture of the trails; by default ants.png
#include <inlay/runtime.hpp>

#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "colony.hpp"

namespace {

constexpr int kAnts = 40000;
constexpr int kSteps = 200;
constexpr int kEvaporation = 8;

bool writePicture(const char* path, const Ground& ground) {
  std::vector<std::uint8_t> pixels;
  for (const int scent : ground.scent) {
    for (const double saturation : {9000.0, 22000.0, 70000.0})
      pixels.push_back(static_cast<std::uint8_t>(255 * std::sqrt(std::min(scent / saturation, 1.0))));
  }
  return stbi_write_png(path, Ground::kSize, Ground::kSize, 3, pixels.data(), 3 * Ground::kSize) != 0;
}

}  // namespace

int main(int argc, char** argv) {
  const char* path = argc > 1 ? argv[1] : "ants.png";
  Colony colony(kAnts);
  inlay::Resident resident(colony);
  for (int step = 0; step < kSteps; ++step) {
    inlay::launch<&Colony::walk>(resident);
    inlay::launch<&Colony::evaporate>(resident, kEvaporation);
  }
  resident.download();

  Colony ordinary(kAnts);
  for (int step = 0; step < kSteps; ++step) {
    ordinary.walk();
    ordinary.evaporate(kEvaporation);
  }
  const bool agrees = colony.ground.scent == ordinary.ground.scent &&
                      std::ranges::equal(colony.ants, ordinary.ants, {}, &Ant::cell, &Ant::cell);
  std::printf("%d ants after %d steps on %s %s the ordinary calls\n", kAnts, kSteps,
              inlay::deviceName().c_str(), agrees ? "agree with" : "DIFFER from");
  if (!writePicture(path, colony.ground)) {
    std::fprintf(stderr, "ants: cannot write %s\n", path);
    return EXIT_FAILURE;
  }
  std::printf("Wrote %s\n", path);
  return agrees ? EXIT_SUCCESS : EXIT_FAILURE;
}
