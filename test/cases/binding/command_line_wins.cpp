// --bind overrides the configuration file.
// bind: Step=Triple
// config: bindings: {Step: AddTen}
// flat
#include <inlay/inlay.hpp>

#include "steps.hpp"

INLAY_ENTRY_POINT void probe(const Step& step, long long* out) { out[0] = step.apply(7); }
