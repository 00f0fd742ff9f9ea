// The textbook tracer flattened by hand: tagged records, a tree that needs no stack, a loop over the bounces,
// one pass over a medium's boundary, and a hit that is worked out only for the nearest shape.
#pragma once

#include "textbook/optics.hpp"

namespace bench::room {

struct Pattern {
  enum Kind { Solid, Checker, Veined } kind;
  Double3 colour = {};
  double scale = 0;       // the squares along a side, or the veins' frequency
  int even = 0, odd = 0;  // earlier patterns
};

struct Surface {
  enum Kind { Lambertian, Metal, Dielectric, Light, Isotropic } kind;
  int pattern = 0;
  double number = 0;  // fuzz, or the index of refraction
};

/// The tree lies in depth-first order. An instance is a turn and a move, and holds no other instance.
struct alignas(16) Node {
  BENCH_FLAT Double3 turnedIn(Double3 v) const { return v.turned(second.x, second.z); }
  BENCH_FLAT Double3 turnedOut(Double3 v) const { return v.turned(second.x, -second.z); }
  BENCH_FLAT Beam toLocal(const Beam& beam) const {
    return {turnedIn(beam.origin - first), turnedIn(beam.direction)};
  }

  enum Kind { Box, Sphere, Quad, Instance } kind;
  int size = 1;  // of the subtree
  int surface = 0;
  int face = 0;
  Double3 first;   // the low corner, the centre, the corner or the offset
  Double3 second;  // the high corner, the radius in x, the normal, or the cosine in x and the sine in z
};

/// The rest of a quad.
struct Face {
  BENCH_FLAT Coordinates at(Double3 fromCorner) const {
    return {dot(perU, fromCorner), dot(perV, fromCorner)};
  }

  Double3 perU, perV;
  Double3 u, v;  // the sides
};

struct Medium {
  int boundary;  // the root of a tree of its own
  int surface;
  double density;
};

struct World {
  const Pattern* patterns;
  const Surface* surfaces;
  const Node* nodes;  // the first is the root
  const Face* faces;
  const Medium* media;
  int mediumCount;
};

/// A beam that is ready for many boxes.
struct Probe : Beam {
  BENCH_FLAT explicit Probe(const Beam& beam)
      : Beam(beam), inverse{1 / direction.x, 1 / direction.y, 1 / direction.z} {}

  BENCH_FLAT bool crossesBox(Double3 low, Double3 high, Range range) const {
    const Double3 a = (low - origin) * inverse;
    const Double3 b = (high - origin) * inverse;
    const Double3 entry = lesser(a, b);
    const Double3 leave = greater(a, b);
    return greater(greater(entry.x, entry.y), greater(entry.z, range.min)) <
           lesser(lesser(leave.x, leave.y), lesser(leave.z, range.max));
  }

