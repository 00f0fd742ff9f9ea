// The math functions that CUDA adds to the C library's. Those for float round the result for double.

constexpr double inlay_pi = 3.141592653589793238;
constexpr double inlay_root_pi = 1.772453850905516027;
constexpr double inlay_root_2 = 1.414213562373095049;

// C23 has these too, so a newer <math.h> declares them.
extern "C" {
inline double cospi(double x) noexcept;
inline double rsqrt(double x) noexcept;
inline double sinpi(double x) noexcept;
inline float cospif(float x) noexcept;
inline float rsqrtf(float x) noexcept;
inline float sinpif(float x) noexcept;
}

inline double rsqrt(double x) noexcept { return 1 / sqrt(x); }
inline double rcbrt(double x) noexcept { return 1 / cbrt(x); }
inline double rhypot(double x, double y) noexcept { return 1 / hypot(x, y); }
inline double norm3d(double x, double y, double z) noexcept { return hypot(hypot(x, y), z); }
inline double norm4d(double x, double y, double z, double w) noexcept {
  return hypot(hypot(x, y), hypot(z, w));
}
inline double rnorm3d(double x, double y, double z) noexcept { return 1 / norm3d(x, y, z); }
inline double rnorm4d(double x, double y, double z, double w) noexcept { return 1 / norm4d(x, y, z, w); }

template <class T>
double inlay_norm(int count, const T* values) {
  double length = 0;
  for (int i = 0; i < count; ++i) length = hypot(length, double(values[i]));
  return length;
}
inline double norm(int count, const double* values) { return inlay_norm(count, values); }
inline float normf(int count, const float* values) { return inlay_norm(count, values); }
inline double rnorm(int count, const double* values) { return 1 / inlay_norm(count, values); }
inline float rnormf(int count, const float* values) { return 1 / inlay_norm(count, values); }

// The argument is reduced exactly, before it is multiplied by pi.
inline double sinpi(double x) noexcept {
  const double turn = remainder(x, 2.0);
  const double reduced = fabs(turn) > 0.5 ? copysign(1.0, turn) - turn : turn;
  return reduced == 0 ? copysign(0.0, x) : sin(inlay_pi * reduced);
}
inline double cospi(double x) noexcept { return sin(inlay_pi * (0.5 - fabs(remainder(x, 2.0)))); }
inline void sincospi(double x, double* sine, double* cosine) noexcept {
  *sine = sinpi(x);
  *cosine = cospi(x);
}
inline void sincospif(float x, float* sine, float* cosine) noexcept {
  *sine = sinpi(double(x));
  *cosine = cospi(double(x));
}
INLAY_OVERLOAD(INLAY_SINE_COSINE, sincospi, x, sine, cosine)

inline double erfcx(double x) noexcept {
  if (x < -27) return __builtin_inf();
  if (x < 25) {
    const double square = x * x;
    return exp(square) * (1 + fma(x, x, -square)) * erfc(x);
  }
  // The asymptotic series, where erfc underflows.
  double sum = 1;
  for (int odd = 15; odd > 0; odd -= 2) sum = 1 - sum * odd / (2 * x * x);
  return sum / inlay_root_pi / x;
}

// Both inverses take Newton steps on a concave function, which converge from the first guess.
constexpr int inlay_newton_steps = 8;

inline double inlay_erfinv_near_zero(double y) {
  double x = y * (inlay_root_pi / 2);
  for (int i = 0; i < inlay_newton_steps && x != 0; ++i) x -= (erf(x) - y) * exp(x * x) * (inlay_root_pi / 2);
  return x;
}

inline double erfcinv(double y) noexcept {
  if (y > 1.5) return -erfcinv(2 - y);
  if (y >= 0.5) return inlay_erfinv_near_zero(1 - y);
  if (y == 0) return __builtin_inf();
  const double target = log(y);
  double x = sqrt(-target);
  for (int i = 0; i < inlay_newton_steps; ++i) {
    const double scaled = erfcx(x);
    x += (log(scaled) - fma(x, x, target)) * scaled * (inlay_root_pi / 2);
  }
  return x;
}

inline double erfinv(double y) noexcept {
  return fabs(y) <= 0.5 ? inlay_erfinv_near_zero(y) : copysign(erfcinv(1 - fabs(y)), y);
}

inline double normcdf(double x) noexcept {
  if (x > -1 || x < -40) return erfc(-x / inlay_root_2) / 2;
  // In the tail erfc magnifies the rounding of its argument, and erfcx does not.
  const double square = x * x;
  return erfcx(-x / inlay_root_2) / 2 * (1 - fma(x, x, -square) / 2) * exp(-square / 2);
}
inline double normcdfinv(double p) noexcept { return -inlay_root_2 * erfcinv(2 * p); }

// The power series, whose terms all have one sign.
inline double inlay_bessel_i(int order, double x) {
  double term = order == 0 ? 1 : x / 2;
  double sum = term;
  for (int k = 1; fabs(term) > 1e-18 * fabs(sum); ++k) {
    term *= x / (2 * k) * (x / (2 * (k + order)));
    sum += term;
  }
  return sum;
}
inline double cyl_bessel_i0(double x) noexcept { return isnan(x) ? x : inlay_bessel_i(0, x); }
inline double cyl_bessel_i1(double x) noexcept { return inlay_bessel_i(1, x); }

#define INLAY_FROM_DOUBLE(SIGNATURE, name, ...)                           \
  inline SIGNATURE(float, name##f) noexcept { return name(__VA_ARGS__); } \
  INLAY_OVERLOAD(SIGNATURE, name, __VA_ARGS__)
INLAY_FROM_DOUBLE(INLAY_X, rcbrt, x)
INLAY_FROM_DOUBLE(INLAY_X, sinpi, x)
INLAY_FROM_DOUBLE(INLAY_X, cospi, x)
INLAY_FROM_DOUBLE(INLAY_X, erfcx, x)
INLAY_FROM_DOUBLE(INLAY_X, erfinv, x)
INLAY_FROM_DOUBLE(INLAY_X, erfcinv, x)
INLAY_FROM_DOUBLE(INLAY_X, normcdf, x)
INLAY_FROM_DOUBLE(INLAY_X, normcdfinv, x)
INLAY_FROM_DOUBLE(INLAY_X, cyl_bessel_i0, x)
INLAY_FROM_DOUBLE(INLAY_X, cyl_bessel_i1, x)
INLAY_FROM_DOUBLE(INLAY_XY, rhypot, x, y)
INLAY_FROM_DOUBLE(INLAY_XYZ, norm3d, x, y, z)
INLAY_FROM_DOUBLE(INLAY_XYZ, rnorm3d, x, y, z)
INLAY_FROM_DOUBLE(INLAY_XYZW, norm4d, x, y, z, w)
INLAY_FROM_DOUBLE(INLAY_XYZW, rnorm4d, x, y, z, w)

inline float rsqrtf(float x) noexcept { return 1 / sqrtf(x); }
INLAY_OVERLOAD(INLAY_X, rsqrt, x)
inline float fdividef(float x, float y) { return x / y; }
