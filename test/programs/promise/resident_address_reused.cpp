// A new argument lies where part of a Resident once lay.
#include <inlay/runtime.hpp>
#include <span>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>
struct Model { std::vector<float> w; };
INLAY_ENTRY_POINT float eval(const Model& m, std::span<const float> x) { return m.w[0] + x[0]; }
int main() {
  Model m{{1, 2}}; std::vector<float> zero{0, 0};
  inlay::Resident resident(m);
  inlay::launch<eval>(resident, zero);
  m.w = std::vector<float>{1, 2};    // the same values, in new memory
  std::vector<float> input{50, 60};  // malloc reuses the old address
  float call = eval(m, input), launch = inlay::launch<eval>(resident, input);
  std::printf("call %g, launch %g\n", double(call), double(launch));
  return call != launch;
}
