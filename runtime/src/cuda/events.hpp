// Events, which mark where a launch ends in its stream.
#pragma once

#include <mutex>
#include <vector>

#include "cuda/context.hpp"
#include "device.hpp"

namespace inlay::runtime::cuda {

/// Keeps events between launches.
class Events {
 public:
  explicit Events(const Context& context) : context_(context) {}

  Event take(const Context::Scope& driver);

  /// The present end of `stream`. Its errors name the kernel `symbol`.
  std::unique_ptr<Marker> mark(const Context::Scope& driver, CUstream stream, const char* symbol);

 private:
  class EventMarker;

  const Context& context_;
  std::mutex mutex_;
  std::vector<Event> idle_;
};

}  // namespace inlay::runtime::cuda
