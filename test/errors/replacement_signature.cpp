// A replacement has the parameters and result of the original.
// config: replace:
// config:   noise: steady  # error: 'steady' cannot replace 'noise'
#include <inlay/inlay.hpp>

double noise(int seed);
double steady() { return 0.5; }

INLAY_ENTRY_POINT double probe() { return noise(1); }
