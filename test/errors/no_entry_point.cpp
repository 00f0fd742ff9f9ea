// Sources with no entry point give no kernel.
// unplaced error: the sources have no entry point
#include <inlay/inlay.hpp>

int twice(int x) { return 2 * x; }
