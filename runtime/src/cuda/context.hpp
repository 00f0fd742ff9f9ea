#pragma once

#include <atomic>
#include <bit>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "cuda/driver.hpp"
#include "inlay/error.hpp"

namespace inlay::runtime::cuda {

inline CUdeviceptr onDevice(const void* address) { return std::bit_cast<CUdeviceptr>(address); }

/// Holds a GPU's primary context, which the user's own CUDA code shares.
class Context {
 public:
  Context(const Driver& driver, CUdevice device) : driver_(driver), device_(device) {
    driver_.primaryCtxRetain(&handle_, device_);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() {
    releasePostponed();
    driver_.primaryCtxRelease.cleanUp(device_);
  }

  /// Makes the context current on this thread, and then puts back whichever was.
  class Scope {
   public:
    explicit Scope(const Context& context) : driver_(context.driver_) {
      if (context.hasPostponed_.load(std::memory_order_relaxed)) context.releasePostponed();
      CUcontext current = nullptr;
      driver_.ctxGetCurrent(&current);
      pushed_ = current != context.handle_;
      if (pushed_) driver_.ctxPushCurrent(context.handle_);
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      if (pushed_) pop(driver_);
    }

    const Driver& operator*() const { return driver_; }
    const Driver* operator->() const { return &driver_; }

   private:
    const Driver& driver_;
    bool pushed_;
  };

  /// For destructors: frees `handle` with `call` in this context, or later if that cannot be made current.
  template <class Handle>
  void release(DriverCall<CUresult (*)(Handle)> Driver::* call, Handle handle) const noexcept {
    if (!driver_.ctxPushCurrent.cleanUp(handle_)) return postpone([=, this] { release(call, handle); });
    (driver_.*call).cleanUp(handle);
    pop(driver_);
  }

 private:
  void postpone(std::function<void()> action) const {
    const std::scoped_lock lock(mutex_);
    postponed_.push_back(std::move(action));
    hasPostponed_ = true;
  }

  void releasePostponed() const noexcept {
    std::vector<std::function<void()>> actions;
    {
      const std::scoped_lock lock(mutex_);
      actions.swap(postponed_);
      hasPostponed_ = false;
    }
    for (const auto& action : actions) action();
  }

  static void pop(const Driver& driver) noexcept {
    CUcontext popped = nullptr;
    driver.ctxPopCurrent.cleanUp(&popped);
  }

  const Driver& driver_;
  CUdevice device_;
  CUcontext handle_ = nullptr;
  mutable std::mutex mutex_;
  mutable std::vector<std::function<void()>> postponed_;
  mutable std::atomic<bool> hasPostponed_ = false;
};

template <auto call>
struct Release {
  const Context* context = nullptr;

  template <class Handle>
  void operator()(Handle handle) const {
    context->release(call, handle);
  }
};

using Module = std::unique_ptr<CUmod_st, Release<&Driver::moduleUnload>>;
using Event = std::unique_ptr<CUevent_st, Release<&Driver::eventDestroy>>;
using MappedMemory = std::unique_ptr<void, Release<&Driver::memFreeHost>>;

/// Calls the driver on behalf of a kernel, which an Error then names.
template <class Call, class... Arguments>
void callFor(const char* symbol, const Call& function, Arguments... arguments) {
  try {
    function(arguments...);
  } catch (const Error& error) {
    throw Error("kernel '" + std::string(symbol) + "': " + error.what());
  }
}

}  // namespace inlay::runtime::cuda
