// Cycles through lambdas, function pointers, pointers to members and operators.
#include "logging.hpp"

#include <algorithm>
#include <numeric>

template <class F>
int twice(F&& f) {
  const int first = f(0);
  return first * 3 + f(1);
}

// The closures point into the frame, or hold state of their own.
int capturing(int n) {
  if (n <= 0) return 1;
  int calls = 0;
  const int byReference = twice([&](int i) { return capturing(n - 1 - i) + ++calls; });
  const int byValue = twice([n, seen = calls](int i) mutable {
    seen += capturing(n - 2 - i);
    return seen;
  });
  return (byReference + byValue + calls) % 1009;
}

int inAlgorithms(int n) {
  if (n <= 0) return 2;
  const int steps[] = {1, 2, 3};
  const int sum = std::accumulate(steps, steps + 3, n, [n](int total, int step) { return total + inAlgorithms(n - step); });
  return sum % 50 + std::any_of(steps, steps + 2, [&](int step) { return inAlgorithms(n - step) % 2 == 1; });
}

using Step = int (*)(int, int);
int halve(int value, int n);
int triple(int value, int n);
int stop(int value, int) { return value; }
constexpr Step kSteps[] = {halve, triple, stop};
int collatz(int value, int n) { return kSteps[value == 1 || n == 0 ? 2 : value % 2](value, n - 1); }
int halve(int value, int n) { return collatz(value / 2, n) + 1; }
int triple(int value, int n) { return collatz(value * 3 + 1, n) + 100; }

// The pointer is live across the call that it makes.
int apply(Step step, int value, int n) {
  const int first = step(value, n);
  return step(first % 10, n / 2) + first;
}
int down(int value, int n) { return n ? apply(n % 2 ? down : stop, value + n, n - 1) : value; }

struct Walker {
  int steps = 0;
  int left(int n) { return ++steps, n ? go(&Walker::right, n - 1) * 2 : 1; }
  int right(int n) { return n ? go(n % 3 ? &Walker::left : &Walker::right, n - 1) + 1 : 0; }
  int go(int (Walker::*way)(int), int n) { return (this->*way)(n); }
};

struct Peano {
  int n;
  Peano operator+(const Peano& other) const { return other.n ? Peano{n + 1} + Peano{other.n - 1} : *this; }
  Peano operator*(Peano other) const { return other.n ? *this * Peano{other.n - 1} + *this : Peano{0}; }
  Peano& operator+=(int k) { return k ? ++n, *this += k - 1 : *this; }
  bool operator<(const Peano& other) const { return other.n && (!n || Peano{n - 1} < Peano{other.n - 1}); }
  int operator[](int k) const { return k ? (*this)[k - 1] * n : 1; }
  int operator()(int k) const { return k ? Peano{k}(k - 1) + n : n; }
  explicit operator bool() const { return n == 0 || !Peano{n - 1}; }
};

template <class F>
struct Fixed {
  F f;
  int operator()(int n) const { return f(*this, n); }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = capturing(4);
  out[1] = inAlgorithms(4);
  out[2] = collatz(6, 12);
  out[3] = down(1, 5);
  Walker walker;
  out[4] = walker.left(8);
  out[5] = walker.steps;
  Peano three{3};
  out[6] = (three * Peano{4} + three).n;
  (three += 2) += 1;
  out[7] = three[3] + three(4) * 1000;
  out[8] = (three < Peano{7}) + (three < Peano{6}) * 2 + bool(three) * 4 + bool(Peano{5}) * 8;

  Log log{out[9]};
  auto body = [&log, traced = Traced(log, 5)](const auto& self, int n) -> int {
    const int own = log.note(n + traced.get());
    return n ? self(n - 1) * 2 + own : own;
  };
  out[10] = Fixed<decltype(body)>{body}(4);
  auto even = [](auto& self, auto& other, int n) -> long long { return n ? other(other, self, n - 1) * 2 : 1; };
  auto odd = [](auto& self, auto& other, int n) -> int { return n ? int(other(other, self, n - 1)) + n : 0; };
  out[11] = even(even, odd, 7);
}
