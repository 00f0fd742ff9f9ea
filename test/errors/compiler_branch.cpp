// Clang cannot read the host's branch, and would take another in device code.
// unplaced note: compiler_branch.cpp:6:
#include <inlay/inlay.hpp>

#ifndef __clang__
constexpr double kRoot = __builtin_sqrt(2.0);
#endif

INLAY_ENTRY_POINT int probe() {
  return __GNUC__;  // error: device code depends on which compiler reads this line
}
