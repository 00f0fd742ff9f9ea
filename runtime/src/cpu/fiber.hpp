#pragma once

#include <cstddef>
#include <span>

namespace inlay::runtime::cpu {

/// A call that can be suspended, on a stack of its own. It can also be dropped halfway with no unwinding, as
/// INLAY_FAIL requires and boost::context::fiber does not allow.
class Fiber {
 public:
  using Function = void (*)(void* argument);

  Fiber() = default;
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() { drop(); }

  /// Drops any earlier call. The next switch to this fiber calls `function`, which must neither throw nor
  /// return.
  void reset(std::span<std::byte> stack, Function function, void* argument);

  /// Suspends this fiber, which is running, until another switches to it. One that was never reset stands for
  /// the thread's own stack.
  void switchTo(Fiber& next);

  /// The same, for good.
  [[noreturn]] void endIn(Fiber& next);

 private:
  void jump(Fiber& next, void** fakeStack);
  void arrive(void* previousContext, void* fakeStack);
  void drop();

  Function function_ = nullptr;
  void* argument_ = nullptr;
  void* context_ = nullptr;
  Fiber* previous_ = nullptr;
  const void* stack_ = nullptr;  // for AddressSanitizer
  std::size_t stackSize_ = 0;
};

}  // namespace inlay::runtime::cpu
