//: inlay_word
template <size_t bytes>
struct inlay_word {
  using type = unsigned;
};
template <>
struct inlay_word<1> {
  using type = unsigned char;
};
template <>
struct inlay_word<2> {
  using type = unsigned short;
};
template <>
struct inlay_word<8> {
  using type = unsigned long long;
};

//: inlay_is_own
// A GPU has no atomics on a thread's own memory, and needs none.
template <class T>
__device__ inline bool inlay_is_own([[maybe_unused]] T* place) {
#ifdef __CUDA_ARCH__
  return __isLocal(place);
#else
  return false;
#endif
}

//: inlay_untraced
// Hides that a pointer leads to a local, or else the compiler warns of the atomic that is skipped.
template <class T>
__device__ inline T* inlay_untraced(T* place) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+l"(place)::"memory");
#endif
  return place;
}

//: inlay_exchange
// Atomically replaces a number with `next` of it, and returns the old one.
template <class T, class Next>
__device__ inline T inlay_exchange(T* place, Next next) {
  T old;
  if (inlay_is_own(place)) return old = *place, *place = next(old), old;
  using Word = typename inlay_word<sizeof(T) < 4 ? 4 : sizeof(T)>::type;
  const size_t offset = sizeof(T) < 4 ? size_t(place) % 4 : 0;
  Word* word = reinterpret_cast<Word*>(reinterpret_cast<char*>(place) - offset);
  for (Word seen = *static_cast<volatile Word*>(word);;) {
    memcpy(&old, reinterpret_cast<char*>(&seen) + offset, sizeof(T));
    const T value = next(old);
    Word wanted = seen;
    memcpy(reinterpret_cast<char*>(&wanted) + offset, &value, sizeof(T));
    const Word was = wanted == seen ? seen : atomicCAS(word, seen, wanted);
    if (was == seen) return old;
    seen = was;
  }
}

//: inlay_swap_if
// Atomically stores `value` if the place has the bits of `expected`, which gets those that it had.
template <class T>
__device__ inline bool inlay_swap_if(T& place, T& expected, T value) {
  using Word = typename inlay_word<sizeof(T)>::type;
  Word before, after;
  memcpy(&before, &expected, sizeof(T));
  memcpy(&after, &value, sizeof(T));
  const Word old =
      inlay_exchange(reinterpret_cast<Word*>(&place), [=](Word now) { return now == before ? after : now; });
  memcpy(&expected, &old, sizeof(T));
  return old == before;
}

//: inlay_add_float
// atomicAdd takes subnormal floats for zero, which only a large value makes up for.
__device__ inline float inlay_add_float(float* place, float value) {
  if (fabsf(value) >= 0x1p-100f && !inlay_is_own(place)) return atomicAdd(place, value);
  return inlay_exchange(place, [=](float old) { return old + value; });
}

//: inlay_op inlay_combine
// The updates whose order does not matter.
enum class inlay_op { add, bit_and, bit_or, bit_xor, min, max, fmin, fmax };

template <inlay_op op, class T>
__device__ inline T inlay_combine(T old, T value) {
  if constexpr (op == inlay_op::add) old += value;
  if constexpr (op == inlay_op::bit_and) old &= value;
  if constexpr (op == inlay_op::bit_or) old |= value;
  if constexpr (op == inlay_op::bit_xor) old ^= value;
  if constexpr (op == inlay_op::min) old = value < old ? value : old;
  if constexpr (op == inlay_op::max) old = value > old ? value : old;
  if constexpr (op == inlay_op::fmin) old = value < old || old != old ? value : old;
  if constexpr (op == inlay_op::fmax) old = value > old || old != old ? value : old;
  return old;
}

