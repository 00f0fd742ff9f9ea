// A virtual entry point, launched on an object that overrides it.
#include <inlay/runtime.hpp>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>
struct Solver { virtual ~Solver() = default; INLAY_ENTRY_POINT virtual float step(float x) const { return 2 * x; } };
struct Better : Solver { INLAY_ENTRY_POINT float step(float x) const override { return 3 * x; } };
int main() {
  Better better; const Solver& s = better;
  float call = s.step(1), launch = inlay::launch<&Solver::step>(s, 1);
  std::printf("call %g, launch %g\n", double(call), double(launch));
  return call != launch;
}
