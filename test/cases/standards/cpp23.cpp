// C++23 input gives a .cu that still compiles as C++17.
// flags: -std=c++23
// flat
#include <inlay/inlay.hpp>

#include <bit>
#include <cstdint>
#include <utility>

enum class Level : short { High = 300 };

struct Matrix {
  int cells[6];
  int& operator[](int row, int column) { return cells[row * 3 + column]; }
};

constexpr int where() {
  if consteval {
    return 1;
  } else {
    return 2;
  }
}

int bump(int&& x) { return ++x; }

INLAY_ENTRY_POINT void probe(long long* out) {
  Matrix m{};
  m[1, 2] = 8;
  for (auto i = 0uz; i < 6uz; ++i) out[0] += m.cells[i] * i;
  int n = 3;
  out[1] = bump(auto(n)) * 10 + n;
  out[2] = where() + std::to_underlying(Level::High);
  out[3] = std::byteswap(std::uint32_t{0x01020304} + n);
  out[4] = [n] mutable { return ++n; }();
  if (n != 3) std::unreachable();
}
