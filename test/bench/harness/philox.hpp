// Philox4x32-10 for the baselines, keyed as inlay keys an iteration of a launch's first loop.
#pragma once

#include <cstdint>

#include "harness/flat.hpp"

namespace bench {

constexpr std::uint32_t kSeed = 1;

struct RandomWords {
  std::uint32_t a, b, c, d;
};

BENCH_FLAT RandomWords philox(std::uint64_t seed, std::uint32_t iteration, std::uint32_t block) {
  RandomWords words = {block, 1, iteration, 0};
  auto key0 = static_cast<std::uint32_t>(seed);
  auto key1 = static_cast<std::uint32_t>(seed >> 32);
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = 0xD2511F53ULL * words.a;
    const std::uint64_t second = 0xCD9E8D57ULL * words.c;
    words = {static_cast<std::uint32_t>(second >> 32) ^ words.b ^ key0, static_cast<std::uint32_t>(second),
             static_cast<std::uint32_t>(first >> 32) ^ words.d ^ key1, static_cast<std::uint32_t>(first)};
    key0 += 0x9E3779B9U;
    key1 += 0xBB67AE85U;
  }
  return words;
}

BENCH_FLAT double uniform(std::uint64_t high, std::uint32_t low) {
  return static_cast<double>(high << 21 | low >> 11) * 0x1p-53;
}

/// The numbers that inlay::random_stream() gives in one iteration.
class RandomStream {
 public:
  BENCH_FLAT constexpr RandomStream(std::uint64_t seed, std::uint32_t iteration)
      : seed_(seed), iteration_(iteration) {}

  BENCH_FLAT float uniformFloat() { return static_cast<float>(next() >> 8) * 0x1p-24f; }

  BENCH_FLAT double uniformDouble() {
    const std::uint32_t high = next();
    return uniform(high, next());
  }

 private:
  BENCH_FLAT std::uint32_t next() {
    if (drawn_ % 4 == 0) words_ = philox(seed_, iteration_, drawn_ / 4);
    const std::uint32_t bits = words_.a;
    words_ = {words_.b, words_.c, words_.d, 0};
    ++drawn_;
    return bits;
  }

  std::uint64_t seed_;
  std::uint32_t iteration_;
  std::uint32_t drawn_ = 0;
  RandomWords words_ = {};
};

}  // namespace bench
