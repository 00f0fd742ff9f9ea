// Random numbers that are the same in ordinary C++ and on the device.
#pragma once

#ifdef INLAY_TRANSPILING
#pragma clang system_header  // so that errors are reported at the calls of these functions
#endif

#include <cstdint>

#include "inlay/attributes.hpp"

// The transpiler also reads this file after a library's source in C++11, whose `rand` is replaced.
#if __cplusplus >= 201402L
#define INLAY_CONSTEXPR constexpr
#else
#define INLAY_CONSTEXPR inline
#endif

namespace inlay {

struct RandomBlock {
  std::uint32_t words[4];
};

/// Philox4x32-10, of Salmon, Moraes, Dror and Shaw: 128 random bits for each counter and key.
INLAY_CONSTEXPR RandomBlock philox(RandomBlock counter, std::uint64_t key) {
  auto key0 = static_cast<std::uint32_t>(key);
  auto key1 = static_cast<std::uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = 0xD2511F53ULL * counter.words[0];
    const std::uint64_t second = 0xCD9E8D57ULL * counter.words[2];
    counter = {{static_cast<std::uint32_t>(second >> 32) ^ counter.words[1] ^ key0,
                static_cast<std::uint32_t>(second),
                static_cast<std::uint32_t>(first >> 32) ^ counter.words[3] ^ key1,
                static_cast<std::uint32_t>(first)}};
    key0 += 0x9E3779B9U;
    key1 += 0xBB67AE85U;
  }
  return counter;
}

/// One of 2^96 independent sequences for each seed, each of 2^34 numbers. It suits <random>'s distributions.
class Random {
 public:
  using result_type = std::uint32_t;

  constexpr explicit Random(std::uint64_t seed, std::uint64_t sequence = 0, std::uint32_t group = 0)
      : seed_(seed), sequence_(sequence), group_(group) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return 0xFFFFFFFFU; }

  INLAY_CONSTEXPR result_type operator()() {
    if (left_ == 0) {
      block_ = philox({{blocks_, group_, static_cast<std::uint32_t>(sequence_),
                        static_cast<std::uint32_t>(sequence_ >> 32)}},
                      seed_);
      ++blocks_;
      left_ = 4;
    }
    // Shifted, not indexed, so that the block can stay in registers.
    const result_type bits = block_.words[0];
    block_ = {{block_.words[1], block_.words[2], block_.words[3], 0}};
    --left_;
    return bits;
  }

  /// In [0, 1).
  INLAY_CONSTEXPR float uniform_float() { return static_cast<float>((*this)() >> 8) * 0x1p-24F; }

  INLAY_CONSTEXPR double uniform_double() {
    const std::uint64_t high = (*this)();
    return static_cast<double>(high << 21 | (*this)() >> 11) * 0x1p-53;
  }

 private:
  std::uint64_t seed_;
  std::uint64_t sequence_;
  std::uint32_t group_;
  std::uint32_t blocks_ = 0;
  std::uint32_t left_ = 0;
  RandomBlock block_ = {};
};

namespace detail {

struct RandomStream {
  std::uint64_t key = 0;    // of the seed and the launch
  std::uint32_t loops = 0;  // that have begun
  bool isInLoop = false;
  Random random = Random(0);
};

/// On the device, each thread has a copy.
INLAY_ANNOTATE("inlay:random_stream")
[[gnu::visibility("default")]] inline thread_local RandomStream randomStream;

// The transpiler calls these two only in kernels that draw from the stream.
INLAY_ANNOTATE("inlay:random_hook") inline void beginLoop() { ++randomStream.loops; }

INLAY_ANNOTATE("inlay:random_hook") inline void beginIteration(std::uint64_t iteration) {
  randomStream.random = Random(randomStream.key, iteration, randomStream.loops);
}

inline void beginLaunch(std::uint64_t key) {
  randomStream = {};
  randomStream.key = key;
  randomStream.random = Random(key);
}

}  // namespace detail

/// The generator of the present seed, launch, loop and iteration. Each host thread has its own stream.
inline Random& random_stream() { return detail::randomStream.random; }

/// Starts this thread's stream again, from its first launch.
inline void seed_random_stream(std::uint64_t seed) { detail::beginLaunch(seed); }

/// Moves on as each launch does when it ends, so that ordinary calls can keep in step with launches.
inline void advance_random_stream() { detail::beginLaunch(detail::randomStream.key + 0x9E3779B97F4A7C15ULL); }

/// From 0 to 2^31 - 1, to replace rand() with.
inline int random_int() { return static_cast<int>(random_stream()() >> 1); }

/// The same, to replace random() and lrand48() with.
inline long random_long() { return random_int(); }

/// In [0, 1), to replace drand48() with.
inline double random_double() { return random_stream().uniform_double(); }

}  // namespace inlay
