// The path tracer flattened by hand: tagged records, a tree that needs no stack, and a loop over the bounces.
#pragma once

#include "pathtracer/optics.hpp"

namespace bench::tracer {

struct Pattern {
  enum Kind { Plain, Rings, Marble } kind;
  Float3 colour = {}, vein = {};
  float width = 0;
  int even = 0, odd = 0;  // earlier patterns
};

struct Surface {
  enum Kind { Matte, Metal, Glass, Varnished, Lamp } kind;
  int inner = 0;     // a matte surface's pattern, or the earlier surface under varnish
  float number = 0;  // roughness, or the index of refraction
  Float3 colour = {};
};

/// A box or a sphere of the tree, which lies in depth-first order.
struct alignas(16) Node {
  BENCH_FLAT bool isSphere() const { return surface >= 0; }

  Float3 low;   // or the centre
  int next;     // the first node after this one's subtree
  Float3 high;  // or the radius, in x
  int surface;
};

struct World {
  const Pattern* patterns;
  const Surface* surfaces;
  const Node* nodes;
  int nodeCount;
  float floorRadius;
  int floorSurface;
  Float3 sun;
};

BENCH_FLAT Float3 colourAt(const World& world, int index, Float3 point) {
  for (;;) {
    const Pattern& pattern = world.patterns[index];
    switch (pattern.kind) {
      case Pattern::Plain: return pattern.colour;
      case Pattern::Marble: return marbleAt(pattern.colour, pattern.vein, point);
      case Pattern::Rings: index = isInEvenRing(pattern.width, point) ? pattern.even : pattern.odd; break;
    }
  }
}

/// The nearest sphere before `distance`, which it lowers, or -1.
BENCH_FLAT int nearestSphere(const World& world, const Beam& beam, float& distance) {
  int nearest = -1;
  for (int i = 0; i < world.nodeCount;) {
    const Node node = world.nodes[i];
    if (node.isSphere()) {
      if (beam.meetsSphere(node.low, node.high.x, distance)) nearest = i;
      ++i;
    } else {
      i = beam.crossesBox(node.low, node.high, distance) ? i + 1 : node.next;
    }
  }
  return nearest;
}

BENCH_FLAT Float3 trace(const World& world, Beam beam, RandomStream& stream) {
  Float3 filter = {1, 1, 1};
  for (int bounces = 0;; ++bounces) {
    float distance = kFar;
    const bool meetsFloor = beam.meetsFloor(world.floorRadius, distance);
    const int sphere = nearestSphere(world, beam, distance);
    if (sphere < 0 && !meetsFloor) return filter * skyAt(world.sun, beam.direction);

    const Surface* surface = &world.surfaces[sphere < 0 ? world.floorSurface : world.nodes[sphere].surface];
    if (surface->kind == Surface::Lamp) return filter * surface->colour;
    if (bounces == kBounces) return {};

    const Float3 point = beam.at(distance);
    const Float3 normal = sphere < 0 ? Float3{0, 1, 0} : normalized(point - world.nodes[sphere].low);
    while (surface->kind == Surface::Varnished && !glancesOffVarnish(beam.direction, normal, stream)) {
      surface = &world.surfaces[surface->inner];
    }
    Float3 direction = mirrored(beam.direction, normal);
    switch (surface->kind) {
      case Surface::Matte:
        direction = normal + 0.999f * randomDirection(stream);
        filter = filter * colourAt(world, surface->inner, point);
        break;
      case Surface::Metal:
        direction = direction + surface->number * randomDirection(stream);
        if (dot(direction, normal) <= 0) return {};
        filter = filter * surface->colour;
        break;
      case Surface::Glass: direction = throughGlass(surface->number, beam.direction, normal, stream); break;
      case Surface::Varnished: break;
      case Surface::Lamp: return {};
    }
    beam = Beam(point, direction);
  }
}

struct Exposure {
  static constexpr int kChannels = 3;

  /// Adds the light of `trace(beam, stream)` to one pixel's three floats.
  template <class Trace>
  BENCH_FLAT void shade(float* film, int row, int column, Trace trace) const {
    const int index = row * lens.columns + column;
    RandomStream stream(seed, index);
    float* pixel = &film[static_cast<std::size_t>(index) * 3];
    Float3 sum = {pixel[0], pixel[1], pixel[2]};
    for (int i = 0; i < samples; ++i) sum = sum + trace(lens.randomBeam(row, column, stream), stream);
    pixel[0] = sum.x;
    pixel[1] = sum.y;
    pixel[2] = sum.z;
  }

  BENCH_FLAT int rows() const { return lens.rows; }
  BENCH_FLAT int columns() const { return lens.columns; }
  std::size_t pixels() const { return static_cast<std::size_t>(lens.rows) * lens.columns; }

  Lens lens;
  int samples;
  std::uint64_t seed;
};

struct FlatTracer {
  BENCH_FLAT Float3 operator()(const Beam& beam, RandomStream& stream) const {
    return trace(world, beam, stream);
  }

  World world;
};

}  // namespace bench::tracer
