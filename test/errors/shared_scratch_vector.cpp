// The index changes, but in the same way in every iteration.
#include <inlay/inlay.hpp>

#include <span>
#include <vector>

INLAY_ENTRY_POINT void probe(std::vector<float>& hidden, std::span<float> values) {
  inlay::parallel_for(values.size(), [&](std::size_t i) {
    for (std::size_t j = 0; j < hidden.size(); ++j) hidden[j] = values[i] * j;  // error: iterations of the parallel_for conflict
    values[i] = hidden.back();
  });
}
