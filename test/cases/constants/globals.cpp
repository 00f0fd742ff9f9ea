// Constant globals and static members, by value, by reference and by address.
// flat
#include <inlay/inlay.hpp>

const double gravity = 9.81;
const double weight = gravity * 2;
static const int kLimit = 7;
inline constexpr long kWide = 1L << 40;

struct Settings {
  static constexpr int kSize = 4;
  static const int kOutOfLine;
  static inline const float kRatio = 0.5f;
};
const int Settings::kOutOfLine = 11;

template <class T>
constexpr T kHalf = T(1) / T(2);

const int& smaller(const int& a, const int& b) { return a < b ? a : b; }

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = weight * 100;
  out[1] = smaller(kLimit, Settings::kSize);
  out[2] = &smaller(kLimit, Settings::kOutOfLine) == &kLimit;
  out[3] = kWide * Settings::kRatio;
  out[4] = kHalf<double> * 10 + kHalf<int>;
}
