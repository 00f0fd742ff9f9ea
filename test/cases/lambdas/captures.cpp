// Captures by value freeze when the closure is made; those by reference do not.
// flat
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  int a = 1, b = 2, cells[2] = {5, 6};
  int& alias = b;
  const int constant = 7;
  auto byValue = [=] { return a * 100 + alias * 10 + cells[0]; };
  auto byReference = [&] { return a * 100 + alias * 10 + cells[0]; };
  auto mixed = [&, a] { return b += a; };
  auto renamed = [a = a + b, &c = cells[1]] { return c += a; };
  auto uncaptured = [] { return constant; };
  a = 3;
  b = 4;
  cells[0] = 9;
  out[0] = byValue();
  out[1] = byReference();
  out[2] = mixed();
  out[3] = renamed();
  out[4] = uncaptured() + b + cells[1];
}
