// Prints the device that INLAY_DEVICE selects, for scripts/gpu-check.
#include <cstdio>

#include "inlay/runtime.hpp"

int main() {
  try {
    std::puts(inlay::deviceName().c_str());
    return 0;
  } catch (const inlay::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
