// The compiler's atomic built-ins, on which std::atomic and std::atomic_ref rest.
#pragma once

#define INLAY_NATIVE [[clang::annotate("inlay:native")]]
#define INLAY_HELPER(name) [[clang::annotate("inlay:function:" name)]]

// NOLINTBEGIN(readability-identifier-naming)
namespace inlay::builtins {

// Each takes the memory order as a number, and returns the old value.
template <class T>
INLAY_HELPER("inlay_load")
T atomic_load_n(const T* place, int order);
template <class T>
INLAY_HELPER("inlay_swap")
T atomic_exchange_n(T* place, T value, int order);
template <class T>
INLAY_HELPER("inlay_compare_swap")
bool compare_swap(T* place, T* expected, T value, int order);
INLAY_HELPER("inlay_fence") void atomic_thread_fence(int order);

#define INLAY_UPDATE(name, op, operation)                                                     \
  template <class T>                                                                          \
  INLAY_HELPER("inlay_fetch_" #name)                                                          \
  T atomic_fetch_##name(T* place, T value, int order);                                        \
  template <class T>                                                                          \
  INLAY_NATIVE T atomic_##name##_fetch(T* place, T value, int order) {                        \
    using Number = operation;                                                                 \
    return static_cast<T>(Number(atomic_fetch_##name(place, value, order)) op Number(value)); \
  }

/// Atomic arithmetic wraps.
template <class T, bool = __is_integral(T)>
struct Wrapping {
  using Type = T;
};
template <class T>
struct Wrapping<T, true> {
  using Type = unsigned long;
};

INLAY_UPDATE(add, +, typename Wrapping<T>::Type)
INLAY_UPDATE(sub, -, typename Wrapping<T>::Type)
INLAY_UPDATE(and, &, T)
INLAY_UPDATE(or, |, T)
INLAY_UPDATE(xor, ^, T)
#undef INLAY_UPDATE

template <class T>
INLAY_NATIVE void atomic_store_n(T* place, T value, int order) {
  atomic_exchange_n(place, value, order);
}
template <class T>
INLAY_NATIVE bool atomic_compare_exchange_n(T* place, T* expected, T value, int order) {
  T seen = *expected;
  if (compare_swap(place, &seen, value, order)) return true;
  *expected = seen;
  return false;
}

INLAY_NATIVE inline int stronger_order(int onSuccess, int onFailure) {
  const int both = onSuccess == __ATOMIC_RELEASE && onFailure != 0 ? __ATOMIC_ACQ_REL : onSuccess;
  return both > onFailure ? both : onFailure;
}

// These take their values by address.
template <class T>
INLAY_NATIVE void atomic_load(const T* place, T* result, int order) {
  *result = atomic_load_n(place, order);
}
template <class T>
INLAY_NATIVE void atomic_store(T* place, const T* value, int order) {
  atomic_exchange_n(place, *value, order);
}
template <class T>
INLAY_NATIVE void atomic_exchange(T* place, const T* value, T* result, int order) {
  *result = atomic_exchange_n(place, *value, order);
}
template <class T>
INLAY_NATIVE bool atomic_compare_exchange(T* place, T* expected, const T* value, int order) {
  return atomic_compare_exchange_n(place, expected, *value, order);
}

template <class T>
INLAY_NATIVE bool atomic_test_and_set(T* place, int order) {
  return atomic_exchange_n(place, T(1), order) != 0;
}
template <class T>
INLAY_NATIVE void atomic_clear(T* place, int order) {
  atomic_exchange_n(place, T(0), order);
}

}  // namespace inlay::builtins
// NOLINTEND(readability-identifier-naming)

#undef INLAY_NATIVE
#undef INLAY_HELPER
