// An array's size must be a constant.
#include <inlay/inlay.hpp>

// error: 'int[count]' has no fixed size
INLAY_ENTRY_POINT void probe(int count) { [[maybe_unused]] int values[count]; }
