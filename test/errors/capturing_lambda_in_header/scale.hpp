#pragma once

#include <inlay/runtime.hpp>

#include <vector>

inline void scale(std::vector<int>& values, int factor) {
  inlay::map(values, [=](int x) { return factor * x; });  // error: must be written in a listed source
}
