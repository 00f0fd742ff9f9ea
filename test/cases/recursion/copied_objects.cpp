// Locals, parameters and results whose copies, moves and destructions show.
#include "logging.hpp"

#include <utility>

int byValue(Traced traced, int n) {
  if (n == 0) return traced.get();
  const int copied = byValue(traced, n - 1);
  const int made = byValue(Traced(*traced.log, n * 7), n - 1);
  const int moved = byValue(std::move(traced), n - 1);
  return copied + made * 2 + moved * 3 + traced.get();
}

// The parameter is destroyed after the call, which is therefore not the last thing done.
int notATailCall(Traced traced, int n) {
  if (n == 0) return traced.get();
  return notATailCall(traced, n - 1);
}

// The deepest level builds the object in the place that the first caller gave.
Traced handedUp(Log& log, int n) {
  const Traced local(log, n + 50);
  if (n == 0) return Traced(log, 9);
  return handedUp(log, n - 1);
}

Traced handedUpDirectly(Log& log, int n) { return n == 0 ? Traced(log, 4) : handedUpDirectly(log, n - 1); }

Traced named(Log& log, int n) {
  Traced result(log, n);
  if (n > 0) {
    const Traced below = named(log, n - 1);
    result.id += below.get();
    result = named(log, n / 2);
  }
  return result;
}

Traced namedFromCall(Log& log, int n) {
  Traced result = n ? namedFromCall(log, n - 1) : Traced(log, 1);
  result.id += log.note(n);
  return result;
}

// A parameter is never elided into the result.
Traced passedThrough(Traced traced, int n) {
  if (n == 0) return traced;
  traced.id += n;
  return passedThrough(traced, n - 1);
}

Traced discarded(Log& log, int n) {
  if (n > 0) discarded(log, n - 1);
  if (n > 1) (void)discarded(log, n - 2);
  return {log, n};
}

// The result of one call is the parameter of the next.
Traced nested(Traced traced, int n) {
  if (n == 0) return Traced(*traced.log, traced.get() + 1);
  return nested(nested(Traced(*traced.log, n), n - 1), n - 1);
}

int scopes(Log& log, int n) {
  const Traced first(log, n);
  if (n == 0) return 1;
  int sum = 0;
  for (Traced counter(log, 0); counter.id < 3; ++counter.id) {
    const Traced inner = counter;
    if (inner.get() == 1) continue;
    sum += scopes(log, n - 1);
    const Traced late(log, sum % 100);
    if (n == 2) break;
    if (n == 3 && counter.id == 2) return sum + scopes(log, 1);
  }
  const Traced last(first);
  return sum + last.get();
}

// The result is taken before the destructor changes what it came from.
struct Bump {
  int& target;
  ~Bump() { target += 100; }
};

int resultBeforeDestructor(int& shared, int n) {
  const Bump bump{shared};
  if (n == 0) return shared;
  shared += resultBeforeDestructor(shared, n - 1);
  return shared;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Log logs[] = {{out[16]}, {out[17]}, {out[18]}, {out[19]}, {out[20]}, {out[21]}, {out[22]}, {out[23]}, {out[24]}, {out[25]}};
  out[0] = byValue(Traced(logs[0], 1), 3);
  out[1] = notATailCall(Traced(logs[1], 1), 4);
  out[2] = handedUp(logs[2], 4).get();
  out[3] = handedUpDirectly(logs[3], 4).get();
  out[4] = named(logs[4], 4).get();
  out[5] = namedFromCall(logs[5], 4).get();
  const Traced passed = passedThrough(Traced(logs[6], 1), 3);
  out[6] = passed.get();
  out[7] = discarded(logs[7], 4).get();
  out[8] = nested(Traced(logs[8], 1), 1).get();
  out[9] = scopes(logs[9], 4);
  int shared = 1;
  out[10] = resultBeforeDestructor(shared, 4);
  out[11] = shared;
}
