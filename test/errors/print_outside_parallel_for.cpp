// Every thread would repeat a printf outside the loop.
#include <inlay/inlay.hpp>

#include <cstdio>
#include <span>

void step(std::span<int> values) {
  inlay::parallel_for(values.size(), [&](std::size_t i) { ++values[i]; });
}

INLAY_ENTRY_POINT void probe(std::span<int> values) {
  std::printf("stepping\n");  // error: calling 'printf' outside the parallel_for
  step(values);
}
