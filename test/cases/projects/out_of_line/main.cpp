// Overrides, a constructor and a destructor whose bodies are in another source.
// bind: Shape=Triangle
#include <inlay/inlay.hpp>

#include "shape.hpp"

INLAY_ENTRY_POINT void probe(const Shape& shape, long long* out) {
  Tally tally(out[0]);
  for (int i = 1; i < 5; ++i) tally.add(shape.area(i));
}
