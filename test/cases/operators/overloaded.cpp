// Arithmetic operators as members, friends and free functions.
// flat
#include <inlay/inlay.hpp>

struct Vec {
  int x, y;
  Vec operator-() const { return {-x, -y}; }
  Vec& operator+=(const Vec& other) {
    x += other.y;
    y += other.x;
    return *this;
  }
  Vec operator++(int) {
    Vec old = *this;
    ++*this;
    return old;
  }
  Vec& operator++() {
    ++x;
    return *this;
  }
  int& operator[](int i) { return i ? y : x; }
  int operator[](int i) const { return i ? -y : -x; }
  int operator()(int a, int b) const { return a * x + b * y; }
  friend Vec operator*(int s, Vec v) { return {s * v.x, s * v.y}; }
};

Vec operator+(Vec a, const Vec& b) { return a += b; }
int operator%(Vec a, Vec b) { return a.x * b.y - a.y * b.x; }

INLAY_ENTRY_POINT void probe(long long* out) {
  Vec a{1, 2};
  const Vec b{30, 40};
  out[0] = (2 * (a + -b))(1, 1000);
  a += a;
  a[1] += b[0];
  out[1] = a++ % b;
  out[2] = (++a).x;
  out[3] = operator+(a, b).operator()(100, 1);
}
