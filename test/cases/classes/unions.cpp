// Tagged, anonymous and constructed unions.
#include <inlay/inlay.hpp>

struct Value {
  enum Kind { Whole, Real, Pair } kind;
  union {
    int whole;
    double real;
    short pair[2];
  };
};

union Word {
  unsigned all;
  float real;
  Word() : all(7) {}
  explicit Word(float f) : real(f) {}
};

double read(Value v) {
  switch (v.kind) {
    case Value::Whole: return v.whole;
    case Value::Real: return v.real;
    default: return v.pair[0] * v.pair[1];
  }
}

union Number {
  char small;
  long long large;
};
constexpr Number kNumbers[] = {{.small = 3}, {.large = 1LL << 40}};

INLAY_ENTRY_POINT void probe(long long* out) {
  Value v{Value::Whole, {4}};
  out[0] = read(v);
  v.kind = Value::Real;
  v.real = 2.5;
  out[1] = read(v) * 10;
  out[2] = read({.kind = Value::Pair, .pair = {6, 7}});
  out[3] = Word().all + Word(3.0f).real + sizeof(Value);
  for (int i = 0; i < 2; ++i) out[4 + i] = i ? kNumbers[i].large : kNumbers[i].small;
  union {
    int local;
    char letter;
  };
  local = 9;
  out[6] = local;
}
