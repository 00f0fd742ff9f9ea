// No device has blocks this large.
#include <inlay/inlay.hpp>

// error: must be from 1 to 1024 threads
INLAY_ENTRY_POINT INLAY_LAUNCH_BOUNDS(2048) void probe(int* out) { *out = 1; }
