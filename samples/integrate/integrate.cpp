// Monte Carlo integration of a function that is bound in inlay.yaml, or known only at run time.
//   integrate                          checks both kinds against known integrals
//   integrate FROM TO                  integrates exp(-x^2)
//   integrate "x * sinf(x)" FROM TO    integrates a CUDA expression of x
#include <inlay/runtime.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

struct Integrand {
  virtual ~Integrand() = default;
  virtual float at(float x) const = 0;
};

struct Gaussian : Integrand {
  float at(float x) const override { return std::exp(-x * x); }
};

// It has no body here: each launch brings one.
INLAY_SUPPLIED_FUNCTION float formula(float x);

struct Typed : Integrand {
  float at(float x) const override { return formula(x); }
};

struct Sums {
  double values;
  double squares;
};

constexpr unsigned kBlocks = 64;
constexpr unsigned kThreads = 128;  // a power of two
constexpr unsigned kSamplesPerThread = 256;

INLAY_ENTRY_POINT INLAY_LAUNCH_BOUNDS(kThreads) void sample(const Integrand& integrand, float from, float to,
                                                            std::uint64_t seed, std::span<Sums> ofBlock) {
  const unsigned thread = inlay::threadIdx.x;
  // The generator is a function of a counter, so each thread's sequence needs no state in memory.
  inlay::Random random(seed, inlay::blockIdx.x * kThreads + thread);
  Sums sums = {0, 0};
  for (unsigned i = 0; i < kSamplesPerThread; ++i) {
    const double y = integrand.at(from + (to - from) * random.uniform_float());
    sums.values += y;
    sums.squares += y * y;
  }

  INLAY_SHARED Sums ofThread[kThreads];
  ofThread[thread] = sums;
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    inlay::sync_block();
    if (thread < half) {
      ofThread[thread].values += ofThread[thread + half].values;
      ofThread[thread].squares += ofThread[thread + half].squares;
    }
  }
  if (thread == 0) ofBlock[inlay::blockIdx.x] = ofThread[0];
}

struct Estimate {
  double value;
  double standardError;
};

/// Prints the integral of `text`, or of the Gaussian if that is null.
Estimate integrate(const char* text, float from, float to) {
  constexpr std::uint64_t kSeed = 1;
  const inlay::Grid grid{kBlocks, kThreads};
  std::vector<Sums> ofBlock(kBlocks);
  if (text) {
    inlay::launch<sample>.with(inlay::expression<formula>(text))(grid, Typed(), from, to, kSeed, ofBlock);
  } else {
    inlay::launch<sample>(grid, Gaussian(), from, to, kSeed, ofBlock);
  }

  constexpr double kSamples = 1.0 * kBlocks * kThreads * kSamplesPerThread;
  double mean = 0;
  double meanSquare = 0;
  for (const Sums& sums : ofBlock) {
    mean += sums.values / kSamples;
    meanSquare += sums.squares / kSamples;
  }
  const double width = to - from;
  const double variance = std::max(meanSquare - mean * mean, 0.0);
  const Estimate estimate{width * mean, std::abs(width) * std::sqrt(variance / (kSamples - 1))};
  std::printf("The integral of %s from %g to %g is %.6f +- %.6f\n", text ? text : "exp(-x^2)", from, to,
              estimate.value, estimate.standardError);
  return estimate;
}

bool checkKnownIntegrals() {
  const auto isNear = [](Estimate estimate, double exact) {
    return std::abs(estimate.value - exact) < 3 * estimate.standardError;
  };
  std::printf("On %s\n", inlay::deviceName().c_str());
  const bool bound = isNear(integrate(nullptr, -5, 5), std::sqrt(std::numbers::pi));
  const bool typed = isNear(integrate("x * sinf(x)", 0, std::numbers::pi_v<float>), std::numbers::pi);
  return bound && typed;
}

std::optional<float> parseLimit(const char* text) {
  char* end = nullptr;
  const float value = std::strtof(text, &end);
  if (end == text || *end != '\0' || !std::isfinite(value)) return std::nullopt;
  return value;
}

int main(int argc, char** argv) try {
  if (argc == 1) return checkKnownIntegrals() ? EXIT_SUCCESS : EXIT_FAILURE;
  if (argc == 3 || argc == 4) {
    const std::optional<float> from = parseLimit(argv[argc - 2]);
    const std::optional<float> to = parseLimit(argv[argc - 1]);
    if (from && to) {
      integrate(argc == 4 ? argv[1] : nullptr, *from, *to);
      return EXIT_SUCCESS;
    }
  }
  std::fputs("usage: integrate [[EXPRESSION] FROM TO]\n", stderr);
  return 2;
} catch (const inlay::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
