// Placement new sets members in order also within a member initialiser.
#include <inlay/inlay.hpp>

#include <new>

struct Pair {
  int first;
  int second;
};

struct Row {
  int first;
  int cells[40];
  int second;
};

int twice(const int* number) { return 2 * *number; }

struct Kept {
  Kept(Pair* pair, Row* row)
      : made(new (pair) Pair{5, twice(&pair->first)}),
        last((new (row) Row{6, {twice(&row->first)}, twice(&row->cells[2]) + 7})->second) {}
  Kept(const Kept& other) : made(other.made), last(other.last + 1) {}
  ~Kept() { made->first += 100; }

  Pair* made;
  int last;
};

struct Plain {
  explicit Plain(Pair* pair) : made(new (pair) Pair{7, pair->first + 1}) {}

  Pair* made;
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Pair pair{1, 1};
  Row row{1, {2, 3, 4}, 1};
  {
    const Kept kept(&pair, &row);
    out[0] = kept.made->second;
    out[1] = Kept(kept).last;
    out[2] = row.cells[0];
  }
  out[3] = Plain(&pair).made->second;
  const int& first = pair.first;
  out[4] = (new (&pair) Pair{9, first})->second;
}
