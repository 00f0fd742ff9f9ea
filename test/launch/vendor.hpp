// Stands for code that cannot be edited: config.yaml says everything about it.
#pragma once

#include <cstdlib>
#include <string>

namespace vendor {

struct alignas(8) Pair {
  int x, y;
};

inline const int kLanes = 1;

inline int blend(int /*a*/, int /*b*/) { return -1; }
inline int cross(Pair /*a*/, Pair /*b*/) { return -1; }
inline int bitCount(unsigned /*bits*/) { return -1; }

inline int tuned(int a, int b) { return blend(a, b) + 1000 * bitCount(0xF0F) + 100'000 * kLanes; }
inline int area(Pair a, int height) { return cross(a, Pair{1, height}); }

inline int noise() { return std::getenv("NOISE") != nullptr ? 1 : 0; }
inline int noise(int scale) { return scale * noise() + 1; }

struct Dictionary {
  std::string digits;
  int fallback;
  int lookUp(int index) const { return std::stoi(digits.substr(index, 1)); }
};

inline int consult(const Dictionary& dictionary, int index) { return dictionary.lookUp(index) + noise(1000); }

}  // namespace vendor
