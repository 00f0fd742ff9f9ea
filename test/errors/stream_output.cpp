// Streams exist only on the host.
// unplaced note: use printf
#include <inlay/inlay.hpp>

#include <iostream>

void trace(int x) { std::cout << x; }  // error: 'std::cout' does not exist on the device

INLAY_ENTRY_POINT void probe(int x) { trace(x); }  // note: from entry point 'probe' through 'trace'
