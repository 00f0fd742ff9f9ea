// A syntax error in the configuration has its line.
// config: bindings: {}
// config: 	extents: {}  # error: invalid YAML
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT int probe() { return 1; }
