// References to const that must not become values: what they name changes, or their addresses matter.
#include <inlay/inlay.hpp>

struct Point {
  int x, y;
};

int writtenByCallee(const int& seen, int& written, int n) {
  written += n;
  if (n == 0) return seen;
  int own = seen + 1;
  const int below = n % 2 ? writtenByCallee(own, own, n - 1) : writtenByCallee(seen, written, n - 1);
  return below * 2 + seen + own;
}

// One site passes a temporary, and the other something that is written meanwhile.
int mixedSites(const Point& p, Point* shared, int n) {
  shared->x += 3;
  if (n == 0) return p.x + p.y;
  const int first = mixedSites({p.y, p.x}, shared, n - 1);
  const int second = mixedSites(*shared, shared, n - 1);
  return first * 2 + second + p.x;
}

// The new point is made from the old one, which is needed again.
int turned(const Point& p, int n) {
  if (n == 0) return p.x * 10 + p.y;
  const int below = turned({p.y, p.x + p.y}, n - 1);
  return below + p.x - p.y;
}

int turnedLast(const Point& p, const Point& before, int n) {
  return n == 0 ? p.x * 1000 + p.y * 10 + before.x : turnedLast({p.y + before.x, p.x}, p, n - 1);
}

int sameObject(const int& a, const int& b, int n) {
  const int same = &a == &b;
  if (n == 0) return same;
  switch (n % 3) {
    case 0: return sameObject(a, a, n - 1) * 2 + same;
    case 1: return sameObject(b, a + 0, n - 1) * 2 + same;
    default: return sameObject(b, a, n - 1) * 2 + same;
  }
}

// Each level's parameter is an object of its own.
int distinct(int n, const int* above, const int* top) {
  const int clashes = (&n == above) + (&n == top) + (above == top) * 10;
  return n == 0 ? clashes : distinct(n - 1, &n, top ? top : &n) * 2 + clashes;
}

struct Counted {
  int value;
  mutable int reads;
  int read() const { return value + ++reads; }
};

int withMutable(const Counted& counted, int n) {
  if (n == 0) return counted.read();
  const Counted& next = Counted{counted.read(), 0};
  const int below = withMutable(next, n - 1);
  const int again = withMutable(counted, 0);
  return below + again + next.reads * 100 + counted.reads;
}

void castAway(const int& target, int n) {
  const_cast<int&>(target) += n;
  if (n == 0) return;
  int own = 0;
  castAway(own, n - 1);
  const_cast<int&>(target) += own * 2;
}

int memberOfWritten(const int& part, Point& whole, int n) {
  whole = {whole.y + 1, whole.x * 2};
  if (n == 0) return part;
  const int below = memberOfWritten(n % 2 ? whole.x : whole.y, whole, n - 1);
  return below * 3 + part;
}

// The result goes to the object that the argument names.
Point intoItsArgument(const Point& p, int n) {
  if (n == 0) return {p.y, p.x};
  Point q{p.x + 1, p.y * 2};
  q = intoItsArgument(q, n - 1);
  return {q.y + p.x, q.x + p.y};
}

int firstElement(const int& first, int n) {
  const int row[3] = {n, first, n * n};
  if (n == 0) return (&first)[1];
  const int below = firstElement(row[0], n - 1);
  return below + (&first)[2];
}

int rvalue(Point&& p, int n) {
  p.x += n;
  if (n == 0) return p.y;
  const int below = n % 2 ? rvalue(static_cast<Point&&>(p), n - 1) : rvalue({p.y, p.x}, n - 1);
  return below * 2 + p.x;
}

// A copy must not see what happens to its source.
int copied(Point p, Point& source, int n) {
  source.x += 5;
  if (n == 0) return p.x;
  const int below = copied(p, p, n - 1);
  return below * 3 + p.x;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int number = 1;
  out[0] = writtenByCallee(number, number, 6);
  Point point{1, 2};
  out[1] = mixedSites(point, &point, 3);
  out[2] = turned({1, 2}, 6);
  out[3] = turnedLast({1, 2}, {3, 4}, 6);
  out[4] = sameObject(number, number, 8);
  out[5] = distinct(4, nullptr, nullptr);
  out[6] = withMutable({1, 0}, 4);
  castAway(number, 4);
  out[7] = number;
  out[8] = memberOfWritten(point.x, point, 5);
  point = intoItsArgument(point, 4);
  out[9] = point.x * 100000LL + point.y;
  const int row[3] = {7, 8, 9};
  out[10] = firstElement(row[0], 4);
  out[11] = rvalue({3, 4}, 5);
  out[12] = copied(point, point, 4);
}
