// Coroutines are refused.
#include <inlay/inlay.hpp>

#include <coroutine>

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

Task work() { co_return; }  // error: a coroutine is not supported

INLAY_ENTRY_POINT void probe() { work(); }
