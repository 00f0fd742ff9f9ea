// The C library's input and rand exist only on the host.
// unplaced note: under 'replace'
#include <inlay/inlay.hpp>

#include <cstdio>
#include <cstdlib>

// error: 'getchar' does not exist on the device
INLAY_ENTRY_POINT int readsInput() { return std::getchar(); }

INLAY_ENTRY_POINT int drawsNumber() { return std::rand(); }  // error: 'rand' does not exist on the device
