// Vectors for the baselines that trace rays.
#pragma once

#include <cmath>

#include "harness/flat.hpp"

namespace bench {

// Each is one instruction where it is used.
#ifdef __CUDA_ARCH__
BENCH_FLAT float lesser(float a, float b) { return fminf(a, b); }
BENCH_FLAT float greater(float a, float b) { return fmaxf(a, b); }
#else
BENCH_FLAT float lesser(float a, float b) { return b < a ? b : a; }
BENCH_FLAT float greater(float a, float b) { return a < b ? b : a; }
#endif
BENCH_FLAT double lesser(double a, double b) { return b < a ? b : a; }
BENCH_FLAT double greater(double a, double b) { return a < b ? b : a; }

template <class T>
struct Vector {
  BENCH_FLAT friend Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  BENCH_FLAT friend Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  BENCH_FLAT friend Vector operator*(Vector a, Vector b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  BENCH_FLAT friend Vector operator*(T s, Vector v) { return {s * v.x, s * v.y, s * v.z}; }
  BENCH_FLAT friend T dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  BENCH_FLAT friend T length(Vector v) { return std::sqrt(dot(v, v)); }
  BENCH_FLAT friend Vector normalized(Vector v) { return (1 / length(v)) * v; }
  BENCH_FLAT friend Vector mirrored(Vector v, Vector normal) { return v - 2 * dot(v, normal) * normal; }

  BENCH_FLAT friend Vector cross(Vector a, Vector b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }

  BENCH_FLAT friend Vector lesser(Vector a, Vector b) {
    return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
  }

  BENCH_FLAT friend Vector greater(Vector a, Vector b) {
    return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
  }

  /// About the vertical axis.
  BENCH_FLAT Vector turned(T cosine, T sine) const {
    return {cosine * x - sine * z, y, sine * x + cosine * z};
  }

  T x = 0, y = 0, z = 0;
};

using Float3 = Vector<float>;
using Double3 = Vector<double>;

template <class T>
auto longestAxis(Vector<T> size) {
  return size.x > size.y && size.x > size.z ? &Vector<T>::x : size.y > size.z ? &Vector<T>::y : &Vector<T>::z;
}

}  // namespace bench
