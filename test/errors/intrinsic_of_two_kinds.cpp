// An intrinsic has exactly one of function, type and constant.
// config: intrinsics:
// config:   rough: {function: erf, constant: warpSize}  # error: 'rough' needs exactly one of
#include <inlay/inlay.hpp>

double rough(double x) { return x; }

INLAY_ENTRY_POINT double probe(double x) { return rough(x); }
