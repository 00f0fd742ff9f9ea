// The controls of a libcuda.so.1 that has no GPU behind it, and checks how it is called. Work on a stream
// runs as late as it may: when something waits for it.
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
  std::size_t number = 0;  // unlike its address, never used again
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
  static constexpr std::size_t kResidentThreads = 2048;
  static constexpr std::size_t kMaxStackBytes = std::size_t{256} * 1024;  // a higher limit is refused
  static constexpr std::size_t kMemoryBytes = std::size_t{1} << 30;

  /// Copies the parameters, and returns what plays the kernel. That returns the site of an INLAY_FAIL, or 0.
  /// Device memory is readable only while it runs.
  std::function<std::function<int()>(const DriverModule&, const DriverLaunch&, void** parameters)> play;
  std::size_t freeBytes = kMemoryBytes;  // with what the stacks take
  int gpuCount = 2;
  std::map<CUdevice_attribute, int> attributes = {
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 9},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 2},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, kResidentThreads / 2},
      {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 1}};  // others are 0
  int localBytes = 0;                                // of every kernel
  std::size_t stackBytes = 1024;
  std::size_t clampedStackBytes = kMaxStackBytes;  // a higher limit succeeds, but is lowered to this

  /// The call with this index in `calls` returns `failure`.
  std::size_t failingCall = -1;
  CUresult failure = CUDA_ERROR_UNKNOWN;

  std::vector<std::string> calls;
  std::vector<std::string> violations;
  DriverLaunch lastLaunch;
  std::vector<std::string> played;  // the kernels that have run
  std::size_t uploadedBytes = 0;
  int allocations = 0;  // of memory and streams
  int alarms = 0;       // the allocations that modules hold for INLAY_FAIL
  int modules = 0;
  int retainedContexts = 0;
};

StandInDriver& standInDriver();

/// The depth of this thread's context stack.
std::size_t pushedContexts();

/// Whether any stream has work that nothing has waited for.
bool isDeviceBusy();

std::size_t liveEvents();

/// Makes the primary context current, as a program that uses CUDA itself does.
class UsersContext {
 public:
  UsersContext() {
    cuDevicePrimaryCtxRetain(&context_, 0);
    cuCtxPushCurrent(context_);
  }
  UsersContext(const UsersContext&) = delete;
  UsersContext& operator=(const UsersContext&) = delete;
  ~UsersContext() {
    cuCtxPopCurrent(&context_);
    cuDevicePrimaryCtxRelease(0);
  }

 private:
  CUcontext context_ = nullptr;
};

/// Whether this thread is in a call of the driver. For dlsym.
extern "C" bool isInStandInDriver();

}  // namespace inlay::test
