#include "cpu/fiber.hpp"

#include <boost/context/detail/fcontext.hpp>
#include <cstdlib>

// AddressSanitizer must be told which stack is in use. These are null in a program without it.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fakeStack, const void* bottom, std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fakeStack, const void** bottom, std::size_t* size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* address, std::size_t size);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace inlay::runtime::cpu {

namespace context = boost::context::detail;

void Fiber::reset(std::span<std::byte> stack, Function function, void* argument) {
  drop();
  stack_ = stack.data();
  stackSize_ = stack.size();
  function_ = function;
  argument_ = argument;
  context_ = context::make_fcontext(stack.data() + stack.size(), stack.size(), [](context::transfer_t from) {
    Fiber& self = *static_cast<Fiber*>(from.data);
    self.arrive(from.fctx, nullptr);
    self.function_(self.argument_);
  });
}

void Fiber::switchTo(Fiber& next) {
  void* fakeStack = nullptr;
  jump(next, &fakeStack);
}

void Fiber::endIn(Fiber& next) {
  jump(next, nullptr);
  std::abort();  // it was resumed after its end
}

void Fiber::jump(Fiber& next, void** fakeStack) {
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(fakeStack, next.stack_, next.stackSize_);
  next.previous_ = this;
  void* previousContext = context::jump_fcontext(next.context_, &next).fctx;
  arrive(previousContext, *fakeStack);
}

void Fiber::arrive(void* previousContext, void* fakeStack) {
  previous_->context_ = previousContext;
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(fakeStack, &previous_->stack_, &previous_->stackSize_);
}

// Frames that never returned have left their marks for AddressSanitizer. A context lies just below them.
void Fiber::drop() {
  if (function_ == nullptr || __asan_unpoison_memory_region == nullptr) return;
  const std::byte* top = static_cast<const std::byte*>(stack_) + stackSize_;
  __asan_unpoison_memory_region(context_, top - static_cast<const std::byte*>(context_));
}

}  // namespace inlay::runtime::cpu
