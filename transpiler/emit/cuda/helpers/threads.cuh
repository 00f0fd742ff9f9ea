//: INLAY_LANES inlay_shift_down
#ifndef INLAY_LANES  // the threads that fold a chunk together, and how each gets the value of a later one
#define INLAY_LANES 32u
template <class T>
__device__ inline void inlay_shift_down(T& value, unsigned distance) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
  for (unsigned& word : words) word = __shfl_down_sync(0xffffffffu, word, distance);
  memcpy(&value, words, sizeof(T));
}
#endif

//: INLAY_FRAMES
#ifndef INLAY_FRAMES  // a GPU reserves a stack for every thread that it can hold, so it gets a shorter one
#define INLAY_FRAMES(fitting, wanted) fitting
#endif

//: INLAY_READ_AHEAD
#ifndef INLAY_READ_AHEAD  // a hint that only a CPU needs
#define INLAY_READ_AHEAD(place) void()
#endif

//: INLAY_FAIL inlay_failure
#ifndef INLAY_FAIL  // notes which check failed and ends the thread; a trap would ruin the context
__device__ int inlay_failure;
#define INLAY_BEFORE_EXIT
#define INLAY_FAIL(site)           \
  []() __attribute__((noreturn)) { \
    inlay_failure = site;          \
    INLAY_BEFORE_EXIT;             \
    asm volatile("exit;");         \
    __builtin_unreachable();       \
  }()
#endif

//: INLAY_FAILED
#ifndef INLAY_FAILED
#define INLAY_FAILED (inlay_failure != 0)
#endif

//: inlay_stop_if_failed
// A thread that has waited for a failed one must not go on with what that one never gave it.
#undef INLAY_BEFORE_EXIT
#define INLAY_BEFORE_EXIT __threadfence()
__device__ inline void inlay_stop_if_failed() {
#ifdef __CUDA_ARCH__  // as INLAY_FAIL ends only its own thread there
  if (*static_cast<volatile int*>(&inlay_failure) != 0) asm volatile("exit;");
#endif
}

//: inlay_stop_if_lane_failed
__device__ inline void inlay_stop_if_lane_failed() {
#ifdef __CUDA_ARCH__
  if (__activemask() != 0xffffffffu) inlay_stop_if_failed();
#endif
}

//: inlay_unless_failed
template <void stop(), class T>
__device__ inline T inlay_unless_failed(T value) {
  stop();
  return value;
}
