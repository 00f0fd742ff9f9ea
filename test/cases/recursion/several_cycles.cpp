// Cycles of several functions, entered at each of them, and cycles that call other cycles.
#include "logging.hpp"

struct Parser {
  const char* at;
  int deepest = 0;

  struct Factor {
    long long value;
    bool isNested;
  };

  bool take(char c) { return *at == c && ++at; }
  double sum(int depth) {
    double total = double(product(depth));
    while (take('+')) total += double(product(depth));
    return total;
  }
  long long product(int depth) {
    long long total = factor(depth).value;
    while (take('*')) {
      const Factor next = factor(depth);
      total *= next.value + next.isNested;
    }
    return total;
  }
  Factor factor(int depth) {
    if (depth > deepest) deepest = depth;
    if (take('-')) return {-factor(depth).value, false};
    if (*at != '(') return {*at++ - '0', false};
    double inner;
    group(inner, depth + 1);
    return {static_cast<long long>(inner), true};
  }
  void group(double& result, int depth) {
    take('(');
    result = sum(depth);
    take(')');
  }
};

int male(int n);
int female(int n) { return n ? n - male(female(n - 1)) : 1; }
int male(int n) { return n ? n - female(male(n - 1)) : 0; }

// Three cycles, one inside the other. The innermost writes a local of the outermost.
void innermost(int& target, int n) {
  if (n > 0) innermost(target, n - 1);
  target = (target * 2 + n) % 1009;
}

int middle(int& target, int n) {
  int own = n;
  innermost(own, n);
  const int below = n ? middle(target, n - 1) : 0;
  innermost(target, own % 3);
  return below + own;
}

int outermost(int n) {
  if (n <= 0) return female(4);
  int own = n;
  const int first = middle(own, outermost(n - 1) % 4);
  const int second = outermost(n - 2);
  innermost(own, 2);
  return first + second + own + male(n);
}

// A helper of the cycle is called from two places in it, and from outside.
int hub(Log& log, int n);
int helper(Log& log, int n, int weight) {
  const int below = hub(log, n);
  return log.note(below * weight + n);
}
const char* letter(Log& log, int n) { return &"abcd"[hub(log, n) & 3]; }
int hub(Log& log, int n) {
  if (n <= 0) return 1;
  const int first = helper(log, n - 1, 2);
  const int second = helper(log, n - 2, 3);
  return (first + second + *letter(log, n - 3)) % 1000;
}

// No one function lies on every cycle.
short east(int n);
float west(int n);
unsigned north(int n) { return n <= 0 ? 1 : north(n - 2) + east(n - 1) + unsigned(west(n - 3)); }
short east(int n) { return n <= 0 ? 2 : short(east(n - 3) + int(west(n - 1)) + north(n - 2) % 5); }
float west(int n) { return n <= 0 ? 3 : west(n - 2) + float(north(n - 1) % 7) + east(n - 2) * 0.5f; }

template <class T, int Step>
T instances(T x, int n) {
  if (n <= 0) return x;
  return T(instances<long long, (Step + 1) % 3>(x + Step, n - 1) + instances<short, Step>(short(x), n - 2));
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Parser parser{"2*(3+4*(1+-2))+-(5)*(6+(7))"};
  out[0] = static_cast<long long>(parser.sum(0));
  out[1] = parser.deepest;
  out[2] = Parser{"(1+2)*(3)+9"}.product(0);
  out[3] = Parser{"--(8*8)"}.factor(0).value;
  for (int n = 0; n < 9; ++n) out[4] = out[4] * 100 + female(n) * 10 + male(n);
  out[5] = outermost(4);
  int top = 1;
  out[6] = middle(top, 3);
  out[7] = top;
  Log log{out[8]};
  out[9] = helper(log, 4, 5);
  out[10] = *letter(log, 3);
  out[11] = north(6);
  out[12] = east(5);
  out[13] = static_cast<long long>(west(7) * 2);
  out[14] = instances<int, 0>(1, 6);
}
