// A function pointer that passes through a struct, a constant, a result and a default argument.
// flat
#include <inlay/inlay.hpp>

using Unary = int (*)(int);

int cube(int x) { return x * x * x; }
int next(int x) { return x + 1; }

struct Operation {
  Unary run;
  int bias;
};

constexpr Unary kDefault = next;
Unary favourite() { return cube; }
int apply(const Operation& op, int x) { return op.run(x) + op.bias; }
int optional(int x, Unary f = nullptr) { return f ? f(x) : -x; }

INLAY_ENTRY_POINT void probe(long long* out) {
  const Operation cubed{cube, 1};
  out[0] = apply(cubed, 2);
  out[1] = apply({kDefault, 100}, 2);
  out[2] = favourite()(3);
  out[3] = optional(4) * 100 + optional(4, next);
}
