// Four million agents of five classes in random order, each of which changes its own members.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "harness/contender.hpp"
#include "harness/flat.hpp"

namespace bench::agents {

constexpr std::size_t kCount = 4'000'000;
constexpr float kStep = 0.25F;

enum class Kind : std::uint8_t { Walker, Spring, Grazer, Sleeper, Faller };
constexpr std::size_t kKinds = 5;

/// What every agent starts from. Each class uses `x` and some of the others.
struct Seed {
  Kind kind;
  float x;
  float a;
  float b;
};

inline std::vector<Seed> seeds(std::size_t count = kCount) {
  std::minstd_rand random(1);  // NOLINT: every contender needs the same ones
  const auto eighths = [&] { return static_cast<float>(random() % 16) / 8; };
  std::vector<Seed> all(count);
  for (Seed& seed : all) seed = {static_cast<Kind>(random() % kKinds), eighths(), eighths(), eighths()};
  return all;
}

BENCH_FLAT void walk(float& x, float speed, float dt) { x += speed * dt; }

BENCH_FLAT void swing(float& x, float& velocity, float stiffness, float dt) {
  velocity -= stiffness * x * dt;
  x += velocity * dt;
}

BENCH_FLAT void graze(float& x, float& energy, float appetite, float dt) {
  energy = energy > 1 ? energy - 1 : energy + appetite * dt;
  x += energy * dt;
}

BENCH_FLAT void doze(float& x, float& clock, float dt) {
  clock = clock > 2 ? 0 : clock + dt;
  x -= clock > 1 ? dt : 0;
}

BENCH_FLAT void fall(float& x, float& velocity, float dt) {
  velocity = x < 0 ? 1 : velocity - dt;
  x += velocity * dt;
}

/// The members of one class's agents, as arrays.
struct Columns {
  std::vector<float> x, a, b;
};

inline std::array<Columns, kKinds> columnsOf(const std::vector<Seed>& all) {
  std::array<Columns, kKinds> columns;
  for (const Seed& seed : all) {
    Columns& own = columns[static_cast<std::size_t>(seed.kind)];
    own.x.push_back(seed.x);
    own.a.push_back(seed.a);
    own.b.push_back(seed.b);
  }
  return columns;
}

/// The positions in the order of the list.
inline std::span<const float> positionsOf(const std::array<Columns, kKinds>& columns) {
  const std::span<float> out = staging(kCount);
  std::array<std::size_t, kKinds> next = {};
  std::size_t i = 0;
  for (const Seed& seed : seeds()) {
    const auto kind = static_cast<std::size_t>(seed.kind);
    out[i++] = columns[kind].x[next[kind]++];
  }
  return out;
}

}  // namespace bench::agents
