// An algorithm that allocates is refused at the user's call.
#include <inlay/inlay.hpp>

#include <algorithm>
#include <span>

// error: allocates or frees memory
INLAY_ENTRY_POINT void probe(std::span<int> values) { std::stable_sort(values.begin(), values.end()); }
