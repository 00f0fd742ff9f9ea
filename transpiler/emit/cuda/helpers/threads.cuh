//: INLAY_LANES inlay_shift_down
#ifndef INLAY_LANES  // the threads that fold a chunk together
#define INLAY_LANES 32u
#endif

// Gives each lane the value of the one that is `distance` further on.
template <class T>
__device__ inline void inlay_shift_down(T& value, unsigned distance);

//: later inlay_shift_down
template <class T>
__device__ inline void inlay_shift_down(T& value, unsigned distance) {
  if constexpr (INLAY_LANES > 1) {
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof(T));
    for (unsigned& word : words) word = __shfl_down_sync(0xffffffffu, word, distance);
    memcpy(&value, words, sizeof(T));
  }
}

//: inlay_launch
// Has the host launch the entry point's loop of that number, with these last arguments. If the queue is full,
// the kernel must return. It is run again, and then passes over the launches that are finished.
template <class Queue, class... Values>
__device__ inline bool inlay_launch(Queue& queue, size_t loop, Values... values);

//: later inlay_launch
template <class T>
__device__ inline void inlay_append(size_t*& next, const T& value) {
  size_t words[(sizeof(T) + sizeof(size_t) - 1) / sizeof(size_t)] = {};
  memcpy(words, &value, sizeof(T));
  for (const size_t word : words) *next++ = word;
}

template <class Queue, class... Values>
__device__ inline bool inlay_launch(Queue& queue, size_t loop, Values... values) {
  if (queue.finished > 0) return --queue.finished, true;
  inlay_append(queue.next, loop);
  (inlay_append(queue.next, values), ...);
  *queue.next = 0;
  return ++queue.count < queue.room;
}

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
// The test always holds. If the compiler knew that, a warp's threads would not join up again after the
// branches and loops round a check. So it also takes the code after a failure to be reached.
#pragma nv_diag_suppress implicit_return_from_non_void_function, used_before_set
#define INLAY_FAIL(site)                                                                              \
  [] {                                                                                                \
    inlay_failure = site;                                                                             \
    INLAY_BEFORE_EXIT;                                                                                \
    asm volatile("{ .reg .u32 n; .reg .pred p; mov.u32 n, %ntid.x; setp.ne.u32 p, n, 0; @p exit; }"); \
  }()
#endif

//: inlay_has_failed
__device__ inline bool inlay_has_failed();

//: later inlay_has_failed
#ifndef INLAY_FAILED
#define INLAY_FAILED (inlay_failure != 0)
#endif
__device__ inline bool inlay_has_failed() { return INLAY_FAILED; }

//: inlay_fence_failures
#undef INLAY_BEFORE_EXIT  // so that the threads that wait for a failed one learn of it
#define INLAY_BEFORE_EXIT __threadfence()

//: inlay_stop_if_failed inlay_stop_if_lane_failed
// A thread that has waited for a failed one must not go on with what that one never gave it.
__device__ inline void inlay_stop_if_failed();
__device__ inline void inlay_stop_if_lane_failed();

//: later inlay_stop_if_failed inlay_stop_if_lane_failed
__device__ inline void inlay_stop_if_failed() {
#ifdef __CUDA_ARCH__  // as INLAY_FAIL ends only its own thread there
  if (*static_cast<volatile int*>(&inlay_failure) != 0) asm volatile("exit;");
#endif
}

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
