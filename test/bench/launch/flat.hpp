// One block's worth of values, each multiplied by a number.
#pragma once

namespace bench::launch {

constexpr unsigned long kCount = 256;
constexpr float kSlope = 3;

}  // namespace bench::launch
