// Everyday idioms whose arguments alias each other or change while a call runs.
#include <algorithm>
#include <array>
#include <functional>
#include <inlay/inlay.hpp>
#include <span>
#include <tuple>
#include <utility>

struct V {
  int x, y;
  V() = default;
  V(int x, int y) : x(x), y(y) {}
  V& operator/=(const int& s) {
    x /= s;
    y /= s;
    return *this;
  }
  V perp() const { return V(-y, x); }
};

struct M {
  int m[2][2];
  M operator*(const M& o) const {
    M r{};
    for (int i : {0, 1})
      for (int j : {0, 1})
        for (int k : {0, 1}) r.m[i][j] += m[i][k] * o.m[k][j];
    return r;
  }
};

struct Reader {
  const unsigned char* p;
  int next() { return *p++; }
  int word() {
    int hi = next();
    return hi << 8 | next();
  }
};

struct Header {
  int b, a, c;
  explicit Header(Reader& r) : b(r.next()), a(r.next()), c(a - b) {}
};

struct Builder {
  int v = 0;
  Builder& add(int x) & {
    v = v * 10 + x;
    return *this;
  }
  Builder&& add(int x) && { return std::move(add(x + 1)); }
  Builder& operator<<(int x) { return add(x); }
};

struct Bit {
  unsigned& w;
  int i;
  operator bool() const { return w >> i & 1; }
  Bit& operator=(bool b) {
    w = (w & ~(1u << i)) | b << i;
    return *this;
  }
  Bit& operator=(const Bit& o) { return *this = bool(o); }
};

struct Base {
  int n = 1;
  char c = 2;
  Base() {}
};
struct Derived : Base {
  char d = 3;
};

struct Counter {
  int n = 0;
  auto snapshot() {
    return [*this]() mutable { return ++n; };
  }
  auto live() {
    return [this] { return ++n; };
  }
};

template <class F>
int repeat(F f, int n) {
  int s = 0;
  while (n--) s += f();
  return s;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  V v(6, 12);
  v /= v.x;
  *out++ = v.y;
  v = v.perp();
  v = V(v.y, v.x);
  v = {v.y, v.x + 1};
  *out++ = v.x * 100 + v.y;
  M m{{{1, 1}, {1, 0}}};
  m = m * m;
  m = m * m * m;
  *out++ = m.m[0][1];
  const unsigned char bytes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  Reader r{bytes};
  V w{r.next(), r.next()};
  Header h(r);
  *out++ = w.x * 1000 + h.c * 100 + h.a + r.word();
  int a[12] = {};
  a[r.next()] = r.next();
  *out++ = a[8] * 100 + a[7];
  a[r.next()] += 5;
  *out++ = a[9];
  Builder b;
  b.add(r.next()).add(b.v) << b.v << r.next();
  *out++ = b.v + Builder{}.add(1).add(2).v;
  unsigned bits = 5;
  Bit{bits, 1} = Bit{bits, 2} = Bit{bits, 0};
  *out++ = bits;
  int x = 3, y = 9;
  const int& top = std::max(x, y);
  y = 1;
  *out++ = top;
  auto [lo, hi] = std::minmax(x, y);
  x = -4;
  *out++ = lo * 10 + hi;
  (x < y ? x : y) = 8;
  *out++ = x;
  std::array s{2, 1, 2, 3, 2};
  std::replace(s.begin(), s.end(), s[0], 7);
  *out++ = s[2];
  std::fill(s.begin(), s.end(), s[1]++);
  *out++ = s[4];
  Derived d;
  d.d = 9;
  static_cast<Base&>(d) = Base();
  *out++ = d.d;
  Counter c;
  auto snap = c.snapshot();
  auto live = c.live();
  live();
  *out++ = repeat(snap, 3) * 100 + repeat(live, 2);
  *out++ = repeat(std::ref(snap), 2);
  *out++ = snap() + c.n;
  auto byValue = [x] { return x; };
  x = 50;
  *out++ = byValue();
  x = std::exchange(y, x);
  *out++ = x * 100 + y;
  std::span<int> view(s);
  for (int e : view) {
    view = view.first(1);
    *out += e;
  }
  ++out;
  int* p = a;
  for (int& e : *reinterpret_cast<int (*)[3]>(p)) {
    p += 2;
    e = p - a;
  }
  *out++ = a[2];
  auto [first, second] = w;
  w.x = 77;
  auto& [rx, ry] = w;
  *out++ = first + rx;
  V* q = &w;
  auto& [qx, qy] = *q;
  q = &v;
  *out++ = qx;
  int i = 0;
  V vs[2] = {{1, 2}, {3, 4}};
  const auto& [ex, ey] = vs[i];
  ++i;
  *out++ = ex + i;
  for (auto [k, l] : vs) {
    vs[0].y = 40;
    *out += l;
  }
  ++out;
  auto t = std::tie(a[i], x);
  ++i;
  t = std::pair(i, a[1]);
  *out++ = a[1] * 100 + x;
  int n = 3;
  auto shrink = [&](int k) {
    --n;
    return k + n;
  };
  *out++ = shrink(n);
  i = 0;
  auto at = [&](int& e) {
    ++i;
    return e;
  };
  *out++ = at(s[i]) + at(a[2]);
}
