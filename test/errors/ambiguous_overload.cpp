// A name that fits several overloads is refused, and they are listed.
// config: entry_points: [norm]  # error: 'norm' is ambiguous
#include <inlay/inlay.hpp>

float norm(float x) { return x < 0 ? -x : x; }              // note: 'float (float)'
float norm(float x, float y) { return norm(x) + norm(y); }  // note: 'float (float, float)'

INLAY_ENTRY_POINT int probe() { return 1; }
