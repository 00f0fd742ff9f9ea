// Memory that stays on the device between launches.
#pragma once

#include <cstddef>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace inlay {
namespace detail {

/// Owns one allocation on the device, unless it is borrowed.
class DeviceMemory {
 public:
  DeviceMemory() = default;
  DeviceMemory(std::size_t count, std::size_t elementSize, std::size_t alignment);
  DeviceMemory(DeviceMemory&& other) noexcept { swap(other); }
  DeviceMemory& operator=(DeviceMemory&& other) noexcept {
    DeviceMemory(std::move(other)).swap(*this);
    return *this;
  }
  ~DeviceMemory();

  static DeviceMemory borrow(void* address, std::size_t count, std::size_t elementSize,
                             std::size_t alignment);

  /// Null if the size is 0.
  std::byte* address() const { return address_; }
  std::size_t size() const { return size_; }

  void zero();
  void upload(std::size_t offset, const void* host, std::size_t size);
  void download(std::size_t offset, void* host, std::size_t size) const;

 private:
  void swap(DeviceMemory& other) noexcept {
    std::swap(allocation_, other.allocation_);
    std::swap(address_, other.address_);
    std::swap(size_, other.size_);
  }

  std::byte* allocation_ = nullptr;
  std::byte* address_ = nullptr;  // `allocation_`, rounded up to the alignment
  std::size_t size_ = 0;
};

/// Throws unless a Buffer of `held` elements fits a span of `wanted`.
void requireSameCount(std::size_t held, std::size_t wanted);

/// Throws unless the output of `map` has as many elements as its input.
void requireSameLength(std::size_t in, std::size_t out);
void requireSameOrApart(std::span<const std::byte> in, std::span<const std::byte> out);

}  // namespace detail

/// An array on the device. A launch takes it for a span, a reference to a vector or a raw pointer.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>, "the elements of a Buffer are copied as bytes");

 public:
  Buffer() = default;

  /// `count` elements whose bytes are zero.
  explicit Buffer(std::size_t count) : memory_(count, sizeof(T), alignof(T)) { memory_.zero(); }

  /// A copy of `values`.
  template <class Range>
    requires requires(Range& range) { T(*std::begin(range)); }
  explicit Buffer(Range&& values) {  // NOLINT(bugprone-forwarding-reference-overload): a Buffer is no range
    if constexpr (std::is_convertible_v<Range&, std::span<const T>>) {
      const std::span<const T> source = values;
      memory_ = detail::DeviceMemory(source.size(), sizeof(T), alignof(T));
      upload(source);
    } else {
      std::vector<Element> source;
      // NOLINTNEXTLINE(performance-inefficient-vector-operation): the range need not know its size
      for (auto&& value : values) source.push_back({T(value)});
      memory_ = detail::DeviceMemory(source.size(), sizeof(T), alignof(T));
      memory_.upload(0, source.data(), memory_.size());
    }
  }

  /// `count` elements of device memory that the program owns, and that must outlive the result.
  static Buffer wrap(T* devicePointer, std::size_t count) {
    Buffer buffer;
    buffer.memory_ =
        detail::DeviceMemory::borrow(static_cast<void*>(devicePointer), count, sizeof(T), alignof(T));
    return buffer;
  }

  /// The address on the device, or null if it owns nothing. The host can read through it only on the CPU
  /// device.
  T* data() { return reinterpret_cast<T*>(memory_.address()); }
  const T* data() const { return reinterpret_cast<const T*>(memory_.address()); }

  std::size_t size() const { return memory_.size() / sizeof(T); }
  bool empty() const { return memory_.size() == 0; }

  /// Replaces every element. The sizes must agree.
  void upload(std::span<const T> source) {
    detail::requireSameCount(size(), source.size());
    memory_.upload(0, source.data(), memory_.size());
  }

  /// Reads every element. The sizes must agree.
  void download(std::span<T> target) const {
    detail::requireSameCount(size(), target.size());
    memory_.download(0, target.data(), memory_.size());
  }

  std::vector<T> toVector() const {
    if constexpr (std::is_default_constructible_v<T> && !std::is_same_v<T, bool>) {
      std::vector<T> values(size());
      download(values);
      return values;
    } else {
      std::vector<Storage> storage(size());
      memory_.download(0, storage.data(), memory_.size());
      const T* first = reinterpret_cast<const T*>(storage.data());
      return std::vector<T>(first, first + size());
    }
  }

 private:
  // Unlike vector<T>, vectors of these are contiguous for bool too.
  struct Element {
    T value;
  };
  struct alignas(T) Storage {
    std::byte bytes[sizeof(T)];
  };

  detail::DeviceMemory memory_;
};

}  // namespace inlay
