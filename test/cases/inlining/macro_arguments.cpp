// Calls and names inside macro arguments, expanded twice, pasted and stringised.
// flat
#include <inlay/inlay.hpp>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define UNSAFE_DOUBLE(x) x + x
#define REPEAT(n, ...)                     \
  for (int pass = 0; pass < (n); ++pass) { \
    __VA_ARGS__;                           \
  }
#define GETTER(name) \
  int get_##name() const { return name; }
#define SWAP(a, b) \
  do {             \
    int t = a;     \
    a = b;         \
    b = t;         \
  } while (0)
#define LENGTH(x) (sizeof(#x) - 1)

struct Size {
  int width, height;
  GETTER(width)
  GETTER(height)
};

int next(int& n) { return ++n; }

INLAY_ENTRY_POINT void probe(long long* out) {
  int n = 0;
  Size size{3, 4};
  out[0] = MAX(next(n), 0);
  out[1] = UNSAFE_DOUBLE(size.get_width()) * 10;
  REPEAT(3, out[2] += next(n); out[3] += pass)
  if (n > 0)
    SWAP(size.width, size.height);
  else
    n = 0;
  out[4] = size.get_height() + LENGTH(next(n));
}
