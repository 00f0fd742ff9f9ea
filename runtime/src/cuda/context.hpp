#pragma once

#include "cuda/driver.hpp"

namespace inlay::runtime::cuda {

/// Holds a GPU's primary context, which the user's own CUDA code shares.
class Context {
 public:
  Context(const Driver& driver, CUdevice device) : driver_(driver), device_(device) {
    driver_.primaryCtxRetain(&handle_, device_);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() { driver_.primaryCtxRelease.cleanUp(device_); }

  /// Makes the context current on this thread, and then puts back whichever was.
  class Scope {
   public:
    explicit Scope(const Context& context) : driver_(context.driver_) {
      driver_.ctxPushCurrent(context.handle_);
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { pop(driver_); }

    const Driver* operator->() const { return &driver_; }

   private:
    const Driver& driver_;
  };

  /// For destructors: frees `handle` with `call` in this context.
  template <class Handle>
  void release(DriverCall<CUresult (*)(Handle)> Driver::* call, Handle handle) const noexcept {
    if (!driver_.ctxPushCurrent.cleanUp(handle_)) return;
    (driver_.*call).cleanUp(handle);
    pop(driver_);
  }

 private:
  static void pop(const Driver& driver) noexcept {
    CUcontext popped = nullptr;
    driver.ctxPopCurrent.cleanUp(&popped);
  }

  const Driver& driver_;
  CUdevice device_;
  CUcontext handle_ = nullptr;
};

}  // namespace inlay::runtime::cuda
