// Stands for a library that knows nothing of inlay.
#pragma once

namespace vendor {

/// The first three terms of the series.
inline double roughErf(double x) {
  const double square = x * x;
  return 1.1283791671 * x * (1.0 - square / 3.0 + square * square / 10.0);
}

}  // namespace vendor
