// The address of a host function means nothing on the device.
#include <inlay/inlay.hpp>

// error: 'function' is a pointer to a function or member that the host chooses
INLAY_ENTRY_POINT int probe(int (*function)(int)) { return function(1); }
