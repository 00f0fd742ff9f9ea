// CUDA's atomics, which are relaxed, and its fences. Each atomic returns the old value.

template <class T, class Update>
T inlay_update(T* address, Update update) {
  T old;
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  for (;;) {
    T next = update(old);
    if (__atomic_compare_exchange(address, &old, &next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) return old;
  }
}

// Only the address decides the type; other operands convert to it, as with CUDA's overloads.
template <class T>
struct inlay_operand {
  using type = T;
};

#define INLAY_ATOMIC(name, expression)                        \
  template <class T>                                          \
  T name(T* address, typename inlay_operand<T>::type value) { \
    return expression;                                        \
  }
#define INLAY_ATOMIC_IN_ALL_SCOPES(name, expression) \
  INLAY_ATOMIC(name, expression)                     \
  INLAY_ATOMIC(name##_block, expression)             \
  INLAY_ATOMIC(name##_system, expression)
#define INLAY_ATOMIC_UPDATE(name, next) \
  INLAY_ATOMIC_IN_ALL_SCOPES(name, inlay_update(address, [=](T old) -> T { return next; }))

// Integers have an instruction of their own, which also wraps on overflow.
template <class T>
T inlay_add(T* address, T value) {
  if constexpr (__is_same(T, float) || __is_same(T, double)) {
    return inlay_update(address, [=](T old) { return old + value; });
  } else {
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
  }
}

INLAY_ATOMIC_IN_ALL_SCOPES(atomicAdd, inlay_add(address, value))
INLAY_ATOMIC_IN_ALL_SCOPES(atomicSub, __atomic_fetch_sub(address, value, __ATOMIC_RELAXED))
INLAY_ATOMIC_IN_ALL_SCOPES(atomicAnd, __atomic_fetch_and(address, value, __ATOMIC_RELAXED))
INLAY_ATOMIC_IN_ALL_SCOPES(atomicOr, __atomic_fetch_or(address, value, __ATOMIC_RELAXED))
INLAY_ATOMIC_IN_ALL_SCOPES(atomicXor, __atomic_fetch_xor(address, value, __ATOMIC_RELAXED))
INLAY_ATOMIC_UPDATE(atomicExch, value)
INLAY_ATOMIC_UPDATE(atomicMin, min(old, value))
INLAY_ATOMIC_UPDATE(atomicMax, max(old, value))
INLAY_ATOMIC_UPDATE(atomicInc, old >= value ? 0 : old + 1)
INLAY_ATOMIC_UPDATE(atomicDec, old == 0 || old > value ? value : old - 1)

#define INLAY_ATOMIC_CAS(name)                                                                          \
  template <class T>                                                                                    \
  T name(T* address, typename inlay_operand<T>::type expected, typename inlay_operand<T>::type value) { \
    __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);  \
    return expected;                                                                                    \
  }
INLAY_ATOMIC_CAS(atomicCAS)
INLAY_ATOMIC_CAS(atomicCAS_block)
INLAY_ATOMIC_CAS(atomicCAS_system)

#define INLAY_FENCE() __atomic_thread_fence(__ATOMIC_ACQ_REL)

inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_block() { __threadfence(); }
inline void __threadfence_system() { __threadfence(); }
