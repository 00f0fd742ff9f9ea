// Three members read as an array, in a class that is not plain data.
#include <inlay/runtime.hpp>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>
struct Body { std::string name; float x = 1, y = 2, z = 3; const float* position() const { return &x; } };
INLAY_ENTRY_POINT float coordinate(const Body& b, int axis) { return b.position()[axis]; }
int main() {
  Body b;
  float call = coordinate(b, 2), launch = inlay::launch<coordinate>(b, 2);
  std::printf("call %g, launch %g\n", double(call), double(launch));
  return call != launch;
}
