// A sum of floats, brought to the host.
#pragma once

namespace bench::reduction {

constexpr unsigned long kGpuCount = 1UL << 28;
constexpr unsigned long kCpuCount = 1UL << 26;

}  // namespace bench::reduction
