// What the host compiler reads before a .cu: keywords, thread indices, loops and failure.
// Like NVRTC, the prelude declares the C library itself. That is quicker than its headers, and keeps their
// macros away from the user's names. Global names are CUDA's, the C library's, or start with "inlay".

#include <initializer_list>
#include <new>

#define INLAY_CPU_DEVICE 1

#define __global__
#define __device__
#define __host__
#define __constant__
// A block stays on one core from start to end, and a core runs one block at a time.
#define __shared__ thread_local
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __noinline__
#define __align__(n) __attribute__((aligned(n)))

using size_t = __SIZE_TYPE__;
using ptrdiff_t = __PTRDIFF_TYPE__;

extern "C" {
int printf(const char*, ...);
void* memcpy(void*, const void*, size_t) noexcept;
void* memset(void*, int, size_t) noexcept;
void* malloc(size_t) noexcept;
void free(void*) noexcept;
}

struct uint3 {
  unsigned x, y, z;
};

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

constexpr int warpSize = 32;
static thread_local uint3 threadIdx, blockIdx;
static thread_local dim3 blockDim, gridDim;
static thread_local const inlay_block* inlay_current;

// Dynamic shared memory. CUDA gives every `extern __shared__` array this same address.
__attribute__((used, aligned(128))) thread_local unsigned char inlay_shared[48 * 1024];
// The ABI names an extern thread_local's initialiser _ZTH..., and in a template GCC calls it unchecked.
extern "C" __attribute__((used)) void inlay_nothing() {}
#define INLAY_SHARED_ALIAS(name, length) \
  asm(".set " #name ", inlay_shared\n.set _ZTH" #length #name ", inlay_nothing");

[[noreturn]] inline void inlay_fail(int site) {
  inlay_current->fail(inlay_current->host, site);
  __builtin_unreachable();
}
#define INLAY_FAIL(site) inlay_fail(site)
#define INLAY_FAILED false  // nothing runs after a failure

[[noreturn]] inline void __trap() { inlay_fail(inlay_trap_site); }
#define assert(...) \
  ((__VA_ARGS__)    \
       ? void()     \
       : (printf("%s:%d: assertion failed: %s\n", __FILE_NAME__, __LINE__, #__VA_ARGS__), __trap()))

// A thread's iterations, as ranges. That is one contiguous range, because a strided loop does not vectorise,
// unless the kernel can tell: then they are those of CUDA's grid-stride loop, one at a time.
template <class T>
struct inlay_iterations {
  explicit inlay_iterations(T n) : count(n > 0 ? n : 0), threads(T(gridDim.x * blockDim.x)) {
    const T thread = T(blockIdx.x * blockDim.x + threadIdx.x);
    if (inlay_current->strided) {
      begin = thread;
      end = thread < count ? thread + 1 : thread;
    } else {
      const T extra = count % threads;
      begin = count / threads * thread + (thread < extra ? thread : extra);
      end = begin + count / threads + (thread < extra);
    }
  }

  void next() {
    if (inlay_current->strided && count - begin > threads) {
      begin += threads;
      end = begin + 1;
    } else {
      begin = end;
    }
  }

  T count, threads, begin, end;
};

#define INLAY_FOR(T, i, n)                                                                            \
  for (inlay_iterations<T> inlay_range((n)); inlay_range.begin < inlay_range.end; inlay_range.next()) \
    for (T inlay_end = inlay_range.end, i = inlay_range.begin; i < inlay_end; ++i)

// The same ranges of cells, cut at the ends of rows.
template <class T>
struct inlay_rows {
  inlay_rows(T rows, T columns)
      : cells(rows > 0 && columns > 0 ? size_t(rows) * columns : 0), columns(columns) {}

  bool next() {
    if (at == cells.end) cells.next(), at = cells.begin;
    if (at >= cells.end) return false;
    row = T(at / columns);
    begin = T(at % columns);
    end = cells.end - at < size_t(columns - begin) ? begin + T(cells.end - at) : columns;
    at += end - begin;
    return true;
  }

  inlay_iterations<size_t> cells;
  size_t at = cells.begin;
  T columns, row, begin, end;
};

#define INLAY_FOR_2D(T, y, height, x, width)                              \
  for (inlay_rows<T> inlay_range((height), (width)); inlay_range.next();) \
    for (T y = inlay_range.row, inlay_end = inlay_range.end, x = inlay_range.begin; x < inlay_end; ++x)

#define INLAY_FOR_CELLS INLAY_FOR_2D

// GCC vectorises a loop round another only if that is surely entered, so unrolling makes a copy in which it
// is. The narrowest type decides how many iterations go together: counting in bytes makes that four vectors
// of floats, which hide each other's latency.
static thread_local unsigned char inlay_counts[256];
// clang-format off
#define INLAY_FOR_IN_STEP(T, i, n, enters)                            \
  _Pragma("GCC unroll 2")                                             \
  for (int inlay_copy = 0; inlay_copy < 2; ++inlay_copy)              \
    if (bool(enters) == bool(inlay_copy))                             \
      for (inlay_batches<T> inlay_batch((n)); inlay_batch.next();)    \
        _Pragma("omp simd")                                           \
        for (T i = inlay_batch.begin; i < inlay_batch.end; ++i)       \
          if (++inlay_counts[i - inlay_batch.begin]; true)
// clang-format on

// A thread's range, in pieces that inlay_counts can hold.
template <class T>
struct inlay_batches {
  explicit inlay_batches(T n) : range(n) {}

  bool next() {
    if (end >= range.end) return false;
    begin = end;
    end = range.end - begin > T(sizeof(inlay_counts)) ? begin + T(sizeof(inlay_counts)) : range.end;
    return true;
  }

  inlay_iterations<T> range;
  T begin, end = range.begin;
};

// One thread folds a chunk by itself.
#define INLAY_LANES 1u
template <class T>
void inlay_shift_down(T&, unsigned) {}
// A fold takes so many instructions for each line of the cache that the core would not ask for the next in time.
#define INLAY_READ_AHEAD(place) __builtin_prefetch(static_cast<const char*>(place) + 2048)

// A thread's own copy of a kernel parameter. A reference is passed as a pointer.
template <class T>
struct inlay_parameter {
  explicit inlay_parameter(const void* value) { memcpy(bytes, value, sizeof(T)); }
  T&& get() { return static_cast<T&&>(*reinterpret_cast<T*>(bytes)); }
  alignas(T) unsigned char bytes[sizeof(T)];
};

template <class T>
struct inlay_parameter<T&> {
  explicit inlay_parameter(const void* value) { memcpy(&pointer, value, sizeof(pointer)); }
  T& get() { return *pointer; }
  T* pointer;
};

template <class... Parameters, class... Values>
void inlay_call(void (*kernel)(Parameters...), void* const* parameters, Values... values) {
  if constexpr (sizeof...(Values) == sizeof...(Parameters)) {
    kernel(inlay_parameter<Parameters>(values).get()...);
  } else {
    inlay_call(kernel, parameters, values..., parameters[sizeof...(Values)]);
  }
}

template <size_t... sizes>
struct inlay_sizes {};

template <class... Parameters>
inlay_sizes<sizeof(inlay_parameter<Parameters>)...> inlay_sizes_of(void (*)(Parameters...));

inline void inlay_enter(const inlay_block* block, unsigned thread) {
  inlay_current = block;
  gridDim = {block->blocks[0], block->blocks[1], block->blocks[2]};
  blockDim = {block->threads[0], block->threads[1], block->threads[2]};
  blockIdx = {block->index[0], block->index[1], block->index[2]};
  threadIdx = {thread % blockDim.x, thread / blockDim.x % blockDim.y, thread / blockDim.x / blockDim.y};
}

inline void inlay_next_thread() {
  if (++threadIdx.x < blockDim.x) return;
  threadIdx.x = 0;
  if (++threadIdx.y < blockDim.y) return;
  threadIdx.y = 0;
  ++threadIdx.z;
}

#define INLAY_EXPORT extern "C" __attribute__((visibility("default")))

// Defines an inlay_runner. The last argument is the inlay_sizes of the parameters that the host will pass.
#define INLAY_RUNNER(name, kernel, ...)                                           \
  static_assert(__is_same(decltype(inlay_sizes_of(::kernel)), __VA_ARGS__),       \
                "the host glue describes other parameters than " #kernel " has"); \
  INLAY_EXPORT void name(const inlay_block* block, unsigned thread) {             \
    inlay_enter(block, thread);                                                   \
    do {                                                                          \
      inlay_call(::kernel, block->parameters);                                    \
      inlay_next_thread();                                                        \
    } while (++thread < block->end);                                              \
  }

#define INLAY_LOCATOR(name, variable) \
  INLAY_EXPORT void* name() { return (void*)__builtin_addressof(::variable); }
#define INLAY_HOLDS(variable, size) \
  static_assert(sizeof(::variable) >= size, "the host glue describes more bytes than " #variable " has");
