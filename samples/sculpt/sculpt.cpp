// Draws a solid that is composed as the program runs, with a kernel that is made for just that one.
//   sculpt [FILE]   reads FILE, or else temple.txt, and writes sculpt.png and sculpt.specialized.cu
#include <inlay/runtime.hpp>

#include <stb_image_write.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <span>

#include "composition.hpp"
#include "temple.hpp"

constexpr int kSize = 384;
constexpr int kSteps = 48;
constexpr float kFar = 1.5f;

// How far each ray gets. They come from a little above.
INLAY_ENTRY_POINT void march(const Solid& solid, std::span<float> depths) {
  inlay::parallel_for(kSize, kSize, [&](int row, int column) {
    const float x = 2 * static_cast<float>(column) / kSize - 1;
    const float y = 1 - 2 * static_cast<float>(row) / kSize;
    float z = -kFar;
    for (int step = 0; step < kSteps; ++step)
      z = std::fmin(z + solid.distance({x, 0.94f * y - 0.34f * z, 0.34f * y + 0.94f * z}), kFar);
    depths[row * kSize + column] = z;
  });
}

namespace {

template <class Action>
double millisecondsFor(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// Lights each pixel by the slope of the depths round it.
bool writePicture(const char* path, std::span<const float> depths) {
  std::vector<std::uint8_t> pixels;
  for (int i = 0; i < kSize * kSize; ++i) {
    const auto slope = [&](int stride) {
      const float before = depths[i] - depths[std::max(i - stride, 0)];
      const float after = depths[std::min(i + stride, kSize * kSize - 1)] - depths[i];
      return (std::fabs(before) < std::fabs(after) ? before : after) * kSize / 2;
    };
    const float right = slope(1);
    const float down = slope(kSize);
    const float facing = (0.62f - 0.5f * right - 0.6f * down) / std::sqrt(1 + right * right + down * down);
    const float light = (0.25f + 0.75f * std::max(facing, 0.0f)) * (0.8f - 0.2f * depths[i]);
    for (const auto& [stone, sky] : {std::pair(255, 22), {236, 30}, {200, 46}})
      pixels.push_back(depths[i] >= kFar
                           ? sky
                           : static_cast<std::uint8_t>(static_cast<float>(stone) * std::min(light, 1.0f)));
  }
  return stbi_write_png(path, kSize, kSize, 3, pixels.data(), 3 * kSize) != 0;
}

SolidPtr readSolid(const char* path) {
  std::istringstream temple(kTemple);
  if (path == nullptr) return Composition(temple, "temple.txt").read();
  std::ifstream file(path);
  if (!file) throw std::runtime_error(std::string("cannot read ") + path);
  return Composition(file, path).read();
}

}  // namespace

int main(int argc, char** argv) try {
  const SolidPtr solid = readSolid(argc > 1 ? argv[1] : nullptr);
  std::vector<float> ordinary(std::size_t{kSize} * kSize);
  std::vector<float> depths(ordinary.size());

  const auto kernel = inlay::specialize<march>(*solid);
  inlay::launch<march>(*solid, depths);  // compiles the closed set
  std::printf("ordinary call  %8.1f ms\n", millisecondsFor([&] { march(*solid, ordinary); }));
  std::printf("closed set     %8.1f ms\n", millisecondsFor([&] { inlay::launch<march>(*solid, depths); }));
  std::printf("specialised    %8.1f ms on %s\n", millisecondsFor([&] { kernel(depths); }),
              inlay::deviceName().c_str());

  if (!(std::ofstream("sculpt.specialized.cu") << kernel.source() << std::flush) ||
      !writePicture("sculpt.png", depths))
    throw std::runtime_error("cannot write to the current folder");
  std::puts("Wrote sculpt.png and sculpt.specialized.cu");

  // A ray that grazes an edge magnifies the rounding.
  std::size_t differing = 0;
  for (std::size_t i = 0; i < depths.size(); ++i)
    differing += std::fabs(depths[i] - ordinary[i]) < 1e-3f ? 0 : 1;
  if (differing > depths.size() / 500) throw std::runtime_error("the depths differ from the ordinary call's");
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "sculpt: %s\n", error.what());
  return EXIT_FAILURE;
}
