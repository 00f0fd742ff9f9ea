// Defaulted and hand-written <=>, and the comparisons rewritten from them.
// flat
#include <inlay/inlay.hpp>

#include <compare>

struct Version {
  int major;
  short parts[2];
  auto operator<=>(const Version&) const = default;
};

struct Release : Version {
  double score;
  auto operator<=>(const Release&) const = default;
};

struct Length {
  int value;
  std::strong_ordering operator<=>(int other) const { return value <=> other; }
  bool operator==(int other) const { return value == other; }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  const Version a{1, {2, 3}}, b{1, {2, 4}};
  out[0] = (a < b) + 2 * (a == b) + 4 * (a != b) + 8 * (b >= a);
  out[1] = Release{a, 2.0} > Release{a, 1.0};
  out[2] = (Release{a, 9.0} <=> Release{b, 1.0}) == std::partial_ordering::less;
  for (int i = 0; i < 3; ++i) out[3 + i] = (i < Length{1}) + 2 * (i == Length{1}) + 4 * (Length{1} <= i);
  out[6] = std::is_gt(2.5 <=> 1.0 * out[1]);
}
