// Glue is a copy of a listed source, so it cannot reach a lambda in a header.
#include "scale.hpp"

// unplaced note: use a named functor
void twice(std::vector<int>& values) { scale(values, 2); }
