// CUDA's intrinsics for bits, integers and floating point.

#include <fenv.h>

#define INLAY_BIT_CAST(To, name, From) \
  inline To name(From x) { return __builtin_bit_cast(To, x); }
INLAY_BIT_CAST(int, __float_as_int, float)
INLAY_BIT_CAST(unsigned, __float_as_uint, float)
INLAY_BIT_CAST(float, __int_as_float, int)
INLAY_BIT_CAST(float, __uint_as_float, unsigned)
INLAY_BIT_CAST(long long, __double_as_longlong, double)
INLAY_BIT_CAST(double, __longlong_as_double, long long)

inline unsigned long long inlay_join(unsigned high, unsigned low) { return (0ULL + high) << 32 | low; }
inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) { return __longlong_as_double(inlay_join(high, low)); }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }

inline unsigned __brev(unsigned x) {
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  return __builtin_bswap32((x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f));
}
inline unsigned long long __brevll(unsigned long long x) { return inlay_join(__brev(x), __brev(x >> 32)); }

inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) result |= (inlay_join(y, x) >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned n) {
  return inlay_join(high, low) << min(n, 32U) >> 32;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned n) {
  return inlay_join(high, low) >> min(n, 32U);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned n) {
  return __funnelshift_lc(low, high, n & 31);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned n) {
  return __funnelshift_rc(low, high, n & 31);
}

inline int __mulhi(int x, int y) { return 1LL * x * y >> 32; }
inline unsigned __umulhi(unsigned x, unsigned y) { return 1ULL * x * y >> 32; }
inline long long __mul64hi(long long x, long long y) { return __int128_t(x) * y >> 64; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return __uint128_t(x) * y >> 64;
}
inline int __mul24(int x, int y) { return 1LL * (int(unsigned(x) << 8) >> 8) * (int(unsigned(y) << 8) >> 8); }
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
inline int __hadd(int x, int y) { return (0LL + x + y) >> 1; }
inline int __rhadd(int x, int y) { return (1LL + x + y) >> 1; }
inline unsigned __uhadd(unsigned x, unsigned y) { return (0ULL + x + y) >> 1; }
inline unsigned __urhadd(unsigned x, unsigned y) { return (1ULL + x + y) >> 1; }
inline unsigned __sad(int x, int y, unsigned z) { return llabs(0LL + x - y) + z; }
inline unsigned __usad(unsigned x, unsigned y, unsigned z) { return llabs(0LL + x - y) + z; }

// The fast approximations are the accurate functions here. The C library declares these names and does not
// export them, so they are macros.
#define __cosf cosf
#define __exp10f exp10f
#define __expf expf
#define __log10f log10f
#define __log2f log2f
#define __logf logf
#define __powf powf
#define __sincosf sincosf
#define __sinf sinf
#define __tanf tanf
#define __tanhf tanhf
inline float __fdividef(float x, float y) { return x / y; }
inline float __frsqrt_rn(float x) { return rsqrt(double(x)); }
inline float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

// Volatile values pin an operation: it is not fused with its neighbours, and stays where the mode is set.
template <class Result, int mode, class T, class Operation>
Result inlay_rounded(T x, T y, T z, Operation operation) {
  const volatile T operands[] = {x, y, z};
  const int before = mode == FE_TONEAREST ? mode : fegetround();
  if (mode != before) fesetround(mode);
  const volatile Result result = Result(operation(operands[0], operands[1], operands[2]));
  if (mode != before) fesetround(before);
  return result;
}

#define INLAY_ROUNDED(Result, name, mode, T, parameters, operands, expression)                              \
  inline Result name parameters {                                                                           \
    return inlay_rounded<Result, mode, T>(INLAY_SPREAD operands, [](T x, T y, T z) { return expression; }); \
  }
