// CUDA's barriers and warp functions. The device gathers the threads' values, and each works out its result.

struct inlay_place {
  const char* file;
  int line;
};

// A last parameter that tells where the call is.
#define INLAY_PLACE const char *file = __builtin_FILE(), int line = __builtin_LINE()

inline inlay_meeting inlay_meet(inlay_group group, const char* function, inlay_place place, unsigned mask,
                                unsigned long long value, int width = warpSize) {
  const uint3 self = threadIdx;  // the other threads of the block share the variable
  inlay_meeting meeting{group, function, place.file, place.line, mask, width, value};
  meeting.thread = self.x + blockDim.x * (self.y + blockDim.y * self.z);
  inlay_current->wait(inlay_current->host, &meeting);
  threadIdx = self;
  return meeting;
}

#define INLAY_MEET(group, ...) inlay_meet(inlay_group::group, __func__, {file, line}, __VA_ARGS__)

inline void __syncthreads(INLAY_PLACE) { INLAY_MEET(block, 0, 0); }
inline int __syncthreads_count(int test, INLAY_PLACE) { return INLAY_MEET(block, 0, test).nonzero; }
inline int __syncthreads_or(int test, INLAY_PLACE) { return INLAY_MEET(block, 0, test).nonzero != 0; }
inline int __syncthreads_and(int test, INLAY_PLACE) { return INLAY_MEET(block, 0, !test).nonzero == 0; }

inline void __syncwarp(unsigned mask = ~0U, INLAY_PLACE) { INLAY_MEET(warp, mask, 0); }
inline unsigned __activemask(INLAY_PLACE) { return INLAY_MEET(active, ~0U, 0).arrived; }
inline unsigned __ballot_sync(unsigned mask, int test, INLAY_PLACE) {
  return INLAY_MEET(warp, mask, test).nonzero;
}
inline int __any_sync(unsigned mask, int test, INLAY_PLACE) {
  return INLAY_MEET(warp, mask, test).nonzero != 0;
}
inline int __all_sync(unsigned mask, int test, INLAY_PLACE) {
  return INLAY_MEET(warp, mask, !test).nonzero == 0;
}
inline int __uni_sync(unsigned mask, int test, INLAY_PLACE) {
  const inlay_meeting meeting = INLAY_MEET(warp, mask, test);
  return meeting.nonzero == 0 || meeting.nonzero == meeting.arrived;
}

template <class T>
unsigned long long inlay_bits(T value) {
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

// CUDA leaves the value of a lane that takes no part undefined. Here the thread keeps its own.
template <class T>
T inlay_value_of(const inlay_meeting& meeting, unsigned lane, T value) {
  if (meeting.arrived >> lane & 1) __builtin_memcpy(&value, &meeting.values[lane], sizeof(T));
  return value;
}

inline unsigned inlay_matches(const inlay_meeting& meeting) {
  unsigned lanes = 0;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    lanes |= unsigned(meeting.values[lane] == meeting.value) << lane;
  return lanes & meeting.arrived;
}

// `source` may use the thread's lane `self`, the `first` and `last` of its section, and the operand `n`, of
// which the hardware reads five bits.
#define INLAY_SHUFFLE(T, name, Operand, source)                                                       \
  inline T name(unsigned mask, T value, Operand operand, int width = warpSize, INLAY_PLACE) {         \
    const inlay_meeting meeting = INLAY_MEET(warp, mask, inlay_bits(value), width);                   \
    const unsigned self = meeting.thread % warpSize, first = self & -width, last = first + width - 1; \
    const unsigned n = operand & (warpSize - 1);                                                      \
    return inlay_value_of(meeting, source, value);                                                    \
  }

#define INLAY_WARP_FUNCTIONS(T)                                                      \
  INLAY_SHUFFLE(T, __shfl_sync, int, first + (n & (width - 1)))                      \
  INLAY_SHUFFLE(T, __shfl_up_sync, unsigned, self >= first + n ? self - n : self)    \
  INLAY_SHUFFLE(T, __shfl_down_sync, unsigned, self + n <= last ? self + n : self)   \
  INLAY_SHUFFLE(T, __shfl_xor_sync, int, (self ^ n) <= last ? self ^ n : self)       \
  inline unsigned __match_any_sync(unsigned mask, T value, INLAY_PLACE) {            \
    return inlay_matches(INLAY_MEET(warp, mask, inlay_bits(value)));                 \
  }                                                                                  \
  inline unsigned __match_all_sync(unsigned mask, T value, int* same, INLAY_PLACE) { \
    const inlay_meeting meeting = INLAY_MEET(warp, mask, inlay_bits(value));         \
    *same = inlay_matches(meeting) == meeting.arrived;                               \
    return *same ? meeting.arrived : 0;                                              \
  }

INLAY_WARP_FUNCTIONS(int)
INLAY_WARP_FUNCTIONS(unsigned)
INLAY_WARP_FUNCTIONS(long)
INLAY_WARP_FUNCTIONS(unsigned long)
INLAY_WARP_FUNCTIONS(long long)
INLAY_WARP_FUNCTIONS(unsigned long long)
INLAY_WARP_FUNCTIONS(float)
INLAY_WARP_FUNCTIONS(double)

#define INLAY_WARP_REDUCE(T, name, joined)                                               \
  inline T name(unsigned mask, T a, INLAY_PLACE) {                                       \
    const inlay_meeting meeting = INLAY_MEET(warp, mask, inlay_bits(a));                 \
    for (unsigned others = meeting.arrived & ~(1U << meeting.thread % warpSize); others; \
         others &= others - 1) {                                                         \
      const T b = inlay_value_of(meeting, __builtin_ctz(others), a);                     \
      a = joined;                                                                        \
    }                                                                                    \
    return a;                                                                            \
  }

INLAY_WARP_REDUCE(int, __reduce_add_sync, int(unsigned(a) + b))
INLAY_WARP_REDUCE(int, __reduce_min_sync, min(a, b))
INLAY_WARP_REDUCE(int, __reduce_max_sync, max(a, b))
INLAY_WARP_REDUCE(unsigned, __reduce_add_sync, a + b)
INLAY_WARP_REDUCE(unsigned, __reduce_min_sync, min(a, b))
INLAY_WARP_REDUCE(unsigned, __reduce_max_sync, max(a, b))
INLAY_WARP_REDUCE(unsigned, __reduce_and_sync, (a & b))
INLAY_WARP_REDUCE(unsigned, __reduce_or_sync, a | b)
INLAY_WARP_REDUCE(unsigned, __reduce_xor_sync, a ^ b)