//: inlay_atomic
// Returns the old value.
template <inlay_op op, class T>
__device__ inline T inlay_atomic(T& target, T value) {
  T* place = &target;
  using Word = typename inlay_word<sizeof(T)>::type;
  constexpr bool kIsFloating = T(0.5) != T(0) && sizeof(T) >= 4;
  constexpr bool kIsSigned = T(-1) < T(1);
  if constexpr (sizeof(T) < 4 || (kIsFloating && op != inlay_op::add)) {
    return inlay_exchange(place, [=](T old) { return inlay_combine<op>(old, value); });
  } else if constexpr (kIsFloating && sizeof(T) == 4) {
    return inlay_add_float(place, value);
  } else if (inlay_is_own(place)) {
    const T old = *place;
    *place = inlay_combine<op>(old, value);
    return old;
  } else if constexpr (kIsFloating) {
    return atomicAdd(place, value);
  } else if constexpr (kIsSigned && op >= inlay_op::min && sizeof(T) == 4) {
    return op == inlay_op::min ? atomicMin((int*)place, value) : atomicMax((int*)place, value);
  } else if constexpr (kIsSigned && op >= inlay_op::min) {
    return op == inlay_op::min ? atomicMin((long long*)place, value) : atomicMax((long long*)place, value);
  } else if constexpr (op >= inlay_op::min) {
    return T(op == inlay_op::min ? atomicMin((Word*)place, Word(value))
                                 : atomicMax((Word*)place, Word(value)));
  } else {
    return T(op == inlay_op::add       ? atomicAdd((Word*)place, Word(value))
             : op == inlay_op::bit_and ? atomicAnd((Word*)place, Word(value))
             : op == inlay_op::bit_or  ? atomicOr((Word*)place, Word(value))
                                       : atomicXor((Word*)place, Word(value)));
  }
}

//: inlay_fence
// An order is one of std::memory_order, from 0 for relaxed to 5 for seq_cst.
__device__ inline void inlay_fence(int order) {
  if (order != 0) __threadfence();
}

//: inlay_ordered
#ifndef INLAY_FENCE
#define INLAY_FENCE() __threadfence()
#endif

// CUDA's atomics are relaxed, so a release needs a fence before one, and an acquire a fence after it.
template <class Operation>
__device__ inline auto inlay_ordered(int order, Operation operation) {
  if (order >= 3) INLAY_FENCE();
  const auto result = operation();
  if (order != 0 && order != 3) INLAY_FENCE();
  return result;
}

//: inlay_load
template <class T>
__device__ inline T inlay_load(const T* place, int order) {
  using Word = typename inlay_word<sizeof(T)>::type;
  const Word bits =
      inlay_ordered(order, [=] { return Word(*reinterpret_cast<const volatile Word*>(place)); });
  T value;
  memcpy(&value, &bits, sizeof(T));
  return value;
}

//: inlay_swap
template <class T>
__device__ inline T inlay_swap(T* place, T value, int order) {
  using Word = typename inlay_word<sizeof(T)>::type;
  Word bits;
  memcpy(&bits, &value, sizeof(T));
  bits = inlay_ordered(order, [=] {
    Word* word = reinterpret_cast<Word*>(place);
    if constexpr (sizeof(T) >= 4) {
      if (!inlay_is_own(word)) return atomicExch(word, bits);
    }
    return inlay_exchange(word, [=](Word) { return bits; });
  });
  memcpy(&value, &bits, sizeof(T));
  return value;
}

//: inlay_compare_swap
template <class T>
__device__ inline bool inlay_compare_swap(T* place, T* expected, T value, int order) {
  return inlay_ordered(order, [=] { return inlay_swap_if(*place, *expected, value); });
}

//: inlay_fetch_add
template <class T>
__device__ inline T inlay_fetch_add(T* place, T value, int order) {
  return inlay_ordered(order, [=] { return inlay_atomic<inlay_op::add>(*place, value); });
}

//: inlay_fetch_and
template <class T>
__device__ inline T inlay_fetch_and(T* place, T value, int order) {
  return inlay_ordered(order, [=] { return inlay_atomic<inlay_op::bit_and>(*place, value); });
}

//: inlay_fetch_or
template <class T>
__device__ inline T inlay_fetch_or(T* place, T value, int order) {
  return inlay_ordered(order, [=] { return inlay_atomic<inlay_op::bit_or>(*place, value); });
}

