// Memory that launches borrow, and that is kept between them.
#pragma once

#include <cstddef>

#include "device.hpp"

namespace inlay::runtime {

/// Its bytes are unspecified. The device must be done with it before it is destroyed.
class LaunchMemory {
 public:
  LaunchMemory(Space space, std::size_t size, std::size_t alignment);
  LaunchMemory(const LaunchMemory&) = delete;
  LaunchMemory& operator=(const LaunchMemory&) = delete;
  ~LaunchMemory();

  /// Null if the size is 0.
  std::byte* address() const { return address_; }

 private:
  Space space_;
  std::byte* allocation_ = nullptr;
  std::size_t size_ = 0;
  std::byte* address_ = nullptr;
};

/// Like Device::allocate, but frees what is kept rather than run out of memory.
std::byte* allocate(Space space, std::size_t size);

}  // namespace inlay::runtime
