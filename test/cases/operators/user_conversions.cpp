// Converting constructors, conversion operators and literal suffixes.
// flat
#include <inlay/inlay.hpp>

struct Fixed {
  int raw;
  Fixed(int whole) : raw(whole * 256) {}
  Fixed(double real) : raw(static_cast<int>(real * 256)) {}
  operator double() const { return raw / 256.0; }
  explicit operator int() const { return raw; }
};

struct Slot {
  int value;
  operator int&() { return value; }
};

struct Anything {
  template <class T>
  operator T() const {
    return static_cast<T>(sizeof(T));
  }
};

constexpr int operator""_kb(unsigned long long n) { return static_cast<int>(n * 1024); }
int raw(Fixed f) { return f.raw; }
void triple(int& n) { n *= 3; }

INLAY_ENTRY_POINT void probe(long long* out) {
  const Fixed f = 1.5;
  out[0] = raw(2) + raw(0.5);
  out[1] = f * 10;
  out[2] = static_cast<int>(f);
  Slot slot{5};
  triple(slot);
  out[3] = slot + 2_kb;
  const short s = Anything{};
  const double d = Anything{};
  out[4] = s * 10 + d;
}
