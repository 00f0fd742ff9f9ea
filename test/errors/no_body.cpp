// A call with no body in the sources is refused, with the calls that lead there.
#include <inlay/inlay.hpp>

int external(int x);  // note: it is declared here

int inner(int x) { return external(x); }  // error: 'external' has no body in the sources

int outer(int x) { return inner(x) + 1; }

// note: from entry point 'probe' through 'outer', 'inner'
INLAY_ENTRY_POINT int probe(int x) { return outer(x); }
