// CUDA's own model. An ordinary call runs such code as a grid of one thread.
#pragma once

#ifdef INLAY_TRANSPILING
#pragma clang system_header  // so that errors are reported at the calls of these functions
#endif

#include <cstddef>
#include <type_traits>

#include "inlay/attributes.hpp"

namespace inlay {

struct INLAY_INTRINSIC_TYPE("uint3") Index3 {
  unsigned x, y, z;
};

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
INLAY_INTRINSIC_CONSTANT("threadIdx") inline const Index3 threadIdx = {0, 0, 0};
INLAY_INTRINSIC_CONSTANT("blockIdx") inline const Index3 blockIdx = {0, 0, 0};
INLAY_INTRINSIC_CONSTANT("blockDim") inline const Index3 blockDim = {1, 1, 1};
INLAY_INTRINSIC_CONSTANT("gridDim") inline const Index3 gridDim = {1, 1, 1};
// NOLINTEND(readability-identifier-naming)

constexpr unsigned kWarpSize = 32;
constexpr unsigned kFullWarp = 0xFFFFFFFFU;

/// `count` uninitialised elements that the threads of a block share. The count must be known when the kernel
/// is made, which a member or parameter under `constants` is.
template <class T>
class SharedArray {
  static_assert(std::is_trivially_copyable_v<T>, "shared memory runs no constructors");

 public:
  explicit SharedArray(std::size_t count) : storage_(new Storage[count]), size_(count) {}
  SharedArray(const SharedArray&) = delete;
  SharedArray& operator=(const SharedArray&) = delete;
#ifndef INLAY_TRANSPILING
  ~SharedArray() { delete[] storage_; }
#endif

  T& operator[](std::size_t index) const { return data()[index]; }
  T* data() const { return reinterpret_cast<T*>(storage_); }
  std::size_t size() const { return size_; }
  T* begin() const { return data(); }
  T* end() const { return data() + size_; }

 private:
  struct alignas(T) Storage {
    unsigned char bytes[sizeof(T)];
  };

