#include "kernels.hpp"

INLAY_ENTRY_POINT int apply(const Rule& rule, int n) { return rule.of(n); }
