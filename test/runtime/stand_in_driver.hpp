// The controls of a libcuda.so.1 that has no GPU behind it, and checks how it is called.
#pragma once

#include <cuda.h>

#include <array>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace inlay::test {

struct DriverModule {
  std::string cubin;
  std::map<std::string, std::span<std::byte>> variables;  // in device memory
};

struct DriverLaunch {
  std::string symbol;
  std::array<unsigned, 3> blocks, threads;
  unsigned sharedBytes;
};

struct StandInDriver {
  static constexpr int kOccupancyBlocks = 6;
  static constexpr int kOccupancyThreads = 32;
  static constexpr int kMaxThreads = 768;
  static constexpr std::size_t kMaxStackBytes = std::size_t{256} * 1024;  // for lack of memory

  /// Plays the kernel, and returns what it leaves in inlay_failure, or 0. Device memory is readable only now.
  std::function<int(const DriverModule&, const DriverLaunch&, void** parameters)> play;
  int gpuCount = 2;
  std::size_t stackBytes = 1024;

  /// The call with this index in `calls` returns `failure`.
  std::size_t failingCall = -1;
  CUresult failure = CUDA_ERROR_UNKNOWN;

  std::vector<std::string> calls;
  std::vector<std::string> violations;
  DriverLaunch lastLaunch;
  int allocations = 0;
  int modules = 0;
  int retainedContexts = 0;
};

StandInDriver& standInDriver();

/// The depth of this thread's context stack.
std::size_t pushedContexts();

}  // namespace inlay::test
