// In an ordinary call the reference would follow each iteration's generator; a thread has a copy instead.
#include <inlay/inlay.hpp>

#include <span>

void fill(inlay::Random& random, std::span<float> values) {
  inlay::parallel_for(values.size(), [&](std::size_t i) {
    values[i] = random.uniform_float();  // error: outside the parallel_for
  });
}

INLAY_ENTRY_POINT void probe(std::span<float> values) { fill(inlay::random_stream(), values); }
