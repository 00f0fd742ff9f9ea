// An operation that suits std::accumulate but is not associative.
#include <inlay/runtime.hpp>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>
auto op = [](double s, double x) { return s + x * x; };
int main() {
  std::vector<double> x{1, 2, 3, 4};
  double call = std::accumulate(x.begin(), x.end(), 0.0, op), launch = inlay::reduce(x, 0.0, op);
  std::printf("call %g, launch %g\n", double(call), double(launch));
  return call != launch;
}
