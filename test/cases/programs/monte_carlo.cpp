// Every standard random engine, and the distributions that do not allocate.
// warns
#include <algorithm>
#include <inlay/inlay.hpp>
#include <random>

template <class E>
long long draw() {
  E e(42);
  e.discard(5);
  E copy = e;
  e();
  return (e() ^ copy()) + (e == copy);
}

template <class D>
long long mean(D d) {
  std::minstd_rand e(3);
  double s = 0;
  for (int i = 0; i < 20; ++i) s += d(e);
  return std::llround(s * 100);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  *out++ = draw<std::mt19937>();
  *out++ = draw<std::mt19937_64>();
  *out++ = draw<std::ranlux24>() ^ draw<std::ranlux48>();
  *out++ = draw<std::knuth_b>();
  *out++ = draw<std::independent_bits_engine<std::minstd_rand0, 40, unsigned long>>();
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
  std::mt19937_64 g(9);
  int deck[12], hand[3];
  std::iota(deck, deck + 12, 0);
  std::shuffle(deck, deck + 12, g);
  std::sample(deck, deck + 12, hand, 3, g);
  *out++ = hand[0] * 10000 + hand[1] * 100 + hand[2];
  *out++ = std::generate_canonical<double, 53>(g) * 1e15;
}
