// The path tracer as a hand-flattened OpenMP loop. Paths differ too much for SIMD.
#include "harness/pixels.hpp"
#include "pathtracer/layout.hpp"

namespace bench::tracer {
namespace {

Contender make(Device device) { return shadeOnHost(exposureFor(device), FlatTracer{layout().world()}); }

const bool kAdded = addContender("pathtracer", "openmp", make);

}  // namespace
}  // namespace bench::tracer
