// A library that makes its std::functions in a header, which glue does not rewrite.
#pragma once

#include <functional>
#include <utility>

using Curve = std::function<double(double)>;

inline Curve line(float slope, double offset) {
  return [=](double x) { return slope * x + offset; };
}

inline Curve sumOf(Curve left, Curve right) {
  return [left = std::move(left), right = std::move(right)](double x) { return left(x) + right(x); };
}
