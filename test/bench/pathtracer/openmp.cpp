// The path tracer as a hand-flattened OpenMP loop. Paths differ too much for SIMD, and rows for even shares.
#include "harness/host.hpp"
#include "pathtracer/layout.hpp"

namespace bench::tracer {
namespace {

void expose(FlatTracer tracer, Exposure exposure, float* film) {
#pragma omp parallel for schedule(dynamic) firstprivate(tracer, exposure)
  for (int row = 0; row < exposure.lens.rows; ++row) {
    for (int column = 0; column < exposure.lens.columns; ++column) exposure.addTo(film, row, column, tracer);
  }
}

Contender make(Device device) {
  const Exposure exposure = exposureFor(device);
  const FlatTracer tracer = {layout().world()};
  return onHost(3 * exposure.pixels(), [=](std::span<float> film) { expose(tracer, exposure, film.data()); });
}

const bool kAdded = addContender("pathtracer", "openmp", make);

}  // namespace
}  // namespace bench::tracer
