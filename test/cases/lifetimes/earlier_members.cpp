// In braces, a member's initialiser may read the members before it.
#include <inlay/inlay.hpp>

#include <new>

struct Pair {
  int x;
  int y;
};

struct Link {
  const Link* next;
  int value;
};

struct Row {
  int first;
  int rest[3];
};

int twice(const int& value) {
  int sum = 0;
  for (int i = 0; i < 2; ++i) sum += value;
  return sum;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const Pair local{3, twice(local.x) + 1};
  const int steps[4] = {2, steps[0] + 1, twice(steps[1])};
  const Link ring{&ring, 5};
  out[0] = local.y;
  out[1] = steps[2] + 100 * steps[3];
  out[2] = ring.next->next->value;

  Pair pairs[2] = {{100, 200}, {300, 400}};
  Pair* next = pairs;
  new (next++) Pair{4, pairs[0].x + 1};
  out[3] = (new (next) Pair{6, twice(next->x)})->y;
  out[4] = pairs[0].y;
  Row row{9, {9, 9, 9}};
  new (&row) Row{1, {row.first + 1}};
  out[5] = row.rest[0] + 10 * row.rest[2];
}
