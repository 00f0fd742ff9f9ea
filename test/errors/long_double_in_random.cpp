// Inside a system header long double is only a warning, which is still given beside an error.
#include <inlay/inlay.hpp>

#include <random>

INLAY_ENTRY_POINT double draw(unsigned seed) {
  std::minstd_rand engine(seed);
  // warning: uses 'long double', which the device computes as 'double'
  return std::uniform_real_distribution<double>()(engine);
}

INLAY_ENTRY_POINT int allocate() { return *new int(1); }  // error: 'new' allocates
