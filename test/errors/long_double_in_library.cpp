// A library's long double is refused too, but its constants are not.
#include <inlay/inlay.hpp>

#include <random>

INLAY_ENTRY_POINT double draw(unsigned seed) {
  std::minstd_rand engine(seed);
  return std::uniform_real_distribution<double>()(engine) * double(1 / 3.0L);
}

INLAY_ENTRY_POINT unsigned long shuffled(unsigned seed) {
  std::shuffle_order_engine<std::linear_congruential_engine<unsigned long, 37, 1, 0>, 3> engine(seed);
  return engine();  // error: 'long double' does not exist on the device
}
