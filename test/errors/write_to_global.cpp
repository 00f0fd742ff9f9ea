// A global cannot be written.
#include <inlay/inlay.hpp>

int calls = 0;

void count() { ++calls; }  // error: the global 'calls' cannot be written

INLAY_ENTRY_POINT void probe() { count(); }  // note: from entry point 'probe' through 'count'
