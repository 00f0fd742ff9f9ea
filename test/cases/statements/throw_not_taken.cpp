// A throw on a path not taken, with an operand that could not run on the device.
#include <inlay/inlay.hpp>

#include <stdexcept>
#include <string>

int checked(int i, int size) {
  if (i >= size) throw std::out_of_range("index " + std::to_string(i));
  return i;
}

int ratio(int a, int b) { return b != 0 ? a / b : throw std::domain_error("division by zero"); }

[[noreturn]] void fail() { throw 1; }

int sign(int n) {
  if (n > 0) return 1;
  if (n < 0) return -1;
  fail();
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 4; ++i) out[checked(i, 4)] = ratio(100, i + 1) * sign(2 * i - 3);
}
