#include "cuda/local_memory.hpp"

#include <algorithm>
#include <utility>

#include "kernel_table.hpp"

namespace inlay::runtime::cuda {
namespace {

constexpr std::size_t kMaxStackBytes = std::size_t{512} * 1024;

std::size_t attributeOf(const Driver& driver, CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  driver.deviceGetAttribute(&value, attribute, device);
  return value;
}

}  // namespace

LocalMemory::LocalMemory(const Driver& driver, CUdevice device)
    : driver_(driver),
      residentThreads_(attributeOf(driver, device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) *
                       attributeOf(driver, device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)),
      isIntegrated_(attributeOf(driver, device, CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0) {}

void LocalMemory::fitStack(std::size_t bytes, const glue::Kernel& kernel, const StackUses& uses) {
  const std::scoped_lock lock(stackLimit_);
  std::size_t present = 0;  // the user's own CUDA code may have changed it
  driver_.ctxGetLimit(&present, CU_LIMIT_STACK_SIZE);
  if (bytes <= present) return;

  const std::size_t room = roomForStacks(present);
  if (const std::size_t most = std::min(room / residentThreads_, kMaxStackBytes); bytes > most) {
    const std::string cause =
        bytes > kMaxStackBytes ? "CUDA allows " + std::to_string(kMaxStackBytes)
                               : "its " + std::to_string(residentThreads_) + " resident threads would take " +
                                     std::to_string(bytes * residentThreads_) + " bytes, and it has " +
                                     std::to_string(room) + " for them";
    throw stackError(kernel, bytes, cause, highestLimit(uses, kernel, most));
  }

  try {
    driver_.ctxSetLimit(CU_LIMIT_STACK_SIZE, bytes);
  } catch (const Error& error) {
    throw stackError(kernel, bytes, error.what());
  }
  // The driver is free to clamp the value and still succeed.
  driver_.ctxGetLimit(&present, CU_LIMIT_STACK_SIZE);
  if (present < bytes)
    throw stackError(kernel, bytes, "the driver gives " + std::to_string(present),
                     highestLimit(uses, kernel, present));
}

std::string LocalMemory::describeUse(CUfunction function, CUresult refusal) const {
  int bytes = 0;
  const CUresult result =
      driver_.funcGetAttribute.attempt(&bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function);
  if (result != CUDA_SUCCESS || bytes == 0) return "";
  if (std::cmp_greater(bytes, kMaxStackBytes))
    return "; each thread has " + std::to_string(bytes) + " bytes of local memory, and CUDA allows " +
           std::to_string(kMaxStackBytes);
  if (refusal != CUDA_ERROR_OUT_OF_MEMORY) return "";
  return "; each thread has " + std::to_string(bytes) + " bytes of local memory, which is " +
         std::to_string(bytes * residentThreads_) + " for the device's " + std::to_string(residentThreads_) +
         " resident threads";
}

/// Larger stacks take the place of those of the `present` size.
std::size_t LocalMemory::roomForStacks(std::size_t present) const {
  std::size_t free = 0;
  std::size_t total = 0;
  driver_.memGetInfo(&free, &total);
  // An integrated GPU can also get what the system would swap out.
  return isIntegrated_ ? total : std::min(free + present * residentThreads_, total);
}

}  // namespace inlay::runtime::cuda
