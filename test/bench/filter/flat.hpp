// A filter with a finite impulse response, whose inner loop reads two arrays.
#pragma once

#include <cstddef>

namespace bench::filter {

constexpr std::size_t kGpuCount = std::size_t{1} << 26;
constexpr std::size_t kCpuCount = std::size_t{1} << 22;
constexpr int kTaps = 32;  // they are the first of the samples, and the last outputs stay 0

}  // namespace bench::filter
