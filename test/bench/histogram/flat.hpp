// Counts of a few hundred keys, brought to the host.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "harness/host.hpp"

namespace bench::histogram {

constexpr unsigned kBins = 256;

inline std::vector<int> keysFor(Device device) {
  std::vector<int> keys(device == Device::Gpu ? 1UL << 27 : 1UL << 25);
  std::minstd_rand random(1);  // NOLINT: every contender needs the same ones
  std::ranges::generate(keys, [&] { return static_cast<int>(random() % kBins); });
  return keys;
}

/// `count(bins)` adds to bins that start as zeros.
template <class Count>
Contender counting(const Count& count) {
  return onHost(kBins, [=](std::span<float> out) {
    std::vector<int> bins(kBins);
    count(std::span(bins));
    std::ranges::transform(bins, out.begin(), [](int bin) { return static_cast<float>(bin); });
  });
}

}  // namespace bench::histogram
