#pragma once

extern const int kPrimes[];
extern const double kScale;

struct Noise {
  static const unsigned char kPermutation[4];
};

inline constexpr int kShared[] = {1, 2};
const int* sharedTable();