  Storage* storage_;
  std::size_t size_;
};

INLAY_INTRINSIC_FUNCTION("__syncthreads") inline void sync_block() {}

/// Barriers that also tell each thread in how many, all or any of them `test` holds.
INLAY_INTRINSIC_FUNCTION("__syncthreads_count") inline int sync_block_count(bool test) {
  return test ? 1 : 0;
}
INLAY_INTRINSIC_FUNCTION("__syncthreads_and") inline bool sync_block_all(bool test) { return test; }
INLAY_INTRINSIC_FUNCTION("__syncthreads_or") inline bool sync_block_any(bool test) { return test; }

INLAY_INTRINSIC_FUNCTION("__syncwarp") inline void sync_warp(unsigned /*mask*/ = kFullWarp) {}
INLAY_INTRINSIC_FUNCTION("__threadfence") inline void thread_fence() {}

namespace detail {

INLAY_INTRINSIC_CONSTANT("inlay_shared") inline unsigned char* dynamicShared() {
  alignas(16) static thread_local unsigned char bytes[48 * 1024];
  return bytes;
}

// NOLINTBEGIN(readability-named-parameter): a grid of one thread needs only its own value
INLAY_INTRINSIC_FUNCTION("__ballot_sync") inline unsigned ballot(unsigned, bool test) { return test ? 1 : 0; }
INLAY_INTRINSIC_FUNCTION("__all_sync") inline bool all(unsigned, bool test) { return test; }
INLAY_INTRINSIC_FUNCTION("__any_sync") inline bool any(unsigned, bool test) { return test; }

#define INLAY_SHUFFLE(name, intrinsic, Lane)                                                  \
  namespace detail {                                                                          \
  template <class T>                                                                          \
  INLAY_INTRINSIC_FUNCTION(intrinsic)                                                         \
  T name(unsigned, T value, Lane) {                                                           \
    return value;                                                                             \
  }                                                                                           \
  }                                                                                           \
  template <class T>                                                                          \
  INLAY_ANNOTATE("inlay:native")                                                              \
  T name(T value, Lane lane, unsigned mask = kFullWarp) {                                     \
    return detail::byWords(value, [=](auto word) { return detail::name(mask, word, lane); }); \
  }
// NOLINTEND(readability-named-parameter)

/// CUDA moves numbers, so anything else goes as several.
template <class T, class Move>
INLAY_ANNOTATE("inlay:native")
T byWords(T value, Move move) {
  static_assert(std::is_trivially_copyable_v<T>, "a shuffle moves bytes");
  if constexpr (std::is_arithmetic_v<T> && sizeof(T) >= sizeof(int)) {
    return move(value);
  } else {
    unsigned words[(sizeof(T) + sizeof(int) - 1) / sizeof(int)] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    for (unsigned& word : words) word = move(word);
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
    return value;
  }
}

/// Only the address decides an atomic's type.
template <class T>
using Operand = std::remove_volatile_t<volatile T>;

template <class T>
T exchanged(T* address, Operand<T> value) {
  const T old = *address;
  *address = value;
  return old;
}

template <class T>
INLAY_INTRINSIC_FUNCTION("atomicCAS")
T compareAndSwap(T* address, T expected, T value) {
  return exchanged(address, *address == expected ? value : *address);
}

/// CUDA's own takes subnormal floats for zero.
INLAY_INTRINSIC_FUNCTION("inlay_add_float") inline float atomic_add(float* address, float value) {
  return exchanged(address, *address + value);
}

/// The type in which CUDA has atomics for T's bits: it has none for `long`, and few for `long long`.
template <class T, bool keepsSign>
using Word =
    std::conditional_t<!std::is_integral_v<T> || sizeof(T) != 8, T,
                       std::conditional_t<keepsSign && std::is_signed_v<T>, long long, unsigned long long>>;

template <class T>
constexpr bool kIsAtomicInteger = std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

}  // namespace detail

/// The block's dynamic shared memory, of Grid::sharedBytes, from this offset in bytes. It is aligned to 16.
template <class T>
INLAY_ANNOTATE("inlay:native")
T* dynamic_shared(std::size_t offset = 0) {
  return reinterpret_cast<T*>(detail::dynamicShared() + offset);
}

/// Votes among the lanes in `mask`: one bit for each in which `test` holds, or whether it does in all or any.
INLAY_ANNOTATE("inlay:native") inline unsigned warp_ballot(bool test, unsigned mask = kFullWarp) {
  return detail::ballot(mask, test);
}
INLAY_ANNOTATE("inlay:native") inline bool warp_all(bool test, unsigned mask = kFullWarp) {
  return detail::all(mask, test);
}
INLAY_ANNOTATE("inlay:native") inline bool warp_any(bool test, unsigned mask = kFullWarp) {
  return detail::any(mask, test);
}

// Each of these is `T shuffle(T value, lane, mask = kFullWarp)`, for any trivially copyable T.
INLAY_SHUFFLE(shuffle, "__shfl_sync", int)
INLAY_SHUFFLE(shuffle_up, "__shfl_up_sync", unsigned)
INLAY_SHUFFLE(shuffle_down, "__shfl_down_sync", unsigned)
INLAY_SHUFFLE(shuffle_xor, "__shfl_xor_sync", int)
#undef INLAY_SHUFFLE

#ifdef INLAY_TRANSPILING
#define INLAY_ATOMIC_BODY(name, keepsSign, next) \
  using Word = detail::Word<T, keepsSign>;       \
  return static_cast<T>(detail::name(reinterpret_cast<Word*>(address), static_cast<Word>(value)))
#else
#define INLAY_ATOMIC_BODY(name, keepsSign, next) return detail::exchanged(address, next)
#endif

#define INLAY_ATOMIC(name, intrinsic, allowed, keepsSign, next)                                       \
  namespace detail {                                                                                  \
  template <class T>                                                                                  \
  INLAY_INTRINSIC_FUNCTION(intrinsic)                                                                 \
  T name(T* address, T value);                                                                        \
  }                                                                                                   \
  template <class T>                                                                                  \
  INLAY_ANNOTATE("inlay:native")                                                                      \
  T name(T* address, detail::Operand<T> value) {                                                      \
    static_assert(detail::kIsAtomicInteger<T> || (allowed), "CUDA has no such atomic for this type"); \
    INLAY_ATOMIC_BODY(name, keepsSign, next);                                                         \
  }

// Each of these is `T atomic_add(T* address, T value)` and returns the old value. They take integers of 32
// and 64 bits. In an ordinary call they are plain operations.
INLAY_ATOMIC(atomic_add, "atomicAdd", std::is_floating_point_v<T>, false, *address + value)
INLAY_ATOMIC(atomic_exchange, "atomicExch", (std::is_same_v<T, float>), false, value)
INLAY_ATOMIC(atomic_min, "atomicMin", false, true, value < *address ? value : *address)
INLAY_ATOMIC(atomic_max, "atomicMax", false, true, value > *address ? value : *address)
INLAY_ATOMIC(atomic_and, "atomicAnd", false, false, *address& value)
INLAY_ATOMIC(atomic_or, "atomicOr", false, false, *address | value)
INLAY_ATOMIC(atomic_xor, "atomicXor", false, false, *address ^ value)
#undef INLAY_ATOMIC
#undef INLAY_ATOMIC_BODY

/// Stores `value` if the old value, which it returns, is `expected`.
template <class T>
INLAY_ANNOTATE("inlay:native")
T atomic_compare_exchange(T* address, detail::Operand<T> expected, detail::Operand<T> value) {
  static_assert(detail::kIsAtomicInteger<T>, "CUDA has no such atomic for this type");
#ifdef INLAY_TRANSPILING
  using Word = detail::Word<T, false>;
#else
  using Word = T;
#endif
  return static_cast<T>(detail::compareAndSwap(reinterpret_cast<Word*>(address), static_cast<Word>(expected),
                                               static_cast<Word>(value)));
}

}  // namespace inlay
