// Pointers and references to locals, parameters and temporaries, which deeper levels keep, write and return.
#include "logging.hpp"

struct Link {
  int value;
  Link* up;
};

int chain(Log& log, Link* up, int n) {
  Link here{n, up};
  if (n == 0) {
    for (Link* link = &here; link; link = link->up) link->value += log.note(link->value) + 10;
    return 0;
  }
  const int below = chain(log, &here, n - 1);
  return below * 3 + here.value;
}

// It looks like a tail call, but the callee reads this level's local.
int tailChain(const Link* up, int n) {
  const Link here{n * n + 1, const_cast<Link*>(up)};
  if (n > 0) return tailChain(&here, n - 1);
  int sum = 0;
  for (const Link* link = &here; link; link = link->up) sum = sum * 3 + link->value;
  return sum;
}

struct Scope {
  int value;
  const Scope* outer;
  int lookUp(int steps) const { return steps && outer ? outer->lookUp(steps - 1) : value; }
};

int temporaries(const Scope& scope, int n) {
  if (n == 0) return scope.lookUp(1) * 100 + scope.lookUp(3);
  return temporaries(Scope{scope.value * 2 + n, &scope}, n - 1);
}

// The result is a local of some level above.
int& smallest(Log& log, int& best, int n) {
  if (n == 0) return best;
  int mine = (n * 7) % 5;
  int& found = smallest(log, mine < best ? mine : best, n - 1);
  found += 10;
  log.note(mine);
  return &found == &mine ? best : found;
}

const int& larger(const int& a, const int& b, int n) { return n == 0 ? (a > b ? a : b) : larger(b, a, n - 1); }

int keepsTemporaries(int n) { return n == 0 ? 1 : larger(keepsTemporaries(n - 1) * 2, n * 5, n) + 1; }

void throughParameter(Log& log, int n, int* above) {
  *above += n;
  if (n > 0) throughParameter(log, n - 1, &n);
  log.note(n);
}

// The address travels in memory, and never as an argument.
struct Context {
  int* current;
};

void published(Log& log, Context& context, int n) {
  int mine = n;
  int* const before = context.current;
  *before += 100;
  context.current = &mine;
  for (int i = 0; i < 2 && n > 0; ++i) published(log, context, n - 1);
  context.current = before;
  log.note(mine);
}

// Only a pointer to the locals is live across the call, and it is not passed down.
int pointsAtItself(int n) {
  int a = n, b = 2 * n;
  int* chosen = n % 2 ? &a : &b;
  int** twice = &chosen;
  const int below = n ? pointsAtItself(n - 1) : 0;
  **twice += below;
  return a * 3 + b;
}

// The deepest level redirects a pointer of the level above.
void redirect(Log& log, int** slot, int* candidate, int n) {
  int own = n * 11;
  int* pointer = &own;
  *slot = candidate;
  if (n > 0) redirect(log, &pointer, n % 2 ? candidate : &own, n - 1);
  log.note(++*pointer);
}

// A scratch record keeps what one call left in it for the next.
struct Record {
  int hits, last;
};

bool scratch(Record& record, int n) {
  if (n == 0) return ++record.hits % 3 != 0;
  Record trial{0, n};
  bool any = false;
  for (int i = 0; i < 3; ++i) {
    if (scratch(trial, n - 1)) any = true, record.hits += trial.hits, record.last = trial.last + i;
  }
  return any;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Log logs[] = {{out[16]}, {out[17]}, {out[18]}, {out[19]}, {out[20]}};
  out[0] = chain(logs[0], nullptr, 5);
  out[1] = tailChain(nullptr, 6);
  out[2] = temporaries({1, nullptr}, 5);
  int best = 3;
  smallest(logs[1], best, 6) += 1000;
  out[3] = best;
  out[4] = keepsTemporaries(5);
  int top = 0;
  throughParameter(logs[2], 5, &top);
  Context context{&top};
  published(logs[3], context, 3);
  int* slot = nullptr;
  redirect(logs[4], &slot, &top, 5);
  out[5] = *slot;
  out[6] = pointsAtItself(6);
  Record record{};
  out[7] = scratch(record, 3);
  out[8] = record.hits * 100 + record.last;
}
