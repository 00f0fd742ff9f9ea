// An entry point's result must be plain data.
#include <inlay/inlay.hpp>

#include <span>

// error: an entry point cannot return
INLAY_ENTRY_POINT std::span<int> probe(std::span<int> values) { return values.first(1); }
