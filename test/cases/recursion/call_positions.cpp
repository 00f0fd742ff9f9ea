// A recursive call in every place where an expression can stand.
#include "logging.hpp"

int inConditions(Log& log, int n) {
  log.note(n);
  if (n <= 0) return -n % 2;
  if (inConditions(log, n - 1) % 2) {
    log.note(100);
  } else if (const int second = inConditions(log, n - 2); second > 1) {
    return second + 1;
  } else if (int third = inConditions(log, n - 3)) {
    return third + second + 2;
  }
  return inConditions(log, n - 2) ? n : inConditions(log, n - 3) ? n + 1 : 0;
}

int inLoopHeads(Log& log, int n) {
  if (n <= 0) return 1;
  int sum = 0;
  for (int i = inLoopHeads(log, n - 2); i < inLoopHeads(log, n - 1) + 3; i += inLoopHeads(log, n - 2)) {
    if (i % 2) continue;
    sum += log.note(i);
  }
  int left = 3;
  while (left -= inLoopHeads(log, n - 2), left > 0) ++sum;
  do {
    if (++left == 1) continue;
    sum += log.note(left);
  } while (left + inLoopHeads(log, n - 1) < 4);
  return sum % 2 + 1;
}

int inSwitch(Log& log, int n) {
  if (n <= 0) return log.note(-n);
  switch (const int seen = log.note(n); inSwitch(log, n - 1) % 4) {
    case 0: return seen + 1;
    case 1: return inSwitch(log, n - 2) + seen;
    case 3: break;
    default: return seen * 3;
  }
  return n;
}

int ackermann(int m, int n) { return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1)); }
int takeuchi(int x, int y, int z) {
  return y < x ? takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y)) : z;
}

// C++17 runs the right side of an assignment first, and the left of a subscript or a shift.
int inAssignments(Log& log, int* cells, int n) {
  cells[n & 3] += 1;
  if (n <= 0) return log.note(cells[0] & 3);
  int local[4] = {1, 2, 3, 4};
  local[inAssignments(log, cells, n - 2)] = inAssignments(log, cells, n - 1);
  const int added = local[0] += inAssignments(log, local, n - 2);
  cells[1] += inAssignments(log, cells, n - 3);
  int a, b;
  a = b = inAssignments(log, cells, n - 3);
  const int shifted = log.note(a + 1) << inAssignments(log, cells, n - 2);
  return log.note(shifted + added + b + local[1] + local[2] * 2 + local[3] * 3) & 3;
}

int inCommas(Log& log, int n) {
  if (n <= 0) return log.note(n);
  int x = n;
  return (x += inCommas(log, n - 1), log.note(x), inCommas(log, n - 2), x *= 2, inCommas(log, n - 3)) + n;
}

// What was read for the first member must not be read again after the call.
struct Triple {
  int a, b, c;
};

int inBraces(int& counter, int n) {
  if (n <= 0) return ++counter;
  const Triple triple{counter++, inBraces(counter, n - 1), counter};
  const Triple named{.a = inBraces(counter, n - 2), .c = counter};
  return (triple.a * 5 + triple.b * 3 + triple.c + named.a + named.b + named.c) % 1009;
}

int& asTarget(int* cells, int n) {
  if (n <= 0) return cells[0];
  asTarget(cells, n - 1) += n;
  ++asTarget(cells + 1, n - 2);
  (n % 2 ? asTarget(cells, n - 2) : cells[1]) ^= 5;
  return *(&asTarget(cells, n - 3) + 1);
}

struct Range {
  int items[2];
  const int* begin() const { return items; }
  const int* end() const { return items + 2; }
};

Range asRange(int n) {
  if (n == 0) return {{1, 2}};
  int sum = 0;
  for (const int item : asRange(n - 1)) sum = sum * 2 + item + asRange(n / 2).items[item % 2];
  return {{sum % 17, n}};
}

double inArithmetic(int n) {
  if (n <= 0) return 1.5;
  return -inArithmetic(n - 1) * 0.5 + float(n) * int(inArithmetic(n - 2)) + !inArithmetic(n - 3) + sizeof(inArithmetic(n));
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Log logs[] = {{out[16]}, {out[17]}, {out[18]}, {out[19]}, {out[20]}};
  out[0] = inConditions(logs[0], 7);
  out[1] = inLoopHeads(logs[1], 3);
  out[2] = inSwitch(logs[2], 9);
  out[3] = ackermann(2, 3);
  out[4] = takeuchi(7, 4, 1);
  int cells[8] = {};
  out[5] = inAssignments(logs[3], cells, 4);
  out[6] = inCommas(logs[4], 5);
  int counter = 0;
  out[7] = inBraces(counter, 5);
  asTarget(cells, 5) += 9;
  for (const int cell : cells) out[8] = out[8] * 31 + cell;
  out[9] = asRange(4).items[0];
  out[10] = static_cast<long long>(inArithmetic(6) * 1024);
}
