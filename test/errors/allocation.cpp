// The device neither allocates nor frees.
#include <inlay/inlay.hpp>

#include <cstdlib>

INLAY_ENTRY_POINT int usesNew() { return *new int(1); }  // error: 'new' allocates or frees memory

// error: 'delete' allocates or frees memory
INLAY_ENTRY_POINT void usesDelete(int* value) { delete value; }

// error: 'malloc' allocates or frees memory
INLAY_ENTRY_POINT bool usesMalloc() { return std::malloc(4) != nullptr; }
