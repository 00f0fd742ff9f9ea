#include "cuda/events.hpp"

#include <utility>

namespace inlay::runtime::cuda {

class Events::EventMarker final : public Marker {
 public:
  EventMarker(Events& events, Event event, const char* symbol)
      : events_(events), event_(std::move(event)), symbol_(symbol) {}
  EventMarker(const EventMarker&) = delete;
  EventMarker& operator=(const EventMarker&) = delete;
  ~EventMarker() override {
    const std::scoped_lock lock(events_.mutex_);
    events_.idle_.push_back(std::move(event_));
  }

  CUevent event() const { return event_.get(); }

  bool isReached() const noexcept override { return attempt(&Driver::eventQuery) != CUDA_ERROR_NOT_READY; }

  void wait() const override {
    try {
      callFor(symbol_, Context::Scope(events_.context_)->eventSynchronize, event());
    } catch (const Error&) {
      // The launch's memory is about to be reused, and the kernel may still be running.
      attempt(&Driver::eventSynchronize);
      throw;
    }
  }

 private:
  CUresult attempt(DriverCall<CUresult (*)(CUevent)> Driver::* call) const noexcept {
    try {
      const Context::Scope driver(events_.context_);
      return (*driver.*call).attempt(event());
    } catch (const Error&) {
      return CUDA_ERROR_INVALID_CONTEXT;
    }
  }

  Events& events_;
  Event event_;
  const char* symbol_;
};

Event Events::take(const Context::Scope& driver) {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) {
    CUevent event = nullptr;
    driver->eventCreate(&event, CU_EVENT_DISABLE_TIMING);
    return {event, {&context_}};
  }
  Event event = std::move(idle_.back());
  idle_.pop_back();
  return event;
}

std::unique_ptr<Marker> Events::mark(const Context::Scope& driver, CUstream stream, const char* symbol) {
  auto marker = std::make_unique<EventMarker>(*this, take(driver), symbol);
  callFor(symbol, driver->eventRecord, marker->event(), stream);
  return marker;
}

}  // namespace inlay::runtime::cuda
