// Temporaries with destructors that live across calls, also where only some paths make them.
#include "logging.hpp"

#include <new>

int chosen(const Traced& above, int n) {
  Log& log = *above.log;
  if (n <= 0) return above.get();
  const int first = n % 2 ? chosen(Traced(log, n), n - 1) : log.note(n);
  // Whether the temporary was made must be remembered across the later call.
  return ((n % 3 ? Traced(log, first).get() : 0) ? log.note(1) : log.note(2), chosen(above, n - 2)) + first;
}

bool shortCircuit(Log& log, int n) {
  if (n <= 0) return n < 0;
  return (n % 2 && Traced(log, n) && shortCircuit(log, n - 1)) || (Traced(log, n % 3) && shortCircuit(log, n - 2)) ||
         Traced(log, n - 6);
}

int inLoopConditions(const Traced& above, int n) {
  Log& log = *above.log;
  if (n == 0) return above.get() % 3;
  int i = 0;
  while (inLoopConditions(Traced(log, i), n - 1) + i < 3) ++i;
  int j = 0;
  while (Traced left{log, 2 - j}) {
    j += 1 + inLoopConditions(left, 0) / 2;
    if (inLoopConditions(left, n - 1) == 1) continue;
    log.note(j);
  }
  do --i;
  while (i > 0 && Traced(log, i) && inLoopConditions(above, 0) >= 0);
  return (i + n + 3) % 3;
}

struct Both {
  Traced first;
  int between;
  Traced second;
};

Traced inAggregates(Log& log, int n) {
  if (n <= 0) return {log, 1};
  const Both both{inAggregates(log, n - 1), inAggregates(log, n - 2).get(), Traced(log, n)};
  const Traced row[3] = {Traced(log, both.between), inAggregates(log, n - 2), both.first};
  return Traced(log, (row[n % 3].get() + both.second.get()) % 50);
}

Both wholeAggregate(Log& log, int n) {
  if (n == 0) return {{log, 1}, 2, {log, 3}};
  const auto [first, between, second] = wholeAggregate(log, n - 1);
  return {second, between + n, first};
}

struct Holder {
  const Traced& held;
  int extra;
};

Traced extended(Log& log, int n) {
  if (n <= 0) return {log, 2};
  const Traced& whole = extended(log, n - 1);
  Traced&& either = n % 2 ? Traced(log, n) : extended(log, n - 2);
  const Holder holder{Traced(log, n + 20), extended(log, n - 3).get()};
  const int& member = Traced(log, n + 30).id;
  either.id += extended(log, n - 3).get();
  return {log, (whole.get() + either.get() + holder.held.get() + holder.extra + member) % 97};
}

int defaulted(Log& log, int n, const Traced& traced);
int viaDefault(Log& log, int n, const int& bonus = 40 + 2) { return defaulted(log, n, Traced(log, bonus)) + bonus; }
int defaulted(Log& log, int n, const Traced& traced) { return n ? viaDefault(log, n - 1) + traced.get() : 0; }

// A buffer with a pointer into itself, and no constructor that would say so.
struct Cursor {
  int items[3];
  int* at;
};

int selfPointing(int n) {
  Cursor cursor{{n, n * 2, n * 3}, nullptr};
  cursor.at = cursor.items + n % 3;
  const int below = n ? selfPointing(n - 1) : 0;
  *cursor.at += below;
  return cursor.items[0] + cursor.items[1] * 2 + cursor.items[2] * 3;
}

int placed(Log& log, int n) {
  alignas(Traced) unsigned char storage[sizeof(Traced)];
  Traced* traced = new (storage) Traced(log, n ? placed(log, n - 1) : 1);
  const int below = n > 1 ? placed(log, n - 2) : 0;
  const int result = traced->get() + below;
  traced->~Traced();
  return result;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Log logs[] = {{out[16]}, {out[17]}, {out[18]}, {out[19]}, {out[20]}, {out[21]}, {out[22]}, {out[23]}};
  out[0] = chosen(Traced(logs[0], 1), 7);
  for (int n = 0; n < 9; ++n) out[1] = out[1] * 2 + shortCircuit(logs[1], n);
  out[2] = inLoopConditions(Traced(logs[2], 1), 3);
  out[3] = inAggregates(logs[3], 4).get();
  out[4] = wholeAggregate(logs[4], 3).second.get();
  out[5] = extended(logs[5], 5).get();
  out[6] = viaDefault(logs[6], 3, 7);
  out[7] = selfPointing(5);
  out[8] = placed(logs[7], 4);
}
