// The host arrays that contenders share, since the largest take a second to fill.
#include <cstdint>
#include <vector>

#include "harness/contender.hpp"

namespace bench {

std::span<const float> noise(std::size_t count) {
  static std::vector<float> values;
  if (values.size() < count) {
    values.resize(count);
    std::uint64_t state = 1;
    for (float& value : values) {
      state = state * 6364136223846793005ULL + 1442695040888963407ULL;
      value = static_cast<float>(2 * static_cast<int>(state >> 59) - 31) / 32;
    }
  }
  return std::span(values).first(count);
}

std::span<float> staging(std::size_t count) {
  static std::vector<float> room;
  room.resize(count);
  return room;
}

}  // namespace bench
