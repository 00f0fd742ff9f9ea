// Constructors, and the calls that initialisers and destructors make, as part of a cycle.
#include "logging.hpp"

struct Fibonacci {
  int value;
  explicit Fibonacci(int n) : value(n < 2 ? n : Fibonacci(n - 1).value + Fibonacci(n - 2).value) {}
};

// Each object under construction is known to those below it.
struct Level {
  Traced before;
  Level* parent;
  int sum = 0;
  Traced after;
  Level(Log& log, Level* up, int n) : before(log, n), parent(up), after(log, n ? Level(log, this, n - 1).sum : 0) {
    if (n > 1) {
      const Level second(log, this, n - 2);
      sum += second.after.get();
    }
    for (Level* level = this; level; level = level->parent) level->sum += before.get() + 1;
  }
};

int measure(Log& log, int n);

struct Base {
  int size;
  Base(Log& log, int n) : size(measure(log, n - 1)) {}
};

struct Derived : Base {
  Log& log;
  int n;
  int byDefault = measure(log, n - 2);
  Derived(Log& to, int count, int extra) : Base(to, count), log(to), n(count) { size += log.note(extra); }
  Derived(Log& to, int count) : Derived(to, count, measure(to, count - 3)) { log.note(size); }
  ~Derived() { log.note(-size); }
};

int measure(Log& log, int n) {
  if (n <= 0) return 1;
  const Derived derived(log, n);
  return derived.size + derived.byDefault;
}

// The copy of an argument is what recurses.
struct Shrinking;
int weigh(Shrinking shrinking);

struct Shrinking {
  int n, weight;
  explicit Shrinking(int count) : n(count), weight(1) {}
  Shrinking(const Shrinking& other) : n(other.n - 1), weight(other.weight + other.n) {
    if (n > 0) weight += weigh(*this);
  }
};

int weigh(Shrinking shrinking) { return shrinking.weight * 2 + shrinking.n; }

// The elements of an array are made by a loop that the source does not show.
int fill(int& budget);

struct Cell {
  int* budget;
  int value = *budget > 0 ? fill(*budget) : 0;
};

struct Copying {
  int* budget;
  int value;
  Copying(int* left) : budget(left), value(1) {}
  Copying(const Copying& other) : budget(other.budget), value(other.value + (*budget > 0 ? fill(*budget) : 0)) {}
};

struct Row {
  Copying cells[2];
};

int fill(int& budget) {
  const int mine = budget--;
  if (mine % 2) {
    const Cell cells[2] = {{&budget}, {&budget}};
    return mine + cells[0].value * 2 + cells[1].value;
  }
  const Row row{{&budget, &budget}};
  const Row copy = row;
  return mine + copy.cells[0].value + copy.cells[1].value * 3;
}

// A destructor starts a cycle of its own while a result waits.
int triangle(int n) { return n ? n + triangle(n - 1) : 0; }

struct Closing {
  Log& log;
  int n;
  ~Closing() { log.note(triangle(n)); }
};

int closing(Log& log, int n) {
  const Closing guard{log, n};
  return n ? closing(log, n - 1) + triangle(n + 1) : 0;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Log logs[] = {{out[16]}, {out[17]}, {out[18]}};
  out[0] = Fibonacci(9).value;
  const Level level(logs[0], nullptr, 4);
  out[1] = level.sum;
  out[2] = measure(logs[1], 4);
  const Shrinking shrinking(5);
  out[3] = weigh(shrinking);
  int budget = 6;
  out[4] = fill(budget);
  out[5] = closing(logs[2], 4);
}
