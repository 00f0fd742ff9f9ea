// The device has no long double, and the user's own is not narrowed silently.
// unplaced note: use double
#include <inlay/inlay.hpp>

// error: 'long double' does not exist on the device
INLAY_ENTRY_POINT double probe(double x) { return x * 0.1L; }
