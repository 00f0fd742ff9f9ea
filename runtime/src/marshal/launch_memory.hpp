// The device memory of one launch.
#pragma once

#include <cstddef>

#include "inlay/buffer.hpp"

namespace inlay::runtime {

/// A little is borrowed from an allocation that the process keeps. More is allocated and freed.
class LaunchMemory {
 public:
  LaunchMemory(std::size_t size, std::size_t alignment);
  LaunchMemory(const LaunchMemory&) = delete;
  LaunchMemory& operator=(const LaunchMemory&) = delete;
  ~LaunchMemory();

  /// Null if the size is 0.
  std::byte* address() const { return address_; }

 private:
  detail::DeviceMemory own_;
  int slot_ = -1;
  std::byte* address_ = nullptr;
};

}  // namespace inlay::runtime
