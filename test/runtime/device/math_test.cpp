// Math functions in loops, which the CPU device computes in vectors.
#include <cmath>
#include <limits>
#include <numbers>

#include "tables.hpp"

namespace inlay::test {
namespace {

constexpr glue::Module kModule{.name = "math.cu", .text = INLAY_TEST_PREAMBLE R"(
KERNEL applyAll(Span<const float> x, Span<const float> y, Span<float> out) {
  const size_t n = x.size;
  INLAY_FOR(size_t, i, n) out.data[i] = expf(x.data[i]);
  INLAY_FOR(size_t, i, n) out.data[n + i] = logf(x.data[i]);
  INLAY_FOR(size_t, i, n) out.data[2 * n + i] = sinf(x.data[i]);
  INLAY_FOR(size_t, i, n) out.data[3 * n + i] = cosf(x.data[i]);
  INLAY_FOR(size_t, i, n) out.data[4 * n + i] = powf(x.data[i], y.data[i]);
  INLAY_FOR(size_t, i, n) out.data[5 * n + i] = fminf(x.data[i], y.data[i]);
  INLAY_FOR(size_t, i, n) out.data[6 * n + i] = fmaxf(x.data[i], y.data[i]);
}
)"};

using In = std::span<const float>;
void applyAll(In, In, std::span<float>) { neverCalled(); }

const bool kDefined =
    define<applyAll>(kModule, {{.symbol = "applyAll",
                                .arguments = {{"x", sequence<In>(), false},
                                              {"y", sequence<In>(), false},
                                              {"out", sequence<std::span<float>>({.written = true}), false}},
                                .parallel = true}});

TEST(Math, IsRightToTheLastBitsForAnyArgument) {
  using Limits = std::numeric_limits<float>;
  std::vector<float> x;
  std::vector<float> y;
  std::vector values = {0.0f,
                        1e-40f,
                        1e-9f,
                        0.3f,
                        1.0f,
                        2.0f,
                        std::numbers::pi_v<float>,
                        88.5f,
                        100.0f,
                        1e9f,
                        Limits::max(),
                        Limits::infinity(),
                        Limits::quiet_NaN()};
  for (const float value : std::vector(values)) values.push_back(-value);
  for (const float first : values) {
    x.insert(x.end(), values.size(), first);
    y.insert(y.end(), values.begin(), values.end());
  }
  std::vector<float> out(7 * x.size());
  launch<applyAll>(Grid{1, 1}, x, y, out);

  for (std::size_t i = 0; i < x.size(); ++i) {
    const double a = x[i];
    const double b = y[i];
    const double exact[] = {std::exp(a),    std::log(a),     std::sin(a),    std::cos(a),
                            std::pow(a, b), std::fmin(a, b), std::fmax(a, b)};
    for (std::size_t function = 0; function < std::size(exact); ++function) {
      EXPECT_THAT(out[function * x.size() + i],
                  testing::NanSensitiveFloatEq(static_cast<float>(exact[function])))
          << "function " << function << " of " << a << " and " << b;
    }
  }
}

}  // namespace
}  // namespace inlay::test
