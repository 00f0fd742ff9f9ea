#include "textbook/layout.hpp"

#include <algorithm>
#include <span>

#include "harness/append.hpp"

namespace bench::room {
namespace {

/// Neighbouring subtrees, and the box round them.
struct Part {
  void include(Double3 point) {
    const Double3 margin = {kThinnest, kThinnest, kThinnest};
    low = lesser(low, point - margin);
    high = greater(high, point + margin);
  }

  void add(const Part& other) {
    nodes.insert(nodes.end(), other.nodes.begin(), other.nodes.end());
    low = lesser(low, other.low);
    high = greater(high, other.high);
  }

  void putUnder(Node root) {
    root.size = static_cast<int>(nodes.size()) + 1;
    nodes.insert(nodes.begin(), root);
  }

  std::vector<Node> nodes;
  Double3 low = {kInfinity, kInfinity, kInfinity};
  Double3 high = {-kInfinity, -kInfinity, -kInfinity};
};

Part sphere(Double3 centre, double radius, int surface) {
  const Double3 reach = {radius, radius, radius};
  Part part = {{{Node::Sphere, 1, surface, 0, centre, reach}}};
  part.include(centre - reach);
  part.include(centre + reach);
  return part;
}

Part quad(Layout& layout, Double3 corner, Double3 u, Double3 v, int surface) {
  const Double3 normal = normalized(cross(u, v));
  const Double3 dual = (1 / length(cross(u, v))) * normal;
  const int face = append(layout.faces, {cross(v, dual), cross(dual, u), u, v});
  Part part = {{{Node::Quad, 1, surface, face, corner, normal}}};
  for (const Double3 point : {corner, corner + u, corner + v, corner + u + v}) part.include(point);
  return part;
}

Part box(Layout& layout, Double3 size, int surface) {
  const Double3 edges[] = {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}};
  Part sides;
  for (int axis = 0; axis < 3; ++axis) {
    const Double3 u = edges[(axis + 1) % 3];
    const Double3 v = edges[(axis + 2) % 3];
    sides.add(quad(layout, {}, v, u, surface));
    sides.add(quad(layout, edges[axis], u, v, surface));
  }
  return sides;
}

Part place(const Part& inner, double degrees, Double3 where) {
  const double angle = degrees * std::numbers::pi / 180;
  const Node instance = {
      .kind = Node::Instance, .first = where, .second = {std::cos(angle), 0, std::sin(angle)}};
  Part part = {inner.nodes};
  part.putUnder(instance);
  for (const double x : {inner.low.x, inner.high.x}) {
    for (const double y : {inner.low.y, inner.high.y}) {
      for (const double z : {inner.low.z, inner.high.z}) part.include(instance.turnedOut({x, y, z}) + where);
    }
  }
  return part;
}

/// Halves the parts along their longest axis, as the sample does.
Part tree(std::span<Part> parts) {
  if (parts.size() == 1) return parts.front();
  Part all;
  for (const Part& part : parts) all.add(part);
  const auto axis = longestAxis(all.high - all.low);
  std::ranges::sort(parts, {}, [=](const Part& part) { return part.low.*axis; });
  Part halves = tree(parts.first(parts.size() / 2));
  halves.add(tree(parts.subspan(parts.size() / 2)));
  halves.putUnder({.kind = Node::Box, .first = all.low, .second = all.high});
  return halves;
}

Part globe(const std::vector<int>& surfaces) {
  constexpr double kGoldenAngle = 2.399963229728653;
  std::vector<Part> beads;
  for (int i = 0; i < 300; ++i) {
    const double y = 1 - (i + 0.5) / 150;
    const double ring = std::sqrt(1 - y * y);
    const Double3 direction = {ring * std::cos(i * kGoldenAngle), y, ring * std::sin(i * kGoldenAngle)};
    beads.push_back(sphere(15 * direction, 1.3, surfaces[i % surfaces.size()]));
  }
  return tree(beads);
}

Layout makeLayout() {
  Layout room;
  const auto solid = [&](Double3 colour) { return append(room.patterns, {Pattern::Solid, colour}); };
  const auto surface = [&](Surface::Kind kind, Double3 colour, double number = 0) {
    return append(room.surfaces, {kind, solid(colour), number});
  };
  const auto checker = [&](int even) {
    const int pattern = append(room.patterns, {Pattern::Checker, {}, 8, even, solid({0.8, 0.8, 0.75})});
    return append(room.surfaces, {Surface::Lambertian, pattern});
  };
  const int white = surface(Surface::Lambertian, {0.75, 0.75, 0.72});
  const int red = surface(Surface::Lambertian, {0.70, 0.10, 0.08});
  const int green = surface(Surface::Lambertian, {0.12, 0.50, 0.20});
  const int blue = surface(Surface::Lambertian, {0.10, 0.22, 0.65});
  const int tiles = checker(append(room.patterns, {Pattern::Veined, {0.35, 0.37, 0.42}, 0.7}));
  const int chequered = checker(solid({0.85, 0.45, 0.08}));
  const int gold = surface(Surface::Metal, {0.92, 0.72, 0.32}, 0.2);
  const int steel = surface(Surface::Metal, {0.80, 0.84, 0.88}, 0.02);
  const int glass = surface(Surface::Dielectric, {1, 1, 1}, 1.5);
  const int lamp = surface(Surface::Light, {6, 5.6, 5});
  const int smoke = surface(Surface::Isotropic, {0.55, 0.75, 0.95});

  const Double3 x = {100, 0, 0};
  const Double3 y = {0, 100, 0};
  const Double3 z = {0, 0, 100};
  std::vector parts = {
      quad(room, {}, z, x, tiles),
      quad(room, y, x, z, white),
      quad(room, {}, x, y, white),
      quad(room, {}, y, z, red),
      quad(room, x, z, y, green),
      quad(room, {25, 99.9, 30}, 0.5 * x, 0.45 * z, lamp),
      place(box(room, {27, 60, 27}, steel), 25, {12, 0, 24}),
      place(box(room, {26, 28, 26}, white), -20, {62, 0, 20}),
      place(globe({blue, white, gold}), 40, {70, 44.3, 37}),
      sphere({72, 12, 78}, 12, glass),
      sphere({49, 7, 66}, 7, chequered),
  };
  Part all = tree(parts);
  room.media.push_back({static_cast<int>(all.nodes.size()), smoke, 0.09});
  all.add(place(box(room, {22, 24, 22}, white), 30, {8, 0, 72}));
  room.nodes = all.nodes;
  return room;
}

}  // namespace

World Layout::world() const {
  return {patterns.data(), surfaces.data(), nodes.data(),
          faces.data(),    media.data(),    static_cast<int>(media.size())};
}

const Layout& layout() {
  static const Layout kLayout = makeLayout();
  return kLayout;
}

View viewFor(Device device) {
  const int size = device == Device::Gpu ? 768 : 96;
  const double halfWidth = std::tan(39 * std::numbers::pi / 360);
  return {.eye = {50, 50, 240},
          .topLeft = {-halfWidth, halfWidth, -1},
          .right = {2 * halfWidth / size, 0, 0},
          .down = {0, -2 * halfWidth / size, 0},
          .size = size,
          .samples = 4,
          .seed = kSeed};
}

}  // namespace bench::room
