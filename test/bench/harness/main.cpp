// Checks and times the contenders of one workload, on the device that INLAY_DEVICE picks.
//
//   inlay_bench WORKLOAD OPENMP_LIBRARY [Google Benchmark's options]
#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <inlay/runtime.hpp>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <thread>
#include <utility>

#include "harness/contender.hpp"

namespace bench {
namespace {

struct Workload {
  Tolerance tolerance;
  std::map<std::string, Factory> factories;
};

std::map<std::string, Workload>& workloads() {
  static std::map<std::string, Workload> all;
  return all;
}

void requireAgreement(std::span<const float> actual, std::span<const float> expected, Tolerance tolerance) {
  if (actual.size() != expected.size()) throw std::runtime_error("the result has the wrong size");
  const auto agrees = [=](std::size_t i) {
    return std::abs(actual[i] - expected[i]) <=
           tolerance.absolute + tolerance.relative * std::abs(expected[i]);
  };
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) wrong += agrees(i) ? 0 : 1;
  if (static_cast<double>(wrong) <= tolerance.outliers * static_cast<double>(actual.size())) return;

  std::size_t first = 0;
  while (agrees(first)) ++first;
  throw std::runtime_error(std::to_string(wrong) + " of " + std::to_string(actual.size()) +
                           " values differ from OpenMP's; number " + std::to_string(first) + " is " +
                           std::to_string(actual[first]) + " and not " + std::to_string(expected[first]));
}

void measure(benchmark::State& state, const Contender& contender, Device device) {
  try {
    // The previous contender's idle threads spin for a while, and this one's have gone to sleep.
    if (device == Device::Cpu) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    contender.run();
    for ([[maybe_unused]] const auto iteration : state) contender.run();
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
  }
}

void enter(const std::string& name, const Contender& contender, Device device) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    measure(state, contender, device);
  })->UseRealTime();
}

void enterFailure(const std::string& name, const std::string& reason) {
  benchmark::RegisterBenchmark(name.c_str(),
                               [=](benchmark::State& state) { state.SkipWithError(reason.c_str()); });
}

/// OpenMP's result is the reference on both devices: it shares no code with inlay's, and is quick to get.
void enterAll(const Workload& workload, Device device) {
  const Contender reference = workload.factories.at("openmp")(device);
  reference.run();
  for (const auto& [name, factory] : workload.factories) {
    const bool isOpenMp = name.starts_with("openmp") || name == "ordinary";
    const bool isInlays = name == "inlay" || name == "specialised" || name == "map" || name == "unchecked";
    if (name == "openmp" || (!isInlays && isOpenMp != (device == Device::Cpu))) continue;
    try {
      const Contender contender = factory(device);
      contender.run();
      requireAgreement(contender.result(), reference.result(), workload.tolerance);
      enter(name, contender, device);
    } catch (const std::exception& error) {
      enterFailure(name, error.what());
    }
  }
  if (device == Device::Cpu) enter("openmp", reference, device);
}

}  // namespace

bool addWorkload(const std::string& workload, Tolerance tolerance) {
  workloads()[workload].tolerance = tolerance;
  return true;
}

bool addContender(const std::string& workload, const std::string& name, Factory factory) {
  workloads()[workload].factories[name] = std::move(factory);
  return true;
}

}  // namespace bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 3 || !bench::workloads().contains(argv[1])) {
    std::fputs("usage: inlay_bench WORKLOAD OPENMP_LIBRARY [Google Benchmark's options]\n", stderr);
    return 2;
  }
  // A library of its own, so that it can be compiled for the processor that runs it.
  if (dlopen(argv[2], RTLD_NOW) == nullptr) throw std::runtime_error(dlerror());

  const bench::Device device = inlay::deviceName() == "cpu" ? bench::Device::Cpu : bench::Device::Gpu;
  bench::enterAll(bench::workloads().at(argv[1]), device);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();  // frees device memory while CUDA is still there
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "inlay_bench: %s\n", error.what());
  return EXIT_FAILURE;
}
