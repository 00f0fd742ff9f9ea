// The scatter as an OpenMP loop, against which the results are checked.
#include "scatter/flat.hpp"

namespace bench::scatter {
namespace {

Contender make(Device device) {
  const auto places = placesFor(device);
  const std::span<const float> in = noise(places->size());
  return onHost(in.size(), [=](std::span<float> out) {
#pragma omp parallel for
    for (std::size_t i = 0; i < in.size(); ++i) out[(*places)[i]] = in[i];
  });
}

const bool kAdded = addContender("scatter", "openmp", make);

}  // namespace
}  // namespace bench::scatter
