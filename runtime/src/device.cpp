#include "device.hpp"

#include <charconv>

#include "cpu/cpu_device.hpp"
#include "cuda/cuda_device.hpp"
#include "fork.hpp"
#include "inlay/runtime.hpp"
#include "system.hpp"

namespace inlay::runtime {
namespace {

std::optional<int> gpuOrdinal(std::string_view choice) {
  if (choice == "cuda") return cuda::kGpuOfRank;
  constexpr std::string_view kPrefix = "cuda:";
  if (!choice.starts_with(kPrefix)) return std::nullopt;
  choice.remove_prefix(kPrefix.size());
  int ordinal = 0;
  const auto [end, error] = std::from_chars(choice.data(), choice.data() + choice.size(), ordinal);
  if (error != std::errc() || end != choice.data() + choice.size() || ordinal < 0) return std::nullopt;
  return ordinal;
}

}  // namespace

std::unique_ptr<Device> openDevice(std::string_view choice) {
  if (choice == "cpu") return cpu::openDevice();
  if (choice.empty() || choice == "auto") {
    try {
      return cuda::openDevice(cuda::kGpuOfRank);
    } catch (const cuda::NoGpu&) {
      return cpu::openDevice();
    }
  }
  if (const std::optional<int> ordinal = gpuOrdinal(choice)) return cuda::openDevice(*ordinal);
  throw Error("INLAY_DEVICE is '" + std::string(choice) + "'; it must be auto, cuda, cuda:N or cpu");
}

Device& device() {
  // Never destroyed: static destructors may still launch, or free a Buffer.
  static Device* const instance = openDevice(environment("INLAY_DEVICE")).release();
  return *instance;
}

}  // namespace inlay::runtime

std::string inlay::deviceName() {
  const runtime::DelayFork delay;
  return runtime::device().name();
}
