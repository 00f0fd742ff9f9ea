// A parameter whose address goes to a recursive call, and that is also passed on as it is.
#include <inlay/inlay.hpp>

int lentThenPassed(int own, int* above, int n) {
  if (above) *above += own;
  if (n) {
    lentThenPassed(own + 1, &own, n - 1);
    lentThenPassed(own, above, n - 1);
  }
  return own;
}

struct Scope {
  int value;
  const Scope* outer;
};

int evaluate(unsigned code, Scope scope) {
  if (code < 2) return scope.value + (scope.outer ? scope.outer->value : 0);
  if (code % 2) return evaluate(code / 4, Scope{100 + scope.value, &scope});
  const int left = evaluate(code / 2, scope);
  return left + evaluate(code / 8, scope);
}

// Nothing is written, so `x` may become a value.
int onlyRead(const int* above, const int& x, int n) {
  if (n == 0) return *above + x;
  const int first = onlyRead(&x, n * 100, n - 1);
  return first + onlyRead(above, x, n - 1);
}

struct Board {
  int cells[4];
};

int search(Board board, int* best, int n) {
  if (n == 0) return *best += board.cells[0] + board.cells[1];
  board.cells[n % 2] += n;
  search(board, &board.cells[3], n - 1);
  return *best += board.cells[3];
}

int inLastCall(int own, const int* above, int n) {
  if (n == 0) return own + *above;
  own += 5;
  return inLastCall(own, &own, n - 1);
}

int pong(int shared, int* above, int n);

int ping(int shared, int* above, int n) {
  *above += ++shared;
  return n <= 0 ? shared : pong(shared, &shared, n - 1) + pong(shared, above, n - 2) * 3;
}

int pong(int shared, int* above, int n) {
  *above ^= shared;
  return n <= 0 ? shared : ping(shared, above, n - 1) - ping(shared, &shared, n - 2) + shared;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int total = 0;
  out[0] = lentThenPassed(1, nullptr, 3);
  out[1] = evaluate(0b1101100110, {10, nullptr});
  out[2] = onlyRead(&total, 1, 3);
  out[3] = search({}, &total, 3);
  out[4] = inLastCall(1, &total, 3);
  out[5] = ping(2, &total, 5);
  const auto counting = [count = 0](auto self, int n) mutable -> int {
    count += n;
    if (n == 0) return count;
    const int first = self(self, n - 1);
    return first * 3 + self(self, n - 1) * 2;
  };
  auto copy = counting;
  out[6] = copy(copy, 3);
}
