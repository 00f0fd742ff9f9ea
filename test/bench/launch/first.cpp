// Prints the device that INLAY_DEVICE picks, or times a process's first launch.
//
//   inlay_bench_first name
//   inlay_bench_first cpu|cuda   prints the seconds for CUDA's context, and those for all that inlay then
//   does
#include <inlay/runtime.hpp>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "launch/driver.hpp"
#include "launch/flat.hpp"
#include "launch/scale.hpp"

namespace bench::launch {
namespace {

template <class Action>
double secondsFor(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void createContext() {
  int device = 0;
  void* context = nullptr;
  DriverCall<unsigned>("cuInit")(0);
  DriverCall<int*, int>("cuDeviceGet")(&device, 0);
  DriverCall<void**, int>("cuDevicePrimaryCtxRetain")(&context, device);
}

void timeFirstLaunch(bool isOnGpu) {
  const std::vector<float> in(kCount, 1);
  std::vector<float> out(kCount);
  const double context = isOnGpu ? secondsFor(createContext) : 0;
  const double first = secondsFor([&] { inlay::launch<scale>(Line(kSlope), in, out); });
  if (out != std::vector<float>(kCount, kSlope)) throw std::runtime_error("the result is wrong");
  std::printf("%.9f %.9f\n", context, first);
}

}  // namespace
}  // namespace bench::launch

int main(int argc, char** argv) try {
  const std::string_view mode = argc == 2 ? argv[1] : "";
  if (mode == "name") {
    std::puts(inlay::deviceName().c_str());
  } else if (mode == "cpu" || mode == "cuda") {
    setenv("INLAY_DEVICE", argv[1], 1);
    bench::launch::timeFirstLaunch(mode == "cuda");
  } else {
    std::fputs("usage: inlay_bench_first name|cpu|cuda\n", stderr);
    return 2;
  }
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "inlay_bench_first: %s\n", error.what());
  return EXIT_FAILURE;
}
