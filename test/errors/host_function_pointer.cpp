// The address of a host function means nothing on the device.
#include <inlay/inlay.hpp>

// error: 'function' is not bound to a function
INLAY_ENTRY_POINT int probe(int (*function)(int)) { return function(1); }
