// What the host compiler reads before a .cu: keywords, thread indices and failure.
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
#define __INFINITY__ __builtin_inff()
#define __NAN__ __builtin_nanf("")
#define __launch_bounds__(...)
#ifdef INLAY_SPECIALISED
#define __forceinline__ inline __attribute__((always_inline))
#define __noinline__ __attribute__((noinline))
#else  // a user's function may recurse, and the C++ library uses the second name in attributes
#define __forceinline__ inline
#define __noinline__
#endif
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

// Each use of a thread_local is a call. With this, one before a loop serves those within it.
#define INLAY_SAME_ON_CORE __attribute__((const, noinline))
INLAY_SAME_ON_CORE static inline unsigned inlay_core() { return inlay_current->core; }
#define INLAY_CORE(place) (__builtin_prefetch((const void*)(place), 1), inlay_core())

// Dynamic shared memory. CUDA gives every `extern __shared__` array this same address.
#ifndef INLAY_WATCHED
__attribute__((used, aligned(128))) thread_local unsigned char inlay_shared[48 * 1024];
#else  // The compiler would not report an access that it knows to be within bounds.
__attribute__((used, aligned(128))) thread_local unsigned char inlay_shared_room[48 * 1024];
extern thread_local unsigned char inlay_shared[];
asm(".set inlay_shared, inlay_shared_room\n.set _ZTH12inlay_shared, inlay_nothing");
#endif
// The ABI names an extern thread_local's initialiser _ZTH..., and in a template GCC calls it unchecked.
extern "C" __attribute__((used)) void inlay_nothing() {}
#define INLAY_SHARED_ALIAS(name, length) \
  asm(".set " #name ", inlay_shared\n.set _ZTH" #length #name ", inlay_nothing");

[[noreturn]] inline void inlay_fail(int site) {
  inlay_current->fail(inlay_current->host, site);
  __builtin_unreachable();
}
#define INLAY_FAIL(site) inlay_fail(site)
#define INLAY_FRAMES(fitting, wanted) wanted
#define INLAY_FAILED false  // nothing runs after a failure

[[noreturn]] inline void __trap() { inlay_fail(inlay_trap_site); }
#define assert(...) \
  ((__VA_ARGS__)    \
       ? void()     \
       : (printf("%s:%d: assertion failed: %s\n", __FILE_NAME__, __LINE__, #__VA_ARGS__), __trap()))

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

#ifdef INLAY_WATCHED
#define INLAY_UNWATCHED __attribute__((noinline, no_sanitize("kernel-address", "undefined")))
#else
#define INLAY_UNWATCHED
#endif

INLAY_UNWATCHED inline void inlay_enter(const inlay_block* block, unsigned thread) {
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
