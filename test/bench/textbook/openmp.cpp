// The textbook tracer as a hand-flattened OpenMP loop. Paths differ too much for SIMD.
#include "harness/pixels.hpp"
#include "textbook/layout.hpp"

namespace bench::room {
namespace {

Contender make(Device device) { return shadeOnHost(viewFor(device), FlatTracer{layout().world()}); }

const bool kAdded = addContender("textbook", "openmp", make);

}  // namespace
}  // namespace bench::room
