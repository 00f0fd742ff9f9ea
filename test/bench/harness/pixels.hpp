// The OpenMP loop over the pixels of a view, for any way of tracing them.
//
// A view has rows(), columns(), pixels() and kChannels, and shade(film, row, column, tracer) writes one
// pixel.
#pragma once

#include "harness/host.hpp"

namespace bench {

/// Rows differ too much for even shares.
template <class View, class Tracer>
void shade(const View& view, const Tracer& tracer, float* film) {
#pragma omp parallel for schedule(dynamic) firstprivate(view, tracer)
  for (int row = 0; row < view.rows(); ++row) {
    for (int column = 0; column < view.columns(); ++column) view.shade(film, row, column, tracer);
  }
}

template <class View, class Tracer>
Contender shadeOnHost(const View& view, const Tracer& tracer) {
  return onHost(View::kChannels * view.pixels(),
                [=](std::span<float> film) { shade(view, tracer, film.data()); });
}

}  // namespace bench
