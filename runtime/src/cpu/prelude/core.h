// The start of what the host compiler reads before a .cu: keywords, thread indices, loops and failure.
// Like NVRTC, the prelude declares the C library itself. That is quicker than its headers, and keeps their
// macros away from the user's names. Global names are CUDA's, the C library's, or start with "inlay".

#include <initializer_list>
#include <new>

#define INLAY_CPU_DEVICE 1

#define __global__
#define __device__
#define __host__
#define __constant__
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
static thread_local void (*inlay_fail_hook)(int);

[[noreturn]] inline void inlay_fail(int site) {
  inlay_fail_hook(site);
  __builtin_unreachable();
}
#define INLAY_FAIL(site) inlay_fail(site)

[[noreturn]] inline void __trap() { inlay_fail(-1); }
#define assert(...) \
  ((__VA_ARGS__)    \
       ? void()     \
       : (printf("%s:%d: assertion failed: %s\n", __FILE_NAME__, __LINE__, #__VA_ARGS__), __trap()))

// Where the iterations of this thread (next = 0) or the following one (next = 1) begin.
template <class T>
T inlay_first_iteration(T count, unsigned next) {
  if (count <= 0) return 0;
  const T thread = T(blockIdx.x * blockDim.x + threadIdx.x + next);
  const T threads = T(gridDim.x * blockDim.x);
  const T extra = count % threads;
  return count / threads * thread + (thread < extra ? thread : extra);
}

// One contiguous range for each thread, because a strided loop does not vectorise.
#define INLAY_FOR(T, i, n)                                                     \
  for (T inlay_count = (n), inlay_end = inlay_first_iteration(inlay_count, 1), \
         i = inlay_first_iteration(inlay_count, 0);                            \
       i < inlay_end; ++i)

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

// Defines a cpu::Runner. The last argument is the inlay_sizes of the parameters that the host will pass.
#define INLAY_RUNNER(name, kernel, ...)                                                                 \
  static_assert(__is_same(decltype(inlay_sizes_of(::kernel)), __VA_ARGS__),                             \
                "the host glue describes other parameters than " #kernel " has");                       \
  extern "C" __attribute__((visibility("default"))) void name(void* const* parameters, unsigned blocks, \
                                                              unsigned threads, unsigned first,         \
                                                              unsigned last, void (*fail)(int)) {       \
    inlay_fail_hook = fail;                                                                             \
    gridDim.x = blocks;                                                                                 \
    blockDim.x = threads;                                                                               \
    for (unsigned thread = first; thread < last; ++thread) {                                            \
      blockIdx.x = thread / threads;                                                                    \
      threadIdx.x = thread % threads;                                                                   \
      inlay_call(::kernel, parameters);                                                                 \
    }                                                                                                   \
  }
