#include "cpu/stacks.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <system_error>

#include "inlay/error.hpp"

namespace inlay::runtime::cpu {
namespace {

constexpr std::size_t kGuardBytes = std::size_t{64} * 1024;  // the largest page of x86 and Arm

[[noreturn]] void fail(const std::string& call) {
  throw Error(call + " failed: " + std::generic_category().message(errno));
}

}  // namespace

Stack::Stack(std::size_t size) : mapping_(nullptr, Unmap{kGuardBytes + size}) {
  void* mapping = mmap(nullptr, kGuardBytes + size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) fail("mmap");
  mapping_.reset(static_cast<std::byte*>(mapping));
  // Most threads touch a page or two. This fails only where there are no huge pages.
  madvise(mapping, kGuardBytes + size, MADV_NOHUGEPAGE);
  if (mprotect(mapping, kGuardBytes, PROT_NONE) != 0) fail("mprotect");
}

std::span<std::byte> Stack::memory() const {
  return {mapping_.get() + kGuardBytes, mapping_.get_deleter().size - kGuardBytes};
}

void Stack::Unmap::operator()(std::byte* mapping) const { munmap(mapping, size); }

void StackPool::Lease::setSize(std::size_t size) {
  size = std::bit_ceil(std::max(size, kGuardBytes));
  if (size != size_) shrinkTo(0);
  size_ = size;
}

void StackPool::Lease::shrinkTo(std::size_t count) {
  if (stacks_.size() <= count) return;
  const std::scoped_lock lock(pool_.mutex_);
  for (std::vector<Stack>& idle = pool_.idle_[size_]; stacks_.size() > count; stacks_.pop_back())
    idle.push_back(std::move(stacks_.back()));
}

void StackPool::Lease::growTo(std::size_t count) {
  if (stacks_.size() >= count) return;
  const std::scoped_lock lock(pool_.mutex_);
  try {
    while (stacks_.size() < count) stacks_.push_back(pool_.take(size_));
  } catch (const Error&) {
    // They may have used up the address space. The caller's own threads are abandoned with them.
    pool_.count_ -= stacks_.size();
    stacks_.clear();
    throw;
  }
}

Stack StackPool::take(std::size_t size) {
  if (std::vector<Stack>& idle = idle_[size]; !idle.empty()) {
    Stack stack = std::move(idle.back());
    idle.pop_back();
    return stack;
  }
  for (auto& [otherSize, others] : idle_) {
    for (; count_ >= kCapacity && !others.empty(); --count_) others.pop_back();
  }
  Stack stack(size);
  ++count_;
  return stack;
}

}  // namespace inlay::runtime::cpu
