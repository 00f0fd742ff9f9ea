// A misspelt key is refused at its line of the configuration, with the nearest key.
// config: bindings: {}
// config: intrinsix: {}  # error: unknown key 'intrinsix'; did you mean 'intrinsics'?
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT int probe() { return 1; }