#define INLAY_SPREAD(...) __VA_ARGS__
#define INLAY_ALL_MODES(Result, name, ...)                     \
  INLAY_ROUNDED(Result, name##_rn, FE_TONEAREST, __VA_ARGS__)  \
  INLAY_ROUNDED(Result, name##_rz, FE_TOWARDZERO, __VA_ARGS__) \
  INLAY_ROUNDED(Result, name##_ru, FE_UPWARD, __VA_ARGS__)     \
  INLAY_ROUNDED(Result, name##_rd, FE_DOWNWARD, __VA_ARGS__)

#define INLAY_ARITHMETIC(T, prefix, fused)                           \
  INLAY_ALL_MODES(T, prefix##add, T, (T a, T b), (a, b, 0), x + y)   \
  INLAY_ALL_MODES(T, prefix##sub, T, (T a, T b), (a, b, 0), x - y)   \
  INLAY_ALL_MODES(T, prefix##mul, T, (T a, T b), (a, b, 0), (x * y)) \
  INLAY_ALL_MODES(T, prefix##div, T, (T a, T b), (a, b, 0), x / y)   \
  INLAY_ALL_MODES(T, prefix##rcp, T, (T a), (a, 0, 0), 1 / x)        \
  INLAY_ALL_MODES(T, prefix##sqrt, T, (T a), (a, 0, 0), sqrt(x))     \
  INLAY_ALL_MODES(T, fused, T, (T a, T b, T c), (a, b, c), fma(x, y, z))
INLAY_ARITHMETIC(float, __f, __fmaf)
INLAY_ARITHMETIC(double, __d, __fma)

#define INLAY_TO_FLOATING(To, name, From) INLAY_ALL_MODES(To, name, From, (From a), (a, 0, 0), x)
INLAY_TO_FLOATING(float, __double2float, double)
INLAY_TO_FLOATING(float, __int2float, int)
INLAY_TO_FLOATING(float, __uint2float, unsigned)
INLAY_TO_FLOATING(float, __ll2float, long long)
INLAY_TO_FLOATING(float, __ull2float, unsigned long long)
INLAY_TO_FLOATING(double, __ll2double, long long)
INLAY_TO_FLOATING(double, __ull2double, unsigned long long)
inline double __int2double_rn(int x) { return x; }
inline double __uint2double_rn(unsigned x) { return x; }

// Conversions to integers saturate. NaN becomes 0 between types of 32 bits, and otherwise the top bit.
template <class To, class From>
To inlay_saturate(From x) {
  constexpr To top = To(1ULL << (8 * sizeof(To) - 1));
  constexpr To lowest = top < 0 ? top : 0;
  constexpr To highest = ~lowest;
  if (isnan(x)) return sizeof(To) == 4 && sizeof(From) == 4 ? 0 : top;
  return x <= From(lowest) ? lowest : x >= From(highest) ? highest : To(x);
}

#define INLAY_TO_INTEGER(To, name, From)                               \
  inline To name##_rn(From x) { return inlay_saturate<To>(rint(x)); }  \
  inline To name##_rz(From x) { return inlay_saturate<To>(trunc(x)); } \
  inline To name##_ru(From x) { return inlay_saturate<To>(ceil(x)); }  \
  inline To name##_rd(From x) { return inlay_saturate<To>(floor(x)); }
#define INLAY_TO_INTEGERS(From)                     \
  INLAY_TO_INTEGER(int, __##From##2int, From)       \
  INLAY_TO_INTEGER(unsigned, __##From##2uint, From) \
  INLAY_TO_INTEGER(long long, __##From##2ll, From)  \
  INLAY_TO_INTEGER(unsigned long long, __##From##2ull, From)
INLAY_TO_INTEGERS(float)
INLAY_TO_INTEGERS(double)

template <class T>
T __ldg(const T* address) {
  return *address;
}

#ifdef INLAY_KEEPS_PRODUCTS  // nothing is fused then, and loops can still vectorise
#define __fmul_rn(a, b) (float(a) * float(b))
#define __dmul_rn(a, b) (double(a) * double(b))
#endif
