// The standard distributions that do not allocate.
#include <algorithm>
#include <inlay/inlay.hpp>
#include <random>

template <class D>
long long mean(D d) {
  std::minstd_rand e(3);
  double s = 0;
#pragma unroll 1  // or NVRTC takes long
  for (int i = 0; i < 20; ++i) s += d(e);
  return std::llround(s * 100);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  *out++ = mean(std::uniform_int_distribution<>(-5, 90));
  *out++ = mean(std::uniform_real_distribution<float>(1, 2));
  *out++ = mean(std::normal_distribution<>(1, 2));
  *out++ = mean(std::bernoulli_distribution(0.3));
  *out++ = mean(std::binomial_distribution<>(100, 0.4));
  *out++ = mean(std::poisson_distribution<>(30));
  *out++ = mean(std::poisson_distribution<>(3));
  *out++ = mean(std::geometric_distribution<>(0.2));
  *out++ = mean(std::negative_binomial_distribution<>(4, 0.5));
  *out++ = mean(std::exponential_distribution<>(2));
  *out++ = mean(std::gamma_distribution<>(0.5, 2));
  *out++ = mean(std::weibull_distribution<>(2, 3));
  *out++ = mean(std::extreme_value_distribution<>());
  *out++ = mean(std::lognormal_distribution<float>());
  *out++ = mean(std::chi_squared_distribution<>(3));
  *out++ = mean(std::cauchy_distribution<>());
  *out++ = mean(std::fisher_f_distribution<>(3, 5));
  *out++ = mean(std::student_t_distribution<>(4));
  std::minstd_rand g(9);
  int deck[12], hand[3];
  std::iota(deck, deck + 12, 0);
  std::shuffle(deck, deck + 12, g);
  std::sample(deck, deck + 12, hand, 3, g);
  *out++ = hand[0] * 10000 + hand[1] * 100 + hand[2];
  *out++ = std::generate_canonical<double, 53>(g) * 1e15;
}
