// Heat spreads through a plate. One launch runs every time step and then a sum, as several kernels, and the
// plate stays on the device meanwhile.
//   heat [FILE]   writes a picture of the start, the insulated plate and the cooled one; by default heat.png
#include <inlay/runtime.hpp>

#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <initializer_list>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

struct Boundary {
  virtual ~Boundary() = default;
  /// The temperature just outside the plate, next to a cell that has `inside`.
  virtual float outside(float inside) const = 0;
};

struct Insulated : Boundary {
  float outside(float inside) const override { return inside; }
};

struct FixedTemperature : Boundary {
  explicit FixedTemperature(float temperature) : temperature(temperature) {}
  float outside(float /*inside*/) const override { return temperature; }
  float temperature;
};

/// Advances a square plate, and returns the heat that is left in it.
INLAY_ENTRY_POINT double diffuse(const Boundary& boundary, int size, int steps, std::span<float> plate,
                                 std::span<float> scratch) {
  constexpr float kRate = 0.2f;  // the scheme is stable up to 0.25
  std::span<float> now = plate;
  std::span<float> next = scratch;
  for (int step = 0; step < steps; ++step) {
    inlay::parallel_for(size, size, [&](int row, int column) {
      const int i = row * size + column;
      const float outside = boundary.outside(now[i]);
      const float north = row > 0 ? now[i - size] : outside;
      const float south = row < size - 1 ? now[i + size] : outside;
      const float west = column > 0 ? now[i - 1] : outside;
      const float east = column < size - 1 ? now[i + 1] : outside;
      next[i] = now[i] + kRate * (north + south + west + east - 4 * now[i]);
    });
    std::swap(now, next);
  }
  if (steps % 2 == 1) inlay::parallel_for(plate.size(), [&](std::size_t i) { plate[i] = scratch[i]; });
  return inlay::parallel_reduce(plate.size(), 0.0, [&](std::size_t i) { return plate[i]; }, std::plus<>());
}

constexpr int kSize = 96;
constexpr int kCells = kSize * kSize;
constexpr int kSteps = 151;

using Plate = std::vector<float>;

/// A hot ring, and a hot bar along one edge.
Plate initialPlate() {
  Plate plate(kCells);
  for (int row = 0; row < kSize; ++row) {
    for (int column = 0; column < kSize; ++column) {
      const bool isRing = std::abs(std::hypot(row - 38, column - 38) - 24) < 7;
      const bool isBar = row > 30 && column >= kSize - 12;
      plate[row * kSize + column] = isRing || isBar ? 1 : 0;
    }
  }
  return plate;
}

/// Side by side, from black through red and yellow to white.
bool writePicture(const char* path, std::initializer_list<Plate> plates) {
  std::vector<std::uint8_t> pixels;
  for (int row = 0; row < kSize; ++row) {
    for (const Plate& plate : plates) {
      for (int column = 0; column < kSize; ++column) {
        for (const float threshold : {0.0f, 1.0f, 2.0f}) {
          const float level = std::clamp(3 * plate[row * kSize + column] - threshold, 0.0f, 1.0f);
          pixels.push_back(static_cast<std::uint8_t>(255 * level));
        }
      }
    }
  }
  const int width = static_cast<int>(plates.size()) * kSize;
  return stbi_write_png(path, width, kSize, 3, pixels.data(), 3 * width) != 0;
}

struct Outcome {
  Plate plate;
  double heat;
  bool agrees;  // with the ordinary call
};

Outcome simulate(const Boundary& boundary, const Plate& start) {
  Plate ordinary = start;
  Plate launched = start;
  Plate scratch(kCells);
  diffuse(boundary, kSize, kSteps, ordinary, scratch);
  const double heat = inlay::launch<diffuse>(boundary, kSize, kSteps, launched, scratch);
  const auto isClose = [](float a, float b) { return std::abs(a - b) < 1e-5f; };
  return {launched, heat, std::ranges::equal(ordinary, launched, isClose)};
}

int main(int argc, char** argv) {
  const char* path = argc > 1 ? argv[1] : "heat.png";
  const Plate start = initialPlate();
  const double heat = std::accumulate(start.begin(), start.end(), 0.0);
  const Outcome insulated = simulate(Insulated(), start);
  const Outcome cooled = simulate(FixedTemperature(0), start);
  std::printf("Heat at the start: %.1f\nAfter %d steps on %s: %.1f if insulated, %.1f if cooled\n", heat,
              kSteps, inlay::deviceName().c_str(), insulated.heat, cooled.heat);

  if (!writePicture(path, {start, insulated.plate, cooled.plate})) {
    std::fprintf(stderr, "heat: cannot write %s\n", path);
    return EXIT_FAILURE;
  }
  std::printf("Wrote %s\n", path);
  const bool isPhysical = std::abs(insulated.heat - heat) < 1e-4 * heat && cooled.heat < 0.9 * heat;
  return insulated.agrees && cooled.agrees && isPhysical ? EXIT_SUCCESS : EXIT_FAILURE;
}
