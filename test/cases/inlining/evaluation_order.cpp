// The right side of = runs first; braces, <<, [] and the object of a call run left to right.
// flat
#include <inlay/inlay.hpp>

int log(long long& trail, int id) {
  trail = trail * 10 + id;
  return id;
}

int* row(long long& trail, int* cells) {
  trail = trail * 10 + 9;
  return cells;
}

struct Triple {
  int a, b, c;
};

struct Chain {
  int total;
  Chain& add(int n) {
    total = total * 10 + n;
    return *this;
  }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  int cells[4] = {};
  cells[log(out[0], 1)] = log(out[0], 2);
  cells[log(out[1], 1)] += log(out[1], 3);
  Triple t{log(out[2], 1), log(out[2], 2), log(out[2], 3)};
  out[3] = log(out[4], 1) << log(out[4], 2);
  out[5] = row(out[6], cells)[log(out[6], 1)];
  Chain chain{0};
  chain.add(log(out[7], 4)).add(log(out[7], 5)).add(chain.total % 7);
  out[8] = chain.total + t.a + t.b + t.c;
}
