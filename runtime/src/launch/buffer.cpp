#include "inlay/buffer.hpp"

#include <cstdint>
#include <functional>
#include <limits>
#include <string>

#include "device.hpp"
#include "fork.hpp"
#include "inlay/error.hpp"
#include "launch/launch_memory.hpp"

namespace inlay::detail {

using runtime::Device;
using runtime::device;
using runtime::Space;

DeviceMemory::DeviceMemory(std::size_t count, std::size_t elementSize, std::size_t alignment) {
  const runtime::DelayFork delay;
  if (count == 0) return;
  const std::size_t slack = alignment > Device::kAlignment ? alignment : 0;
  if (count > (std::numeric_limits<std::ptrdiff_t>::max() - slack) / elementSize) {
    throw Error("cannot allocate " + std::to_string(count) + " elements of " + std::to_string(elementSize) +
                " bytes");
  }
  size_ = count * elementSize;
  allocation_ = runtime::allocate(Space::Device, size_ + slack);
  address_ = allocation_ + (-reinterpret_cast<std::uintptr_t>(allocation_) % alignment);
}

DeviceMemory DeviceMemory::borrow(void* address, std::size_t count, std::size_t elementSize,
                                  std::size_t alignment) {
  if (reinterpret_cast<std::uintptr_t>(address) % alignment != 0)
    throw Error("inlay::Buffer::wrap was given a pointer that is not aligned to " +
                std::to_string(alignment) + " bytes");
  if (count != 0 && address == nullptr)
    throw Error("inlay::Buffer::wrap was given a null pointer for " + std::to_string(count) + " elements");
  if (count > std::numeric_limits<std::ptrdiff_t>::max() / elementSize) {
    throw Error("inlay::Buffer::wrap was given " + std::to_string(count) + " elements of " +
                std::to_string(elementSize) + " bytes, which no memory holds");
  }
  DeviceMemory memory;
  memory.address_ = static_cast<std::byte*>(address);
  memory.size_ = count * elementSize;
  return memory;
}

DeviceMemory::~DeviceMemory() {
  if (allocation_ != nullptr) device().release(Space::Device, allocation_);
}

// These wait, because the next launch may be on a stream that does not wait for the default one.
// NOLINTBEGIN(readability-make-member-function-const): they change the owned memory
void DeviceMemory::zero() {
  if (size_ == 0) return;
  device().zero(nullptr, address_, size_);
  device().wait(nullptr);
}

void DeviceMemory::upload(std::size_t offset, const void* host, std::size_t size) {
  if (size == 0) return;
  device().upload(nullptr, address_ + offset, host, size);
  device().wait(nullptr);
}
// NOLINTEND(readability-make-member-function-const)

void DeviceMemory::download(std::size_t offset, void* host, std::size_t size) const {
  if (size != 0) device().download(nullptr, host, address_ + offset, size);
}

void requireSameCount(std::size_t held, std::size_t wanted) {
  if (held == wanted) return;
  throw Error("the Buffer has " + std::to_string(held) + " elements, but the span has " +
              std::to_string(wanted));
}

void requireSameLength(std::size_t in, std::size_t out) {
  if (in == out) return;
  throw Error("the input of inlay::map has " + std::to_string(in) + " elements, but its output has " +
              std::to_string(out));
}

void requireSameOrApart(std::span<const std::byte> in, std::span<const std::byte> out) {
  const std::less<> isBefore;
  const bool overlap =
      isBefore(in.data(), out.data() + out.size()) && isBefore(out.data(), in.data() + in.size());
  if (!overlap || (in.data() == out.data() && in.size() == out.size())) return;
  throw Error(
      "the input and the output of inlay::map overlap in part, so one call would read what another writes; "
      "pass the same range, or separate ones");
}

}  // namespace inlay::detail
