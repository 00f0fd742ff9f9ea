// What a launch needs from a device.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "inlay/error.hpp"
#include "inlay/glue.hpp"
#include "inlay/stream.hpp"
#include "launch/geometry.hpp"
#include "scratch.hpp"

namespace inlay::runtime {

/// The compiler refused a module.
class CompileError : public Error {
 public:
  using Error::Error;
};

class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// Work on one stream runs in order. Null is the default stream.
using StreamHandle = CUstream_st*;

/// The point in a stream at which a launch has ended.
class Marker : public InScratch {
 public:
  virtual ~Marker() = default;

  /// Whether `wait` would return, or throw, at once.
  virtual bool isReached() const noexcept = 0;
  virtual void wait() const = 0;
};

/// Is told what a kernel on the CPU device does that a GPU would not forgive. Any thread may call it.
class Watcher {
 public:
  virtual ~Watcher() = default;

  /// The addresses that `allows` is asked about.
  virtual std::span<const std::byte> memory() const = 0;
  /// If not, the kernel stops.
  virtual bool allows(const std::byte* address, std::size_t size, bool writes) = 0;
  /// The kernel stops.
  virtual void noteFault(const std::string& what) = 0;
  virtual void noteOverflow(const char* file, unsigned line) = 0;
};

/// One launch's use of a kernel on a stream, by one host thread. Other launches wait for whatever it cannot
/// share. Unless it is detached, the stream is idle once it is destroyed.
class Session : public InScratch {
 public:
  virtual ~Session() = default;

  /// `constant` counts those of constantsOf. `value` must last until the launch has ended.
  virtual void setConstant(std::size_t constant, const void* value) = 0;

  /// Only for a module that `isWatched`.
  virtual void watch(Watcher& /*watcher*/) {}

  /// Starts the kernel's own function if `loop` is 0, and otherwise that loop; on a geometry of the device's
  /// choice if none is given. `parameters` point at the values.
  virtual void start(std::size_t loop, std::optional<Geometry> geometry, void** parameters) = 0;

  /// Waits for what was started.
  virtual void wait() = 0;

  /// Waits for what was started, and sets `due`, in mapped memory, to the frame's. That is 0 after a failure.
  virtual void readDue(int* due, const std::byte* frame) = 0;

  /// Waits for what was started. Returns the site of an INLAY_FAIL that was reached, or 0.
  virtual int finish() = 0;

  /// Ends the session without waiting. At the marker, which is null if all has ended, `site` has what
  /// `finish` would return. It is in mapped memory, and untouched if the kernel cannot fail.
  virtual std::unique_ptr<Marker> detach(int* site) = 0;
};

/// One glue::Kernel of a program, with all looked up that its launches need.
class Launchable {
 public:
  virtual ~Launchable() = default;

  virtual std::unique_ptr<Session> begin(StreamHandle stream) const = 0;
};

/// A compiled and loaded module.
class Program {
 public:
  virtual ~Program() = default;

  /// For one thread at a time. The result must not outlive the program or the table.
  virtual std::unique_ptr<Launchable> prepare(const glue::Kernel& kernel) = 0;
};

enum class Space : unsigned char {
  Device,  // the host must not read through its addresses
  Mapped,  // host memory that kernels can write, at the same address
};

/// Every member may be called from several threads at once.
class Device {
 public:
  static constexpr std::size_t kAlignment = 256;  // of every allocation

  virtual ~Device() = default;

  virtual std::string name() const = 0;
  /// Whether kernels can use host addresses, and end before the call that starts them does.
  virtual bool isHost() const = 0;
  /// Of the host, on which kernels run; 0 for a GPU.
  virtual unsigned cores() const { return 0; }
  /// How much of its memory may lie idle between launches.
  virtual std::size_t bytesToKeep() const = 0;

  // Sizes are never 0.
  virtual std::byte* allocate(Space space, std::size_t size) = 0;
  virtual void release(Space space, std::byte* allocation) noexcept = 0;

  /// Its work is ordered with that of the default stream.
  virtual StreamHandle createStream() = 0;
  virtual void destroyStream(StreamHandle stream) noexcept = 0;
  virtual void wait(StreamHandle stream) = 0;

  // These two may return before they are done.
  virtual void zero(StreamHandle stream, std::byte* target, std::size_t size) = 0;
  virtual void upload(StreamHandle stream, std::byte* target, const void* host, std::size_t size) = 0;
  /// Waits.
  virtual void download(StreamHandle stream, void* host, const std::byte* source, std::size_t size) = 0;

  /// The program can run `kernels`, whose symbols differ. It must not outlive the device or the module.
  virtual std::unique_ptr<Program> load(const glue::Module& module,
                                        std::span<const glue::Kernel* const> kernels) = 0;
};

/// Opens the device that `choice`, a value of INLAY_DEVICE, stands for.
std::unique_ptr<Device> openDevice(std::string_view choice);

/// The process's device, opened on first use.
Device& device();

}  // namespace inlay::runtime
