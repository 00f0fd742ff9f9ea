#include "unlisted.hpp"

#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT int negate(int n) { return -n; }
