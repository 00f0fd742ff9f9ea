// A misspelt key is refused at its line of the configuration.
// config: bindings: {}
// config: intrinsix: {}  # error: 'intrinsix'
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) { out[0] = 1; }
