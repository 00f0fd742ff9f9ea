#include "cuda/driver.hpp"

#include <cstdio>

#include "cuda/cuda_device.hpp"

namespace inlay::runtime::cuda {
namespace {

SharedLibrary openDriver() {
  try {
    return SharedLibrary("libcuda.so.1");  // libcuda.so may be the toolkit's stub
  } catch (const Error& error) {
    throw NoGpu(error.what());
  }
}

}  // namespace

Driver::Driver() : library_(openDriver()) {}

const Driver& Driver::get() {
  // Never destroyed: the driver has threads of its own, and static destructors may still free memory.
  static const Driver* const instance = new Driver;
  return *instance;
}

std::string Driver::describe(const char* call, CUresult result) const {
  const char* name = nullptr;
  const char* text = nullptr;
  const bool known = errorName_(result, &name) == CUDA_SUCCESS && errorText_(result, &text) == CUDA_SUCCESS;
  return std::string(call) + " failed: " +
         (known ? std::string(text) + " (" + name + ")" : "CUDA error " + std::to_string(result));
}

void Driver::check(const char* call, CUresult result) const {
  if (result != CUDA_SUCCESS) throw Error(describe(call, result));
}

void Driver::warn(const char* call, CUresult result) const noexcept {
  // At exit the driver may have shut down first, and then it has freed everything.
  if (result == CUDA_SUCCESS || result == CUDA_ERROR_DEINITIALIZED) return;
  std::fprintf(stderr, "inlay: warning: %s\n", describe(call, result).c_str());
}

}  // namespace inlay::runtime::cuda
