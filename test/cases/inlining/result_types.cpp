// Results that cannot be declared first and assigned later: references, const members, no default.
// flat
#include <inlay/inlay.hpp>

struct Fixed {
  const int id;
};
struct Alias {
  int& target;
};
struct Meters {
  explicit Meters(int value) : value(value) {}
  int value;
};

Fixed fixed(int n) {
  for (int i = 2; i < n; ++i) {
    if (n % i == 0) return {i};
  }
  return {n};
}

Alias alias(int& a, int& b) {
  if (a < b) return {a};
  return {b};
}

Meters meters(int n) {
  if (n < 0) return Meters(0);
  return Meters(n * 1000);
}

const int& find(const int (&values)[3], int limit) {
  for (const int& v : values) {
    if (v > limit) return v;
  }
  return values[0];
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int values[3] = {3, 6, 9};
  out[0] = fixed(15).id * 100 + fixed(7).id;
  alias(values[1], values[0]).target = 4;
  out[1] = meters(-1).value + meters(values[0]).value;
  const int& found = find(values, 5);
  values[1] = 77;
  out[2] = found;
}
