#include "pathtracer/layout.hpp"

#include <algorithm>
#include <span>

#include "harness/append.hpp"

namespace bench::tracer {
namespace {

Node sphere(Float3 centre, float radius, int surface) {
  return {centre, 0, {radius, radius, radius}, surface};
}

Node boxRound(std::span<const Node> spheres) {
  Node box = {{kFar, kFar, kFar}, 0, {-kFar, -kFar, -kFar}, -1};
  for (const Node& ball : spheres) {
    box.low = lesser(box.low, ball.low - ball.high);
    box.high = greater(box.high, ball.low + ball.high);
  }
  return box;
}

/// Halves the spheres along their longest axis, as the sample does.
void appendTree(std::vector<Node>& nodes, std::span<Node> spheres) {
  const int root = append(nodes, spheres.size() == 1 ? spheres.front() : boxRound(spheres));
  if (spheres.size() > 1) {
    const auto axis = longestAxis(nodes[root].high - nodes[root].low);
    std::ranges::sort(spheres, {}, [=](const Node& ball) { return ball.low.*axis; });
    appendTree(nodes, spheres.first(spheres.size() / 2));
    appendTree(nodes, spheres.subspan(spheres.size() / 2));
  }
  nodes[root].next = static_cast<int>(nodes.size());
}

Layout makeLayout() {
  Layout result = {};
  const auto plain = [&](Float3 colour) { return append(result.patterns, {Pattern::Plain, colour}); };
  const auto varnished = [&](int pattern) {
    return append(result.surfaces, {Surface::Varnished, append(result.surfaces, {Surface::Matte, pattern})});
  };
  const int glass = append(result.surfaces, {Surface::Glass, 0, 1.5f});
  const int gold = append(result.surfaces, {Surface::Metal, 0, 0.04f, {0.95f, 0.70f, 0.32f}});
  const int lamp = append(result.surfaces, {Surface::Lamp, 0, 0, {4, 1.7f, 0.5f}});
  const int marble =
      varnished(append(result.patterns, {Pattern::Marble, {0.85f, 0.85f, 0.8f}, {0, 0.1f, 0.15f}}));
  const int teal = varnished(plain({0.02f, 0.36f, 0.42f}));
  const int coral = varnished(plain({0.80f, 0.13f, 0.07f}));
  const int ivory = varnished(plain({0.85f, 0.80f, 0.68f}));
  const int navy = varnished(plain({0.02f, 0.07f, 0.26f}));
  const std::vector arms = {teal,  coral, glass, navy,  ivory, teal, gold,
                            coral, navy,  glass, ivory, teal,  gold};

  std::vector spheres = {sphere({-1.85f, 0.9f, 0}, 0.9f, marble), sphere({0.1f, 1.2f, -1.1f}, 1.2f, gold),
                         sphere({1.65f, 0.8f, 0.9f}, 0.8f, glass)};
  constexpr float kGoldenAngle = 2.399963f;
  for (int i = 40; i < 540; ++i) {
    const auto n = static_cast<float>(i);
    const float distance = 0.46f * std::sqrt(n);
    const float radius = 0.17f + 0.06f * std::sin(n);
    const Float3 centre = {distance * std::cos(n * kGoldenAngle), radius,
                           distance * std::sin(n * kGoldenAngle)};
    spheres.push_back(sphere(centre, radius, i % 19 == 0 ? lamp : arms[i % arms.size()]));
  }
  appendTree(result.nodes, spheres);

  const int light = plain({0.075f, 0.085f, 0.11f});
  const int dark = plain({0.04f, 0.048f, 0.07f});
  result.floorSurface = varnished(append(result.patterns, {Pattern::Rings, {}, {}, 0.7f, light, dark}));
  return result;
}

}  // namespace

World Layout::world() const {
  return {.patterns = patterns.data(),
          .surfaces = surfaces.data(),
          .nodes = nodes.data(),
          .nodeCount = static_cast<int>(nodes.size()),
          .floorRadius = 200,
          .floorSurface = floorSurface,
          .sun = normalized(Float3{-1, 0.75f, 0.35f})};
}

const Layout& layout() {
  static const Layout kLayout = makeLayout();
  return kLayout;
}

Exposure exposureFor(Device device) {
  const int columns = device == Device::Gpu ? 1536 : 256;
  const Float3 eye = {0, 4.2f, 11.5f};
  const Float3 target = {0, 0.6f, 0.3f};
  const Float3 right = normalized(cross(target - eye, {0, 1, 0}));
  return {.lens = {.eye = eye,
                   .target = target,
                   .right = right,
                   .up = normalized(cross(right, target - eye)),
                   .pixelSize = 9.4f / static_cast<float>(columns),
                   .aperture = 0.09f,
                   .columns = columns,
                   .rows = columns / 2},
          .samples = 4,
          .seed = kSeed};
}

}  // namespace bench::tracer
