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

  /// Drops any earlier call. The next `resume` calls `function`, which must not throw.
  void reset(std::span<std::byte> stack, Function function, void* argument);

  /// Runs the fiber until it suspends or ends.
  void resume();

  // Only the fiber itself calls these.
  void suspend();
  [[noreturn]] void end();

 private:
  void drop();
  void arrive(void* caller, void* fakeStack);

  std::span<std::byte> stack_;
  Function function_ = nullptr;
  void* argument_ = nullptr;
  void* context_ = nullptr;
  void* caller_ = nullptr;
  const void* callerStack_ = nullptr;  // for AddressSanitizer
  std::size_t callerStackSize_ = 0;
};

}  // namespace inlay::runtime::cpu
