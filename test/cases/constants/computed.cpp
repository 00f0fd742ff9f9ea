// Tables built at compile time, consteval, and functions that know when they are constant.
// flat
#include <inlay/inlay.hpp>

#include <array>
#include <cstdint>
#include <type_traits>

constexpr std::array<std::uint32_t, 16> makeCrcTable() {
  std::array<std::uint32_t, 16> table{};
  for (std::uint32_t i = 0; i < 16; ++i) {
    std::uint32_t c = i;
    for (int k = 0; k < 4; ++k) c = c & 1 ? 0xEDB88320u ^ (c >> 1) : c >> 1;
    table[i] = c;
  }
  return table;
}

constexpr auto kCrc = makeCrcTable();
consteval int triangle(int n) { return n * (n + 1) / 2; }
constexpr int where() { return std::is_constant_evaluated() ? 1 : 2; }

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 16; ++i) out[i] = kCrc[i];
  int cells[triangle(3)] = {};
  out[16] = sizeof(cells) + triangle(10) + cells[5];
  constexpr int early = where();
  int late = where();
  late += where() * 10;
  out[17] = early * 100 + late;
}
