// C++17 input, in which comparisons are not rewritten and u8 literals are char.
// flags: -std=c++17
#include <inlay/inlay.hpp>

#include <array>
#include <optional>
#include <tuple>

namespace app::detail {
inline constexpr int kVersion = __cplusplus / 100;
struct Id {
  int value;
  bool operator==(Id other) const { return value == other.value; }
  bool operator!=(Id other) const { return value > other.value; }
};
}  // namespace app::detail

std::optional<std::tuple<int, int>> split(int n) {
  if (n < 10) return {};
  return std::tuple{n / 10, n % 10};
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = app::detail::kVersion + (u8"\xff"[0] < 0);
  out[1] = app::detail::Id{1} != app::detail::Id{2};
  for (int n : std::array{7, 42}) {
    if (auto parts = split(n); parts) {
      auto [tens, ones] = *parts;
      out[2] += tens * 100 + ones;
    }
  }
}
