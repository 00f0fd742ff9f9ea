// A second parallel_for would have to wait for the first.
// unplaced note: move it to an entry point of its own
#include <inlay/inlay.hpp>

#include <span>

INLAY_ENTRY_POINT void probe(std::span<int> a, std::span<int> b) {
  inlay::parallel_for(a.size(), [&](std::size_t i) { a[i] = 1; });
  // error: a parallel_for after another would need a second kernel
  inlay::parallel_for(b.size(), [&](std::size_t i) { b[i] = 2; });
}
