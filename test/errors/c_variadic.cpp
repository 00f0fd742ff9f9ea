// A function with C-style variable arguments is refused.
// unplaced note: use a parameter pack
#include <inlay/inlay.hpp>

int first(int x, ...) { return x; }

INLAY_ENTRY_POINT int probe(int x) { return first(x, 2, 3); }  // error: 'first' takes '...'
