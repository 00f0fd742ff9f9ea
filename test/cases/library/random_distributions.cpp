// Common distributions; generate_canonical uses long double inside the library.
#include <inlay/inlay.hpp>

#include <cmath>
#include <random>

INLAY_ENTRY_POINT void probe(long long* out) {
  std::mt19937 engine(7);
  std::uniform_int_distribution<int> die(1, 6);
  std::uniform_real_distribution<float> unit(-1, 1);
  std::normal_distribution<double> normal(10, 2);
  std::exponential_distribution<double> wait(0.5);
  std::bernoulli_distribution coin(0.3);
  for (int i = 0; i < 5; ++i) {
    out[i] = die(engine);
    out[5 + i] = std::lround(unit(engine) * 1000);
    out[10 + i] = std::lround(normal(engine) * 1000);
    out[15 + i] = std::lround(wait(engine) * 1000);
    out[20 + i] = coin(engine);
  }
  // In long double, log(2^53) / log(2) is just below 53, so a double takes two draws.
  std::independent_bits_engine<std::minstd_rand, 53, unsigned long> wide(3);
  out[25] = std::lround(std::generate_canonical<double, 53>(wide) * 1e15);
  out[26] = wide();
  out[27] = static_cast<long long>(9007199254740993.0L);
}
