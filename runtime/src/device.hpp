// What a launch needs from a device.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "geometry.hpp"
#include "inlay/glue.hpp"

namespace inlay::runtime {

/// A compiled and loaded module.
class Program {
 public:
  virtual ~Program() = default;

  /// Runs a kernel to its end, on a geometry of the device's choice if none is given. `parameters` point at
  /// the values. Returns the site of an INLAY_FAIL that was reached, or 0.
  virtual int run(const glue::Kernel& kernel, std::optional<Geometry> geometry, void** parameters) = 0;
};

/// Every member may be called from several threads at once. The host must not read through device addresses.
class Device {
 public:
  static constexpr std::size_t kAlignment = 256;  // of every allocation

  virtual ~Device() = default;

  virtual std::string name() const = 0;
  /// Whether kernels can use host addresses.
  virtual bool sharesHostMemory() const = 0;

  // Sizes are never 0.
  virtual std::byte* allocate(std::size_t size) = 0;
  virtual void release(std::byte* allocation) noexcept = 0;
  virtual void zero(std::byte* target, std::size_t size) = 0;
  virtual void upload(std::byte* target, const void* host, std::size_t size) = 0;
  virtual void download(void* host, const std::byte* source, std::size_t size) = 0;

  /// The program can run `kernels`, whose symbols differ. It must not outlive the device.
  virtual std::unique_ptr<Program> load(const glue::Module& module,
                                        std::span<const glue::Kernel* const> kernels) = 0;
};

/// Opens the device that `choice`, a value of INLAY_DEVICE, stands for.
std::unique_ptr<Device> openDevice(std::string_view choice);

/// The process's device, opened on first use.
Device& device();

}  // namespace inlay::runtime
