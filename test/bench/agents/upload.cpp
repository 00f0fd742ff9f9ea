// Prints the seconds that a launch on ten million objects takes, and the process's peak memory in bytes.
#include <inlay/runtime.hpp>

#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "agents/step.hpp"

int main() try {
  using namespace bench::agents;
  Agents few = makeAgents(1);
  inlay::launch<step>(few, kStep);  // compiles
  Agents all = makeAgents(10'000'000);
  const auto start = std::chrono::steady_clock::now();
  inlay::Resident resident(all);
  inlay::launch<step>(resident, kStep);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  resident.discard();
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%.6f %ld\n", time.count(), usage.ru_maxrss * 1024);
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "inlay_bench_upload: %s\n", error.what());
  return EXIT_FAILURE;
}