//: inlay_fetch_xor
template <class T>
__device__ inline T inlay_fetch_xor(T* place, T value, int order) {
  return inlay_ordered(order, [=] { return inlay_atomic<inlay_op::bit_xor>(*place, value); });
}

//: inlay_fetch_sub
template <class T>
__device__ inline T inlay_fetch_sub(T* place, T value, int order) {
  if constexpr (T(0.5) != T(0)) {
    return inlay_fetch_add(place, -value, order);
  } else {
    return inlay_fetch_add(place, T(0ull - value), order);
  }
}

//: INLAY_SAME_ON_CORE
#ifndef INLAY_SAME_ON_CORE  // a hint for the CPU device
#define INLAY_SAME_ON_CORE
#endif

//: inlay_private
// A block's own copy of the elements round the first that it updates, which holds all of a small array.
// It is merged into the array after the loop. Updates that fall outside it go straight there.
template <inlay_op op, class T, unsigned size, int number = 0>
struct inlay_private {
#ifdef __CUDA_ARCH__
  __device__ static unsigned thread() { return threadIdx.y * blockDim.x + threadIdx.x; }
  __device__ static unsigned threads() { return blockDim.y * blockDim.x; }
  __device__ static void wait() { __syncthreads(); }
  __device__ static void combine(T& slot, T value) { inlay_atomic<op>(slot, value); }
#else  // on a CPU, the threads of a block run one after another
  __device__ static unsigned thread() { return 0; }
  __device__ static unsigned threads() { return 1; }
  __device__ static void wait() {}
  __device__ static void combine(T& slot, T value) { slot = inlay_combine<op>(slot, value); }
#endif

  INLAY_SAME_ON_CORE __device__ static inlay_private& own() {
    __shared__ inlay_private copy;
    return copy;
  }

  __device__ static T neutral() {
    constexpr bool kIsFloating = T(0.5) != T(0);
    constexpr auto kGreatest = ~0ull >> (64 - 8 * sizeof(T) + (T(-1) < T(1)));
    if (op == inlay_op::bit_and) return T(-1);
    if (op == inlay_op::min) return kIsFloating ? T(__int_as_float(0x7f800000)) : T(kGreatest);
    if (op == inlay_op::max) return kIsFloating ? T(-__int_as_float(0x7f800000)) : T(~kGreatest);
    return op >= inlay_op::fmin ? T(__int_as_float(0x7fc00000)) : T(-0.0);
  }

  __device__ static void clear() {
    for (unsigned k = thread(); k < size; k += threads()) own().slots[k] = neutral();
    // A single thread runs the iterations in order, so it must not put an update off.
    if (thread() == 0) own().first = gridDim.x * gridDim.y * blockDim.x * blockDim.y == 1 ? 1 : 0;
    wait();
  }

  __device__ static void update(T& place, T value) {
    inlay_private& copy = own();
    unsigned long long offset = size_t(&place) - copy.first;
    if (__builtin_expect(offset >= sizeof(slots), 0)) {
      // All of a block's threads come here at once as it starts, and must not all go to the array.
      const unsigned long long centred = size_t(&place) - size / 2 * sizeof(T);
      unsigned long long first = *static_cast<volatile unsigned long long*>(&copy.first);
      if (first == 0) first = atomicCAS(&copy.first, 0ull, centred);
      offset = size_t(&place) - (first != 0 ? first : centred);
      if (offset >= sizeof(slots)) return void(inlay_atomic<op>(place, value));
    }
    combine(*reinterpret_cast<T*>(reinterpret_cast<char*>(copy.slots) + offset), value);
  }

  __device__ static void merge() {
    wait();
    const T none = neutral();
    for (unsigned k = thread(); k < size && own().first > 1; k += threads()) {
      typename inlay_word<sizeof(T)>::type bits[2];
      memcpy(&bits[0], &own().slots[k], sizeof(T));
      memcpy(&bits[1], &none, sizeof(T));
      if (bits[0] != bits[1]) inlay_atomic<op>(reinterpret_cast<T*>(own().first)[k], own().slots[k]);
    }
  }

  unsigned long long first;  // the address that slot 0 stands for, or 0 until there is one
  T slots[size];
};
