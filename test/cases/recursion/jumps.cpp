// Jumps of every kind, out of, into and round the places where a call resumes.
#include "logging.hpp"

int nestedLoops(Log& log, int n) {
  if (n <= 0) return 1;
  int sum = 0;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0;; ++j) {
      const int below = nestedLoops(log, n - 1 - j);
      if ((below + i) % 3 == 0 && j < 2) continue;
      sum += log.note(below + j);
      if (sum % 7 == 6) return sum;
      if (sum % 5 == 4) goto done;
      if (j > 0) break;
    }
    if (nestedLoops(log, n - 2) % 2) continue;
    sum += 10;
  }
done:
  return sum % 23;
}

// `step` is read only before the call in the text, and is live across it all the same.
int backward(Log& log, int n) {
  int turns = 0, sum = 0;
  const int step = n * 3 + 1;
again:
  sum += step;
  const Traced traced(log, turns);
  if (n > 0) sum += backward(log, n - 1);
  if (++turns < 2) goto again;
  return sum + traced.get();
}

int intoLoop(Log& log, int n) {
  if (n <= 0) return 2;
  int i = 0, sum = n;
  if (n % 2) goto middle;
  while (i < 2) {
    sum += intoLoop(log, n - 2);
  middle:
    sum += log.note(intoLoop(log, n - 1) + i);
    ++i;
  }
  return sum % 101;
}

// A loop with two entries.
int irreducible(Log& log, int n) {
  int left = n, sum = 1;
  if (n % 2) goto odd;
even:
  if (left-- <= 0) return sum;
  sum += irreducible(log, left / 2);
odd:
  if (left-- <= 0) return -sum;
  sum = log.note(sum * 2 - irreducible(log, left / 2));
  goto even;
}

int fallingThrough(Log& log, int n) {
  int sum = log.note(n);
  for (int i = 0; i < 2 && n > 0; ++i) {
    switch ((n + i) % 5) {
      case 0: sum += fallingThrough(log, n - 1); [[fallthrough]];
      default: sum *= 2; [[fallthrough]];
      case 1: {
        const Traced traced(log, sum % 10);
        if (fallingThrough(log, n - 2) % 2) break;
        if (n == 3) continue;
      }
        [[fallthrough]];
      case 2:
        switch (fallingThrough(log, n - 3) & 1) {
          case 0: sum += fallingThrough(log, n - 2); break;
          case 1: continue;
        }
        sum += 3;
        break;
      case 3:;
    }
    sum = log.note(sum % 1000);
  }
  return sum;
}

int duff(Log& log, int count) {
  if (count <= 0) return 1;
  int turns = (count + 2) / 3, sum = 0;
  switch (count % 3) {
    case 0:
      do {
        sum += duff(log, count - 4);
        [[fallthrough]];
        case 2:
          sum += log.note(duff(log, count / 2)) * 2;
          [[fallthrough]];
        case 1:
          sum += duff(log, turns - 1) * 3;
      } while (--turns > 0);
  }
  return sum % 1009;
}

int intoBranch(Log& log, int n) {
  if (n <= 0) return 0;
  int sum = 1;
  if (n % 3 == 0) goto other;
  if (intoBranch(log, n - 1) % 2) {
    const Traced traced(log, n);
    if (intoBranch(log, n - 2) % 3 == 0) goto end;
    sum += traced.get();
  } else {
    sum += 4;
  other:
    sum += intoBranch(log, n - 1);
  }
  sum *= 3;
end:
  return log.note(sum % 50);
}

// Without a result, a call before `return` or `break` is last only if no loop goes on.
void endsEarly(Log& log, int n) {
  log.note(n);
  for (int i = 0; i < n; ++i) {
    if (i == 2) return endsEarly(log, n - 3);
    if (n == 2) {
      endsEarly(log, 1);
      break;
    }
    endsEarly(log, i);
  }
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Log logs[] = {{out[16]}, {out[17]}, {out[18]}, {out[19]}, {out[20]}, {out[21]}, {out[22]}, {out[23]}};
  out[0] = nestedLoops(logs[0], 4);
  out[1] = backward(logs[1], 3);
  out[2] = intoLoop(logs[2], 5);
  out[3] = irreducible(logs[3], 9);
  out[4] = fallingThrough(logs[4], 9);
  for (int count = 6; count < 9; ++count) out[5] = out[5] * 1009 + duff(logs[5], count);
  out[6] = intoBranch(logs[6], 8);
  endsEarly(logs[7], 8);
}
