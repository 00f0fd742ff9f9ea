// The math functions that CUDA shares with the C library, and min and max.

// Overloads are templates, so that they give way to <math.h> if a user's header includes it.
template <bool condition>
struct inlay_enable {};
template <>
struct inlay_enable<true> {
  using type = int;
};
#define INLAY_TEMPLATE_IF(...) template <class T, typename inlay_enable<(__VA_ARGS__)>::type = 0>

// A signature is a macro that takes the floating-point type and the function's name.
#define INLAY_OVERLOAD(SIGNATURE, name, ...) \
  INLAY_TEMPLATE_IF(__is_same(T, float)) SIGNATURE(T, name) { return name##f(__VA_ARGS__); }
#define INLAY_LIBM(SIGNATURE, name, ...)         \
  extern "C" SIGNATURE(double, name) noexcept;   \
  extern "C" SIGNATURE(float, name##f) noexcept; \
  INLAY_OVERLOAD(SIGNATURE, name, __VA_ARGS__)

#define INLAY_X(T, name) T name(T x)
#define INLAY_XY(T, name) T name(T x, T y)
#define INLAY_XYZ(T, name) T name(T x, T y, T z)
#define INLAY_XYZW(T, name) T name(T x, T y, T z, T w)
#define INLAY_TO_INT(T, name) int name(T x)
#define INLAY_TO_LONG(T, name) long name(T x)
#define INLAY_TO_LONG_LONG(T, name) long long name(T x)
#define INLAY_X_INT(T, name) T name(T x, int n)
#define INLAY_X_LONG(T, name) T name(T x, long n)
#define INLAY_INT_X(T, name) T name(int n, T x)
#define INLAY_X_OUT(T, name) T name(T x, T* out)
#define INLAY_X_OUT_INT(T, name) T name(T x, int* out)
#define INLAY_XY_OUT_INT(T, name) T name(T x, T y, int* out)
#define INLAY_SINE_COSINE(T, name) void name(T x, T* sine, T* cosine)

INLAY_LIBM(INLAY_X, acos, x)
INLAY_LIBM(INLAY_X, acosh, x)
INLAY_LIBM(INLAY_X, asin, x)
INLAY_LIBM(INLAY_X, asinh, x)
INLAY_LIBM(INLAY_X, atan, x)
INLAY_LIBM(INLAY_X, atanh, x)
INLAY_LIBM(INLAY_X, cbrt, x)
INLAY_LIBM(INLAY_X, ceil, x)
INLAY_LIBM(INLAY_X, cos, x)
INLAY_LIBM(INLAY_X, cosh, x)
INLAY_LIBM(INLAY_X, erf, x)
INLAY_LIBM(INLAY_X, erfc, x)
INLAY_LIBM(INLAY_X, exp, x)
INLAY_LIBM(INLAY_X, exp10, x)
INLAY_LIBM(INLAY_X, exp2, x)
INLAY_LIBM(INLAY_X, expm1, x)
INLAY_LIBM(INLAY_X, fabs, x)
INLAY_LIBM(INLAY_X, floor, x)
INLAY_LIBM(INLAY_X, j0, x)
INLAY_LIBM(INLAY_X, j1, x)
INLAY_LIBM(INLAY_X, lgamma, x)
INLAY_LIBM(INLAY_X, log, x)
INLAY_LIBM(INLAY_X, log10, x)
INLAY_LIBM(INLAY_X, log1p, x)
INLAY_LIBM(INLAY_X, log2, x)
INLAY_LIBM(INLAY_X, logb, x)
INLAY_LIBM(INLAY_X, nearbyint, x)
INLAY_LIBM(INLAY_X, rint, x)
INLAY_LIBM(INLAY_X, round, x)
INLAY_LIBM(INLAY_X, sin, x)
INLAY_LIBM(INLAY_X, sinh, x)
INLAY_LIBM(INLAY_X, sqrt, x)
INLAY_LIBM(INLAY_X, tan, x)
INLAY_LIBM(INLAY_X, tanh, x)
INLAY_LIBM(INLAY_X, tgamma, x)
INLAY_LIBM(INLAY_X, trunc, x)
INLAY_LIBM(INLAY_X, y0, x)
INLAY_LIBM(INLAY_X, y1, x)
INLAY_LIBM(INLAY_XY, atan2, x, y)
INLAY_LIBM(INLAY_XY, copysign, x, y)
INLAY_LIBM(INLAY_XY, fdim, x, y)
INLAY_LIBM(INLAY_XY, fmax, x, y)
INLAY_LIBM(INLAY_XY, fmin, x, y)
INLAY_LIBM(INLAY_XY, fmod, x, y)
INLAY_LIBM(INLAY_XY, hypot, x, y)
INLAY_LIBM(INLAY_XY, nextafter, x, y)
INLAY_LIBM(INLAY_XY, pow, x, y)
INLAY_LIBM(INLAY_XY, remainder, x, y)
INLAY_LIBM(INLAY_XYZ, fma, x, y, z)
INLAY_LIBM(INLAY_TO_INT, ilogb, x)
INLAY_LIBM(INLAY_TO_LONG, lrint, x)
INLAY_LIBM(INLAY_TO_LONG, lround, x)
INLAY_LIBM(INLAY_TO_LONG_LONG, llrint, x)
INLAY_LIBM(INLAY_TO_LONG_LONG, llround, x)
INLAY_LIBM(INLAY_X_INT, ldexp, x, n)
INLAY_LIBM(INLAY_X_INT, scalbn, x, n)
INLAY_LIBM(INLAY_X_LONG, scalbln, x, n)
INLAY_LIBM(INLAY_INT_X, jn, n, x)
INLAY_LIBM(INLAY_INT_X, yn, n, x)
INLAY_LIBM(INLAY_X_OUT, modf, x, out)
INLAY_LIBM(INLAY_X_OUT_INT, frexp, x, out)
INLAY_LIBM(INLAY_XY_OUT_INT, remquo, x, y, out)
INLAY_LIBM(INLAY_SINE_COSINE, sincos, x, sine, cosine)

// glibc has vector forms of these, which are right to 4 units in the last place, also for infinities and NaN.
#if defined(__GLIBC__) && defined(__x86_64__) && !defined(__clang__)
#define INLAY_VECTORISED(SIGNATURE, name)                                           \
  extern "C" __attribute__((simd("notinbranch"))) SIGNATURE(double, name) noexcept; \
  extern "C" __attribute__((simd("notinbranch"))) SIGNATURE(float, name##f) noexcept;
INLAY_VECTORISED(INLAY_X, cos)
INLAY_VECTORISED(INLAY_X, exp)
INLAY_VECTORISED(INLAY_X, log)
INLAY_VECTORISED(INLAY_X, sin)
INLAY_VECTORISED(INLAY_XY, pow)
#endif

// On x86, GCC calls the library for these, and then the loop does not vectorise.
#if defined(__x86_64__) && !defined(__clang__)
#define INLAY_EXTREME(T, name, isBeyond)                                                   \
  extern "C" inline __attribute__((gnu_inline, always_inline)) T name(T x, T y) noexcept { \
    const T extreme = x isBeyond y ? x : y;                                                \
    return y != y ? x : extreme;                                                           \
  }
INLAY_EXTREME(float, fminf, <)
INLAY_EXTREME(float, fmaxf, >)
INLAY_EXTREME(double, fmin, <)
INLAY_EXTREME(double, fmax, >)
#endif

extern "C" {
double nan(const char*) noexcept;
float nanf(const char*) noexcept;
int abs(int) noexcept;
long labs(long) noexcept;
long long llabs(long long) noexcept;
}
INLAY_TEMPLATE_IF(__is_same(T, long) || __is_same(T, long long)) T abs(T x) { return llabs(x); }
INLAY_TEMPLATE_IF(__is_same(T, float) || __is_same(T, double)) T abs(T x) { return fabs(x); }

#define INLAY_CLASSIFY(name)                                                      \
  INLAY_TEMPLATE_IF(__is_same(T, float) || __is_same(T, double)) bool name(T x) { \
    return __builtin_##name(x);                                                   \
  }
INLAY_CLASSIFY(isfinite)
INLAY_CLASSIFY(isinf)
INLAY_CLASSIFY(isnan)
INLAY_CLASSIFY(signbit)

// Mixed signs compare as unsigned, as they do in CUDA.
#define INLAY_MIN_MAX(prefix, Result, A, B)                     \
  inline Result prefix##min(A a, B b) { return a < b ? a : b; } \
  inline Result prefix##max(A a, B b) { return a > b ? a : b; }
#define INLAY_INTEGER_MIN_MAX(T)                      \
  INLAY_MIN_MAX(, T, T, T)                            \
  INLAY_MIN_MAX(, unsigned T, unsigned T, unsigned T) \
  INLAY_MIN_MAX(, unsigned T, T, unsigned T)          \
  INLAY_MIN_MAX(, unsigned T, unsigned T, T)
#define INLAY_FLOAT_MIN_MAX(Result, A, B)                            \
  inline Result min(A a, B b) { return fmin(Result(a), Result(b)); } \
  inline Result max(A a, B b) { return fmax(Result(a), Result(b)); }
INLAY_INTEGER_MIN_MAX(int)
INLAY_INTEGER_MIN_MAX(long)
INLAY_INTEGER_MIN_MAX(long long)
INLAY_MIN_MAX(u, unsigned, unsigned, unsigned)
INLAY_MIN_MAX(ll, long long, long long, long long)
INLAY_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
INLAY_FLOAT_MIN_MAX(float, float, float)
INLAY_FLOAT_MIN_MAX(double, double, double)
INLAY_FLOAT_MIN_MAX(double, float, double)
INLAY_FLOAT_MIN_MAX(double, double, float)
