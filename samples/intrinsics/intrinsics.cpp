// Intrinsics: functions that are one thing in C++ and another on the device.
#include <inlay/runtime.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "vendor.hpp"

INLAY_INTRINSIC_FUNCTION("printf")
void print(const char* format, double erf, int answer) { std::printf(format, erf, answer); }

INLAY_INTRINSIC_FUNCTION("tunedAnswer")
INLAY_INTRINSIC_INCLUDE("tuned.cuh")
int answerFor(int /*x*/) { return 42; }

struct Results {
  double erf;
  int answer;
};

INLAY_ENTRY_POINT Results evaluate(double t, int x) {
  const Results results{vendor::roughErf(t), answerFor(x)};
  print("  erf = %.12f, answer = %d\n", results.erf, results.answer);
  return results;
}

int main() {
  std::puts("The ordinary call, for t = 1 and x = 3:");
  const Results ordinary = evaluate(1.0, 3);
  std::printf("The launch on %s:\n", inlay::deviceName().c_str());
  const Results launched = inlay::launch<evaluate>(1.0, 3);

  constexpr double kErfOfOne = 0.842700792950;
  const bool ordinaryIsRough = std::abs(ordinary.erf - kErfOfOne) > 0.01 && ordinary.answer == 42;
  const bool launchIsTuned = std::abs(launched.erf - kErfOfOne) < 1e-12 && launched.answer == 11;
  return ordinaryIsRough && launchIsTuned ? EXIT_SUCCESS : EXIT_FAILURE;
}
