// Launches that the host does not wait for.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

// What CUstream and cudaStream_t point to.
struct CUstream_st;  // NOLINT(readability-identifier-naming)

namespace inlay {

class Stream;

namespace detail {

class StreamState;
class Outcome;

struct StreamAccess {
  static StreamState& state(const Stream& stream);
};

/// Waits, and then copies the launch's result or throws its error.
void await(Outcome* outcome, std::span<std::byte> result);

/// The value whose bytes `fill` writes.
template <class Result, class Fill>
Result resultOf(const Fill& fill) {
  if constexpr (std::is_void_v<Result>) {
    fill(std::span<std::byte>());
  } else {
    alignas(Result) std::byte result[sizeof(Result)];
    fill(std::span<std::byte>(result));
    return std::move(*std::launder(reinterpret_cast<Result*>(result)));
  }
}

}  // namespace detail

/// A queue of launches, which run in order. Several threads may use it.
class Stream {
 public:
  /// A new stream, which is also ordered with plain launches and with a Buffer's copies.
  Stream();

  /// The program's own CUstream or cudaStream_t, which must outlive the result.
  static Stream wrap(CUstream_st* stream) { return Stream(stream); }

  Stream(Stream&& other) noexcept;
  Stream& operator=(Stream&& other) noexcept;
  /// Waits for its launches.
  ~Stream();

  /// For the program's own CUDA calls. Null on the CPU device.
  CUstream_st* handle() const;

  /// Waits for all work on the stream, and throws the first error of a launch that has not been thrown yet.
  void wait();

 private:
  friend struct detail::StreamAccess;

  explicit Stream(CUstream_st* borrowed);

  std::unique_ptr<detail::StreamState> state_;
};

/// A launch on a Stream. If it is dropped, the launch goes on, and its error is left to Stream::wait.
template <class Result>
class Pending {
 public:
  Pending() = default;
  explicit Pending(std::shared_ptr<detail::Outcome> outcome) : outcome_(std::move(outcome)) {}

  /// Waits for the launch, and throws what a plain launch would have thrown.
  void wait() const { detail::await(outcome_.get(), {}); }

  /// The same, and returns the entry point's value.
  Result get() const {
    return detail::resultOf<Result>(
        [&](std::span<std::byte> result) { detail::await(outcome_.get(), result); });
  }

 private:
  std::shared_ptr<detail::Outcome> outcome_;
};

}  // namespace inlay
