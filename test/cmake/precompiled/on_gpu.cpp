// For scripts/gpu-check: the driver runs the binaries that the program carries, and NVRTC is never loaded.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <inlay/runtime.hpp>
#include <string>

#include "kernels.hpp"

namespace {

bool hasLoadedNvrtc() {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (line.find("libnvrtc") != std::string::npos) return true;
  }
  return false;
}

}  // namespace

int main() {
  const int tuned = inlay::launch<apply>(Tuned(), 10);
  const int fibonacci = inlay::launch<apply>(Fibonacci(), 20);
  std::printf("tuned: %d, Fibonacci: %d, NVRTC: %s\n", tuned, fibonacci, hasLoadedNvrtc() ? "loaded" : "no");
  return tuned == 30 && fibonacci == 6765 && !hasLoadedNvrtc() ? EXIT_SUCCESS : EXIT_FAILURE;
}