  Double3 inverse;
};

struct Crossing {
  double t;
  int node = -1;
  int instance = -1;
};

/// Calls `visit(crossing)` for the surfaces within the range, which it may narrow.
template <class Visit>
BENCH_FLAT void walk(const World& world, int root, const Beam& beam, const Range& range, Visit visit) {
  const Probe outer(beam);
  Probe probe = outer;
  int instance = -1;
  int instanceEnd = -1;
  for (int i = root, end = root + world.nodes[root].size; i < end; ++i) {
    if (i == instanceEnd) {
      probe = outer;
      instance = -1;
    }
    const Node& node = world.nodes[i];
    if (node.kind == Node::Box) {
      if (!probe.crossesBox(node.first, node.second, range)) i += node.size - 1;
    } else if (node.kind == Node::Quad) {
      const double t = crossPlane(probe, node.first, node.second);
      if (range.surrounds(t) && world.faces[node.face].at(probe.at(t) - node.first).isOnQuad())
        visit({t, i, instance});
    } else if (node.kind == Node::Sphere) {
      crossSphere(probe, node.first, node.second.x, [&](double t) {
        if (range.surrounds(t)) visit({t, i, instance});
        return t >= range.max;
      });
    } else {
      probe = Probe(node.toLocal(beam));
      instance = i;
      instanceEnd = i + node.size;
    }
  }
}

/// The part of the range that is inside the medium.
BENCH_FLAT Range insideOf(const World& world, const Medium& medium, const Beam& beam, Range range) {
  Range inside = {kInfinity, -kInfinity};
  walk(world, medium.boundary, beam, {-kInfinity, kInfinity}, [&](const Crossing& crossing) {
    inside = {lesser(inside.min, crossing.t), greater(inside.max, crossing.t)};
  });
  if (inside.max <= inside.min + kThinnest) return {};
  return {greater(inside.min, range.min), lesser(inside.max, range.max)};
}

struct Contact {
  Double3 outward;
  Coordinates place;
  int surface = -1;
};

BENCH_FLAT Contact contactAt(const World& world, const Crossing& crossing, const Beam& beam) {
  const Node& node = world.nodes[crossing.node];
  const bool isInInstance = crossing.instance >= 0;
  const Double3 local =
      (isInInstance ? world.nodes[crossing.instance].toLocal(beam) : beam).at(crossing.t) - node.first;
  Contact contact = {node.second, {}, node.surface};
  if (node.kind == Node::Sphere) contact.outward = (1 / node.second.x) * local;
  if (world.patterns[world.surfaces[node.surface].pattern].kind == Pattern::Checker) {
    contact.place = node.kind == Node::Sphere ? onSphere(contact.outward) : world.faces[node.face].at(local);
  }
  if (isInInstance) contact.outward = world.nodes[crossing.instance].turnedOut(contact.outward);
  return contact;
}

/// Moves the beam's origin to the contact. That has no surface if the beam leaves the room.
BENCH_FLAT Contact advance(const World& world, Beam& beam, RandomStream& stream) {
  Range range = {kClearance, kInfinity};
  Crossing nearest = {kInfinity};
  walk(world, 0, beam, range, [&](const Crossing& crossing) {
    nearest = crossing;
    range.max = crossing.t;
  });

  Contact contact;
  for (int i = 0; i < world.mediumCount; ++i) {
    const Medium& medium = world.media[i];
    const double t = crossSmoke(beam, insideOf(world, medium, beam, range), medium.density, stream);
    if (t < range.max) {
      range.max = t;
      contact.surface = medium.surface;
    }
  }
  if (contact.surface < 0 && nearest.node >= 0) contact = contactAt(world, nearest, beam);
  beam.origin = beam.at(range.max);
  return contact;
}

BENCH_FLAT Double3 colourAt(const World& world, int index, Coordinates place, Double3 point) {
  const Pattern* pattern = &world.patterns[index];
  while (pattern->kind == Pattern::Checker) {
    pattern = &world.patterns[place.isInEvenSquare(pattern->scale) ? pattern->even : pattern->odd];
  }
  return pattern->kind == Pattern::Solid ? pattern->colour : veinsAt(pattern->colour, pattern->scale, point);
}

struct FlatTracer {
  BENCH_FLAT Double3 operator()(Beam beam, RandomStream& stream) const {
    Double3 filter = {1, 1, 1};
    for (int depth = 0; depth < kMaxDepth; ++depth) {
      const Contact contact = advance(world, beam, stream);
      if (contact.surface < 0) return filter * background();
      const Surface& surface = world.surfaces[contact.surface];
      filter = filter * colourAt(world, surface.pattern, contact.place, beam.origin);
      if (surface.kind == Surface::Light) return filter;

      const bool isEntering = dot(beam.direction, contact.outward) < 0;
      const Double3 normal = isEntering ? contact.outward : -1 * contact.outward;
      if (surface.kind == Surface::Dielectric) {
        beam.direction = throughGlass(surface.number, beam.direction, normal, isEntering, stream);
        continue;
      }
      const Double3 random = randomDirection(stream);
      if (surface.kind == Surface::Metal) {
        beam.direction = offMetal(surface.number, beam.direction, normal, random);
        if (dot(beam.direction, normal) <= 0) break;
      } else {
        beam.direction = surface.kind == Surface::Lambertian ? offMatte(normal, random) : random;
      }
    }
    return {};
  }

  World world;
};

}  // namespace bench::room
