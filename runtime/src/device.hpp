// What a launch needs from a device.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "geometry.hpp"
#include "inlay/error.hpp"
#include "inlay/glue.hpp"

namespace inlay::runtime {

/// The compiler refused a module.
class CompileError : public Error {
 public:
  using Error::Error;
};

/// One launch's use of a program, by one host thread. Other launches wait for whatever it cannot share.
class Session {
 public:
  virtual ~Session() = default;

  virtual void setConstant(const char* symbol, const void* value, std::size_t size) = 0;

  /// Has the kernel, or one of its loops, run after those started before; on a geometry of the device's
  /// choice if none is given. `parameters` point at the values.
  virtual void start(const char* symbol, std::optional<Geometry> geometry, void** parameters) = 0;

  /// Waits for what was started. Returns the site of an INLAY_FAIL that was reached, or 0.
  virtual int finish() = 0;

  /// Waits likewise, and returns the int at a device address.
  virtual int read(const std::byte* address) = 0;
};

/// A compiled and loaded module.
class Program {
 public:
  virtual ~Program() = default;

  virtual std::unique_ptr<Session> begin(const glue::Kernel& kernel) = 0;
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

  /// The program can run `kernels`, whose symbols differ. It must not outlive the device or the module.
  virtual std::unique_ptr<Program> load(const glue::Module& module,
                                        std::span<const glue::Kernel* const> kernels) = 0;
};

/// Opens the device that `choice`, a value of INLAY_DEVICE, stands for.
std::unique_ptr<Device> openDevice(std::string_view choice);

/// The process's device, opened on first use.
Device& device();

}  // namespace inlay::runtime
