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
namespace {

namespace context = boost::context::detail;

void beforeJump(void** fakeStack, const void* bottom, std::size_t size) {
  if (__sanitizer_start_switch_fiber != nullptr) __sanitizer_start_switch_fiber(fakeStack, bottom, size);
}

void afterJump(void* fakeStack, const void** bottom, std::size_t* size) {
  if (__sanitizer_finish_switch_fiber != nullptr) __sanitizer_finish_switch_fiber(fakeStack, bottom, size);
}

}  // namespace

void Fiber::reset(std::span<std::byte> stack, Function function, void* argument) {
  drop();
  stack_ = stack;
  function_ = function;
  argument_ = argument;
  context_ = context::make_fcontext(stack.data() + stack.size(), stack.size(), [](context::transfer_t from) {
    Fiber& self = *static_cast<Fiber*>(from.data);
    self.arrive(from.fctx, nullptr);
    self.function_(self.argument_);
    self.end();
  });
}

void Fiber::resume() {
  void* fakeStack = nullptr;
  beforeJump(&fakeStack, stack_.data(), stack_.size());
  context_ = context::jump_fcontext(context_, this).fctx;
  afterJump(fakeStack, nullptr, nullptr);
}

void Fiber::suspend() {
  void* fakeStack = nullptr;
  beforeJump(&fakeStack, callerStack_, callerStackSize_);
  void* caller = context::jump_fcontext(caller_, nullptr).fctx;
  arrive(caller, fakeStack);
}

void Fiber::end() {
  beforeJump(nullptr, callerStack_, callerStackSize_);
  context::jump_fcontext(caller_, nullptr);
  std::abort();  // it was resumed after its end
}

void Fiber::arrive(void* caller, void* fakeStack) {
  afterJump(fakeStack, &callerStack_, &callerStackSize_);
  caller_ = caller;
}

// Frames that never returned have left their marks for AddressSanitizer. A context lies just below them.
void Fiber::drop() {
  if (context_ == nullptr || __asan_unpoison_memory_region == nullptr) return;
  __asan_unpoison_memory_region(context_, stack_.data() + stack_.size() - static_cast<std::byte*>(context_));
}

}  // namespace inlay::runtime::cpu
