// The built-in complex type and its functions, on which std::complex rests.
#pragma once

namespace inlay::builtins {

template <class T>
struct Complex {
  T re;
  T im;
};

template <class T>
Complex<T> cadd(Complex<T> a, Complex<T> b) {
  return {a.re + b.re, a.im + b.im};
}
template <class T>
Complex<T> csub(Complex<T> a, Complex<T> b) {
  return {a.re - b.re, a.im - b.im};
}
// Part by part, so that iterations can do these atomically.
template <class T>
Complex<T>& caddTo(Complex<T>& z, Complex<T> b) {
  z.re += b.re;
  z.im += b.im;
  return z;
}
template <class T>
Complex<T>& csubTo(Complex<T>& z, Complex<T> b) {
  z.re -= b.re;
  z.im -= b.im;
  return z;
}
template <class T>
Complex<T> cneg(Complex<T> z) {
  return {-z.re, -z.im};
}
template <class T>
Complex<T> conj(Complex<T> z) {
  return {z.re, -z.im};
}
template <class T>
Complex<T> caddReal(Complex<T> z, T x) {
  return {z.re + x, z.im};
}
template <class T>
Complex<T> csubReal(Complex<T> z, T x) {
  return {z.re - x, z.im};
}
template <class T>
Complex<T> cmulReal(Complex<T> z, T x) {
  return {z.re * x, z.im * x};
}
template <class T>
Complex<T> cdivReal(Complex<T> z, T x) {
  return {z.re / x, z.im / x};
}
template <class T>
bool cequal(Complex<T> a, Complex<T> b) {
  return a.re == b.re && a.im == b.im;
}
template <class T>
Complex<T> crounded(double re, double im) {
  return {static_cast<T>(re), static_cast<T>(im)};
}
template <class T, class From>
Complex<T> cconvert(Complex<From> z) {
  return crounded<T>(z.re, z.im);
}
template <class T>
bool cisinf(Complex<T> z) {
  return __builtin_isinf(z.re) || __builtin_isinf(z.im);
}
template <class T>
bool cisnan(Complex<T> z) {
  return __builtin_isnan(z.re) && __builtin_isnan(z.im);
}

/// For an infinite number its direction, with parts of 0 or 1; for any other, itself with 0 for NaN.
template <class T>
Complex<T> cdirection(Complex<T> z) {
  if (!cisinf(z)) return {__builtin_isnan(z.re) ? T{0} : z.re, __builtin_isnan(z.im) ? T{0} : z.im};
  return crounded<T>(__builtin_copysign(__builtin_isinf(z.re) ? 1 : 0, z.re),
                     __builtin_copysign(__builtin_isinf(z.im) ? 1 : 0, z.im));
}

template <class T>
Complex<T> cproduct(Complex<T> a, Complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class T>
Complex<T> cmul(Complex<T> a, Complex<T> b) {
  const Complex<T> product = cproduct(a, b);
  if (!cisnan(product) || !(cisinf(a) || cisinf(b))) return product;
  return cmulReal(cproduct(cdirection(a), cdirection(b)), static_cast<T>(__builtin_inf()));
}

template <class T>
Complex<T> cdiv(Complex<T> a, Complex<T> b) {
  if (b.re == 0 && b.im == 0) return cdivReal(a, b.re);
  if (cisinf(a) != cisinf(b)) {
    return cmulReal(cproduct(cdirection(a), conj(cdirection(b))),
                    static_cast<T>(cisinf(a) ? __builtin_inf() : 0));
  }
  // Dividing through by the larger part of b keeps the denominator from overflowing.
  if (__builtin_fabs(b.re) < __builtin_fabs(b.im)) {
    const double ratio = static_cast<double>(b.re) / b.im;
    const double denominator = b.re * ratio + b.im;
    return crounded<T>((a.re * ratio + a.im) / denominator, (a.im * ratio - a.re) / denominator);
  }
  const double ratio = static_cast<double>(b.im) / b.re;
  const double denominator = b.im * ratio + b.re;
  return crounded<T>((a.im * ratio + a.re) / denominator, (a.im - a.re * ratio) / denominator);
}

template <class T>
T creal(Complex<T> z) {
  return z.re;
}
template <class T>
T cimag(Complex<T> z) {
  return z.im;
}
inline float cmagnitude(float re, float im) { return __builtin_hypotf(re, im); }
inline double cmagnitude(double re, double im) { return __builtin_hypot(re, im); }
template <class T>
T cabs(Complex<T> z) {
  return cmagnitude(z.re, z.im);
}
template <class T>
T carg(Complex<T> z) {
  return static_cast<T>(__builtin_atan2(z.im, z.re));
}

template <class T>
Complex<T> cexp(Complex<T> z) {
  const double length = __builtin_exp(z.re);
  return crounded<T>(length * __builtin_cos(z.im), z.im == 0 ? z.im : length * __builtin_sin(z.im));
}

template <class T>
Complex<T> clog(Complex<T> z) {
  const double larger = __builtin_fmax(__builtin_fabs(z.re), __builtin_fabs(z.im));
  const double smaller = __builtin_fmin(__builtin_fabs(z.re), __builtin_fabs(z.im));
  // Near the unit circle the logarithm of the length would lose its digits.
  const double re = larger > 0.5 && larger < 2
                        ? __builtin_log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2
                        : __builtin_log(__builtin_hypot(z.re, z.im));
  return crounded<T>(re, __builtin_atan2(z.im, z.re));
}

template <class T>
Complex<T> csqrt(Complex<T> z) {
  if (z.re == 0 && z.im == 0) return {0, z.im};
  if (__builtin_isinf(z.im)) return crounded<T>(__builtin_inf(), z.im);
  const double larger = __builtin_sqrt(__builtin_hypot(z.re, z.im) / 2 + __builtin_fabs(z.re) / 2);
  const double smaller = __builtin_fabs(z.im) / (2 * larger);
  if (z.re >= 0) return crounded<T>(larger, __builtin_copysign(smaller, z.im));
  return crounded<T>(smaller, __builtin_copysign(larger, z.im));
}

template <class T>
Complex<T> cpow(Complex<T> base, Complex<T> exponent) {
  return cconvert<T>(cexp(cmul(cconvert<double>(exponent), clog(cconvert<double>(base)))));
}

template <class T>
Complex<T> csinh(Complex<T> z) {
  return crounded<T>(__builtin_sinh(z.re) * __builtin_cos(z.im), __builtin_cosh(z.re) * __builtin_sin(z.im));
}

template <class T>
Complex<T> ccosh(Complex<T> z) {
  return crounded<T>(__builtin_cosh(z.re) * __builtin_cos(z.im), __builtin_sinh(z.re) * __builtin_sin(z.im));
}

template <class T>
Complex<T> ctanh(Complex<T> z) {
  const double sinhRe = __builtin_sinh(z.re);
  const double cosIm = __builtin_cos(z.im);
  const double denominator = sinhRe * sinhRe + cosIm * cosIm;
  if (__builtin_isinf(denominator)) return crounded<T>(__builtin_copysign(1, z.re), 0);
  return crounded<T>(sinhRe * __builtin_cosh(z.re) / denominator, __builtin_sin(z.im) * cosIm / denominator);
}

template <class T>
Complex<T> ctimesI(Complex<T> z) {
  return {-z.im, z.re};
}
template <class T>
Complex<T> coverI(Complex<T> z) {
  return {z.im, -z.re};
}
template <class T>
Complex<T> csin(Complex<T> z) {
  return coverI(csinh(ctimesI(z)));
}
template <class T>
Complex<T> ccos(Complex<T> z) {
  return ccosh(ctimesI(z));
}
template <class T>
Complex<T> ctan(Complex<T> z) {
  return coverI(ctanh(ctimesI(z)));
}

// The inverse functions by Kahan's formulas, which keep the sign of zero on the branch cuts.
template <class T>
Complex<T> casin(Complex<T> z) {
  const Complex<double> a = csqrt(Complex<double>{1.0 - z.re, -z.im});
  const Complex<double> b = csqrt(Complex<double>{1.0 + z.re, z.im});
  return crounded<T>(__builtin_atan2(z.re, a.re * b.re - a.im * b.im),
                     __builtin_asinh(a.re * b.im - a.im * b.re));
}

template <class T>
Complex<T> cacos(Complex<T> z) {
  const Complex<double> a = csqrt(Complex<double>{1.0 - z.re, -z.im});
  const Complex<double> b = csqrt(Complex<double>{1.0 + z.re, z.im});
  return crounded<T>(2 * __builtin_atan2(a.re, b.re), __builtin_asinh(b.re * a.im - b.im * a.re));
}

template <class T>
Complex<T> cacosh(Complex<T> z) {
  const Complex<T> angle = cacos(z);
  return crounded<T>(__builtin_fabs(angle.im), __builtin_copysign(angle.re, z.im));
}

template <class T>
Complex<T> catanh(Complex<T> z) {
  const double x = __builtin_fabs(z.re);
  const double y = z.im;
  return crounded<T>(__builtin_copysign(__builtin_log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4, z.re),
                     __builtin_atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2);
}

template <class T>
Complex<T> casinh(Complex<T> z) {
  return ctimesI(casin(coverI(z)));
}
template <class T>
Complex<T> catan(Complex<T> z) {
  return coverI(catanh(ctimesI(z)));
}

}  // namespace inlay::builtins
