// Tail calls, and parameters that only seem to be the same at every level.
#include "logging.hpp"

int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }
int swapped(int a, int b, int n) { return n == 0 ? a * 10 + b : swapped(b, a, n - 1); }
int rotated(int a, int b, int c, int n) { return n == 0 ? a * 10000 + b * 100 + c : rotated(b, c, a + b, n - 1); }

void swappedReferences(int& a, int& b, int n) {
  a += b + n;
  if (n > 0) swappedReferences(b, a, n - 1);
}

void hanoi(Log& log, int n, int from, int to, int spare) {
  if (n == 0) return;
  hanoi(log, n - 1, from, spare, to);
  log.note(from * 3 + to);
  hanoi(log, n - 1, spare, to, from);
}

struct Pair {
  int first, second;
};

Pair swappedMembers(Pair p, int n) { return n == 0 ? p : swappedMembers({p.second, p.first + p.second}, n - 1); }

// Each call passes `scale` on by name, but a level changes its own.
int changedBefore(int scale, int n) {
  if (n == 0) return scale;
  if (n % 2) scale += n;
  const int below = changedBefore(scale, n - 1);
  return below * 2 + scale;
}

int changedAfter(int scale, int n) {
  if (n == 0) return scale;
  const int first = changedAfter(scale, n - 1);
  const int second = changedAfter(scale, n - 1);
  scale += first;
  return scale + second;
}

void increase(int& value) { value += 3; }

int changedByHelper(int scale, int n) {
  increase(scale);
  const int below = n ? changedByHelper(scale, n - 1) : 0;
  return below * 2 + scale;
}

int changedAtOneSite(int scale, int n) {
  if (n <= 0) return scale;
  const int same = changedAtOneSite(scale, n - 1);
  const int other = changedAtOneSite(scale + 1, n - 2);
  return same + other * 2 + scale;
}

int changedInArgument(int n, int step) {
  if (n <= 0) return step;
  const int first = changedInArgument(--n, step);
  const int second = changedInArgument(n / 2, step++);
  return first + second + n * step;
}

// Two functions hand two values round, crossed.
int crossBack(int a, int b, int n);
int cross(int a, int b, int n) { return n == 0 ? a : crossBack(a, b, n - 1) * 2 + b; }
int crossBack(int a, int b, int n) { return cross(b, a, n) + a; }

// A conversion is work left after the call.
int widened(int n);
signed char narrowed(int n) { return static_cast<signed char>(widened(n - 1)); }
int widened(int n) {
  if (n <= 0) return 1000;
  return n % 2 ? narrowed(n) : widened(n - 1) + 300;
}

// The result of a last call is dropped, and one that a parameter already holds is kept.
int dropsResult(Log& log, int n) {
  if (log.note(n) > 0) dropsResult(log, n - 1);
  return n;
}

int tailAndNot(int sum, int n) {
  if (n <= 0) return sum;
  if (n % 3 == 0) return tailAndNot(sum + n, n - 1);
  return tailAndNot(tailAndNot(n, n - 2) + sum, n - 1);
}

int unusedParameter(int, [[maybe_unused]] const Pair& passed, int n) {
  return n ? unusedParameter(n, passed, n - 1) + 1 : 0;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = gcd(1071, 462);
  out[1] = swapped(1, 2, 5) * 100 + swapped(1, 2, 4);
  out[2] = rotated(1, 2, 3, 7);
  int a = 1, b = 2;
  swappedReferences(a, b, 5);
  out[3] = a * 1000 + b;
  Log logs[] = {{out[4]}, {out[5]}};
  hanoi(logs[0], 4, 0, 1, 2);
  out[6] = swappedMembers({0, 1}, 10).second;
  out[7] = changedBefore(1, 6);
  out[8] = changedAfter(1, 4);
  out[9] = changedByHelper(1, 5);
  out[10] = changedAtOneSite(1, 5);
  out[11] = changedInArgument(5, 1);
  out[12] = cross(3, 5, 5);
  out[13] = widened(6);
  out[14] = dropsResult(logs[1], 4);
  out[15] = tailAndNot(0, 7);
  out[16] = unusedParameter(0, {1, 2}, 3);
}
