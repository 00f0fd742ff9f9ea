// Values that move to the places of a random permutation.
#pragma once

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "harness/host.hpp"

namespace bench::scatter {

inline std::shared_ptr<const std::vector<int>> placesFor(Device device) {
  const auto places = std::make_shared<std::vector<int>>(device == Device::Gpu ? 1UL << 25 : 1UL << 23);
  std::iota(places->begin(), places->end(), 0);
  std::ranges::shuffle(*places, std::minstd_rand(1));  // NOLINT: every contender needs the same ones
  return places;
}

}  // namespace bench::scatter
