// config: constants:
// config:   probe.count: 1.5   # error: is not a value of type 'unsigned char'
// config:   probe.small: 300   # error: is not a value of type 'unsigned char'
// config:   probe.out: 0       # error: is not a number or an enum
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(unsigned char count, unsigned char small, int* out) { *out = count + small; }
