// A replacement that called the original would call itself.
// config: replace:
// config:   noise: halved  # error: the replacement of 'noise' calls it
#include <inlay/inlay.hpp>

double noise() { return 1; }
double halved() { return noise() / 2; }

INLAY_ENTRY_POINT double probe() { return noise(); }
