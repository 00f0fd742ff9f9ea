// A path tracer whose classes know nothing of inlay. The scene is built on the host and passed as it is.
//
//   pathtracer [WIDTH [SAMPLES [FILE.png]]]
#include <inlay/runtime.hpp>

#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "scene.hpp"

constexpr int kBounces = 8;

// Each pixel has a sequence of its own, which is the same in an ordinary call and in a launch.
float randomUnit() { return inlay::random_stream().uniform_float(); }

/// Adds the light of `samples` more paths to each pixel.
INLAY_ENTRY_POINT void expose(const Scene& scene, const Camera& camera, int samples, std::span<Colour> film) {
  inlay::parallel_for(camera.rows(), camera.columns(), [&](int row, int column) {
    Colour& pixel = film[row * camera.columns() + column];
    for (int i = 0; i < samples; ++i) pixel = pixel + scene.trace(camera.randomRay(row, column), kBounces);
  });
}

namespace {

using std::make_shared;

std::shared_ptr<Material> paint(Colour colour) {
  return make_shared<Varnished>(make_shared<Matte>(make_shared<Plain>(colour)));
}

/// Three large balls, in a sunflower's spiral of 500 beads.
Scene makeScene() {
  const auto glass = make_shared<Glass>(1.5f);
  const auto gold = make_shared<Metal>(Colour{0.95f, 0.70f, 0.32f}, 0.04f);
  const auto marble =
      make_shared<Matte>(make_shared<Marble>(Colour{0.85f, 0.85f, 0.8f}, Colour{0, 0.1f, 0.15f}));
  const auto teal = paint({0.02f, 0.36f, 0.42f});
  const auto coral = paint({0.80f, 0.13f, 0.07f});
  const auto ivory = paint({0.85f, 0.80f, 0.68f});
  const auto navy = paint({0.02f, 0.07f, 0.26f});
  const auto lamp = make_shared<Lamp>(Colour{4, 1.7f, 0.5f});
  // With 13, a Fibonacci number, each material follows one arm of the spiral.
  const std::vector<std::shared_ptr<Material>> arms = {teal,  coral, glass, navy,  ivory, teal, gold,
                                                       coral, navy,  glass, ivory, teal,  gold};

  std::vector<std::shared_ptr<Shape>> balls = {
      make_shared<Sphere>(Vec3{-1.85f, 0.9f, 0}, 0.9f, make_shared<Varnished>(marble)),
      make_shared<Sphere>(Vec3{0.1f, 1.2f, -1.1f}, 1.2f, gold),
      make_shared<Sphere>(Vec3{1.65f, 0.8f, 0.9f}, 0.8f, glass),
  };
  constexpr float kGoldenAngle = 2.399963f;
  for (int i = 40; i < 540; ++i) {
    const auto n = static_cast<float>(i);
    const float distance = 0.46f * std::sqrt(n);
    const float radius = 0.17f + 0.06f * std::sin(n);
    const Vec3 centre = {distance * std::cos(n * kGoldenAngle), radius,
                         distance * std::sin(n * kGoldenAngle)};
    balls.push_back(make_shared<Sphere>(centre, radius, i % 19 == 0 ? lamp : arms[i % arms.size()]));
  }

  const auto rings = make_shared<Rings>(0.7f, make_shared<Plain>(Colour{0.075f, 0.085f, 0.11f}),
                                        make_shared<Plain>(Colour{0.04f, 0.048f, 0.07f}));
  const auto floor = make_shared<Floor>(200.0f, make_shared<Varnished>(make_shared<Matte>(rings)));
  return {make_shared<Group>(std::vector<std::shared_ptr<Shape>>{floor, Tree::over(balls)}),
          make_shared<EveningSky>(Vec3{-1, 0.75f, 0.35f})};
}

Camera makeCamera(int width) { return {{0, 4.2f, 11.5f}, {0, 0.6f, 0.3f}, 9.4f, 0.09f, width, width / 2}; }

std::vector<Colour> filmFor(const Camera& camera) {
  return std::vector<Colour>(static_cast<std::size_t>(camera.rows()) * camera.columns());
}

/// A path that grazes a surface may turn another way by rounding, so a few pixels may differ.
bool launchAgrees(const inlay::Resident<Scene>& scene) {
  const Camera camera = makeCamera(96);
  std::vector<Colour> ordinary = filmFor(camera);
  std::vector<Colour> launched = filmFor(camera);
  inlay::seed_random_stream(1);
  expose(scene.get(), camera, 2, ordinary);
  inlay::seed_random_stream(1);
  inlay::launch<expose>(scene, camera, 2, launched);

  std::size_t same = 0;
  for (std::size_t i = 0; i < ordinary.size(); ++i) {
    if (length(launched[i] - ordinary[i]) <= 0.01f * length(ordinary[i])) ++same;
  }
  std::printf("%zu of %zu pixels of a preview agree with the ordinary call\n", same, ordinary.size());
  return same >= ordinary.size() * 98 / 100;
}

/// The scene and the film both stay on the device from the first launch to the last.
std::vector<Colour> render(const inlay::Resident<Scene>& scene, const Camera& camera, int samples) {
  inlay::Buffer<Colour> film(filmFor(camera));
  const int step = std::clamp(samples / 8, 1, 64);
  for (int done = 0; done < samples;) {
    const int more = std::min(step, samples - done);
    inlay::launch<expose>(scene, camera, more, film);
    done += more;
    std::printf("\r%d of %d samples for each pixel", done, samples);
    std::fflush(stdout);
  }
  std::printf("\n");
  return film.toVector();
}

bool writePng(const char* path, const Camera& camera, std::span<const Colour> film, int samples) {
  std::vector<std::uint8_t> bytes;
  for (const Colour& pixel : film) {
    for (const float sum : {pixel.x, pixel.y, pixel.z}) {
      // Highlights fade into white, as on film.
      const float exposed = 1 - std::exp(-1.3f * sum / static_cast<float>(samples));
      bytes.push_back(static_cast<std::uint8_t>(std::lround(255 * std::pow(exposed, 1 / 1.9f))));
    }
  }
  return stbi_write_png(path, camera.columns(), camera.rows(), 3, bytes.data(), 3 * camera.columns()) != 0;
}

/// Zero unless the text is a number from 1 to `most`.
int parseCount(const char* text, int most) {
  char* end = nullptr;
  const long value = std::strtol(text, &end, 10);
  return *end == '\0' && value >= 1 && value <= most ? static_cast<int>(value) : 0;
}

}  // namespace

int main(int argc, char** argv) {
  const int width = argc > 1 ? parseCount(argv[1], 16'384) : 320;
  const int samples = argc > 2 ? parseCount(argv[2], 1'000'000) : 16;
  const char* path = argc > 3 ? argv[3] : "pathtracer.png";
  if (argc > 4 || width < 2 || samples < 1) {
    std::fputs("usage: pathtracer [WIDTH (2 to 16384) [SAMPLES (1 to 1000000) [FILE.png]]]\n", stderr);
    return 2;
  }

  const Scene scene = makeScene();
  const inlay::Resident resident(scene);
  const Camera camera = makeCamera(width);
  std::printf("Tracing %d x %d pixels on %s\n", camera.columns(), camera.rows(), inlay::deviceName().c_str());
  const bool agrees = launchAgrees(resident);
  if (!writePng(path, camera, render(resident, camera, samples), samples)) {
    std::fprintf(stderr, "cannot write %s\n", path);
    return EXIT_FAILURE;
  }
  std::printf("Wrote %s\n", path);
  return agrees ? EXIT_SUCCESS : EXIT_FAILURE;
}
