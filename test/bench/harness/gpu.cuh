// Contenders that are written in CUDA.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "harness/contender.hpp"

#define CHECK_CUDA(call) bench::check(call, #call)

namespace bench {

constexpr unsigned kThreads = 256;

inline void check(cudaError_t status, const char* call) {
  if (status != cudaSuccess) throw std::runtime_error(std::string(call) + ": " + cudaGetErrorString(status));
}

inline void waitForKernels() {
  CHECK_CUDA(cudaGetLastError());
  CHECK_CUDA(cudaStreamSynchronize(nullptr));
}

/// Zeroed memory on the device. Copies share it.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t size) : size_(size) {
    T* data = nullptr;
    CHECK_CUDA(cudaMalloc(&data, size * sizeof(T)));
    data_.reset(data, cudaFree);
    CHECK_CUDA(cudaMemset(data, 0, size * sizeof(T)));
  }

  explicit DeviceArray(std::span<const T> values) : DeviceArray(values.size()) { upload(values.data()); }

  T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }

  void upload(const T* host) const {
    CHECK_CUDA(cudaMemcpy(data(), host, size_ * sizeof(T), cudaMemcpyHostToDevice));
  }

  /// Waits for the kernels before it.
  void download(T* host) const {
    CHECK_CUDA(cudaGetLastError());
    CHECK_CUDA(cudaMemcpy(host, data(), size_ * sizeof(T), cudaMemcpyDeviceToHost));
  }

 private:
  std::shared_ptr<T> data_;
  std::size_t size_;
};

inline std::span<const float> download(const DeviceArray<float>& array) {
  const std::span<float> room = staging(array.size());
  array.download(room.data());
  return room;
}

/// `launch(in, out)` maps noise to as many values.
template <class Launch>
Contender mapNoiseOnGpu(std::size_t count, Launch launch) {
  const DeviceArray<float> in(noise(count));
  const DeviceArray<float> out(count);
  return {[=] {
            launch(in.data(), out.data());
            waitForKernels();
          },
          [=] { return download(out); }};
}

/// The object that `build` makes on the device's heap, where it stays until the process ends.
template <class T, class... Parameters, class... Arguments>
const T* buildOnGpu(void (*build)(const T**, Parameters...), Arguments... arguments) {
  const DeviceArray<const T*> slot(1);
  build<<<1, 1>>>(slot.data(), arguments...);
  const T* object = nullptr;
  slot.download(&object);
  if (object == nullptr) throw std::runtime_error("the device's heap is full");
  return object;
}

/// For recursion, whose depth the compiler cannot know.
inline void growStackTo(std::size_t bytes) {
  std::size_t present = 0;
  CHECK_CUDA(cudaDeviceGetLimit(&present, cudaLimitStackSize));
  if (present < bytes) CHECK_CUDA(cudaDeviceSetLimit(cudaLimitStackSize, bytes));
}

/// For a grid-stride loop: as many threads as the GPU holds at once, or one for each element.
enum class GridSize { Resident, Full };

inline unsigned blocksToCover(std::size_t count, unsigned threads = kThreads) {
  return static_cast<unsigned>((count + threads - 1) / threads);
}

template <class Kernel>
unsigned blocksFor(GridSize size, Kernel kernel, std::size_t count) {
  if (size == GridSize::Full) return blocksToCover(count);
  int each = 0;
  int multiprocessors = 0;
  CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, kThreads, 0));
  CHECK_CUDA(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  return each * multiprocessors;
}

/// Enters both sizes, since which is faster depends on the kernel and the card.
inline bool addWithBothGrids(const std::string& workload, const std::string& name,
                             Contender (*make)(GridSize)) {
  return addContender(workload, name + "/resident grid", [=](Device) { return make(GridSize::Resident); }) &&
         addContender(workload, name + "/full grid", [=](Device) { return make(GridSize::Full); });
}

}  // namespace bench
