// Placement new sets members in order also with an array that is partly given, and in a constructor that stays.
#include <inlay/inlay.hpp>

#include <new>

struct Reader {
  virtual int twice(const int* number) const = 0;
};

struct Adding : Reader {
  int twice(const int* number) const override {
    int sum = 0;
    for (int i = 0; i < 2; ++i) sum += *number;
    return sum;
  }
};

struct Row {
  int first;
  int cells[40];
  int second;
};

struct Pair {
  int first;
  int second;
};

struct Kept {
  explicit Kept(const Reader& reader) { new (&pair) Pair{5, reader.twice(&pair.first)}; }
  Kept(const Kept& other) : pair{other.pair.first, other.pair.second + 1} {}

  Pair pair{1, 1};
};

INLAY_ENTRY_POINT void probe(long long* out) {
  const Adding adding;
  const Reader& reader = adding;
  Row row{1, {2, 3, 4}, 1};
  new (&row) Row{5, {reader.twice(&row.first)}, reader.twice(&row.cells[2]) + 7};
  out[0] = row.cells[0];
  out[1] = row.second;
  const Kept kept(reader);
  out[2] = Kept(kept).pair.second;
}
