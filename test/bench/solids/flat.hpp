// Ray marching flattened by hand. Any tree of solids becomes a program for a stack of distances, in which
// each leaf has all the moves and turns above it as one.
#pragma once

#include <cmath>
#include <cstddef>

#include "harness/vector.hpp"

namespace bench::solids {

constexpr int kLevels = 4;
constexpr int kMarchSteps = 32;
constexpr float kReach = 2;
constexpr int kStackSize = 16;

enum class Kind { Ball, Cube, Joined, Carved, Moved, Turned };

/// A solid without its parts.
struct alignas(16) Node {
  BENCH_FLAT bool isLeaf() const { return kind <= Kind::Cube; }
  BENCH_FLAT Float3 toLocal(Float3 point) const { return point.turned(cosine, sine) - offset; }

  Kind kind;
  float size = 0;
  float cosine = 1, sine = 0;
  Float3 offset = {};
};

BENCH_FLAT float toBall(Float3 p, float radius) { return length(p) - radius; }

BENCH_FLAT float toCube(Float3 p, float half) {
  return greater(std::abs(p.x), greater(std::abs(p.y), std::abs(p.z))) - half;
}

BENCH_FLAT float toLeaf(const Node& leaf, Float3 point) {
  const Float3 local = leaf.toLocal(point);
  return leaf.kind == Kind::Ball ? toBall(local, leaf.size) : toCube(local, leaf.size);
}

BENCH_FLAT float combine(Kind kind, float first, float second) {
  return kind == Kind::Joined ? lesser(first, second) : greater(first, -second);
}

struct View {
  static constexpr int kChannels = 1;

  BENCH_FLAT int rows() const { return size; }
  BENCH_FLAT int columns() const { return size; }
  std::size_t pixels() const { return static_cast<std::size_t>(size) * size; }

  BENCH_FLAT Float3 pointAt(int row, int column, float z) const {
    const auto side = static_cast<float>(size);
    return {2 * static_cast<float>(column) / side - 1, 2 * static_cast<float>(row) / side - 1,
            lesser(z, kReach)};
  }

  template <class Distance>
  BENCH_FLAT void shade(float* depths, int row, int column, const Distance& distance) const {
    float z = -kReach;
    for (int step = 0; step < kMarchSteps; ++step) z += distance(pointAt(row, column, z));
    depths[row * size + column] = z;
  }

  int size;
};

}  // namespace bench::solids
