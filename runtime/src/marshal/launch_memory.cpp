#include "marshal/launch_memory.hpp"

#include <atomic>
#include <bit>
#include <cstdint>

#include "device.hpp"

namespace inlay::runtime {
namespace {

constexpr int kSlots = 32;  // one for each launch in progress
constexpr std::size_t kSlotSize = std::size_t{32} << 10;

constinit std::atomic<std::uint32_t> takenSlots = 0;

std::byte* slots() {
  // Never destroyed: static destructors may still launch.
  static const auto* const memory = new detail::DeviceMemory(kSlots, kSlotSize, Device::kAlignment);
  return memory->address();
}

/// -1 if all are taken.
int takeSlot() {
  for (std::uint32_t taken = takenSlots; std::countr_one(taken) < kSlots;) {
    const int slot = std::countr_one(taken);
    if (takenSlots.compare_exchange_weak(taken, taken | 1U << slot)) return slot;
  }
  return -1;
}

}  // namespace

LaunchMemory::LaunchMemory(std::size_t size, std::size_t alignment) {
  if (size != 0 && size <= kSlotSize && alignment <= Device::kAlignment) {
    std::byte* first = slots();
    slot_ = takeSlot();
    if (slot_ >= 0) {
      address_ = first + slot_ * kSlotSize;
      return;
    }
  }
  own_ = detail::DeviceMemory(size, 1, alignment);
  address_ = own_.address();
}

LaunchMemory::~LaunchMemory() {
  if (slot_ >= 0) takenSlots &= ~(1U << slot_);
}

}  // namespace inlay::runtime
