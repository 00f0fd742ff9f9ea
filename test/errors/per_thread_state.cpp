// A per_thread member that carries something from one iteration to the next. Scratch space and a counter pass.
// config: per_thread: [State::seed, State::previous, State::sums, State::calls]
#include <inlay/inlay.hpp>

#include <span>

struct State {
  mutable unsigned seed = 1, previous = 0, sums[2] = {}, calls = 0;
};

INLAY_ENTRY_POINT void generate(const State& state, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    state.seed = state.seed * 5 + 1;  // error: 'State::seed' is listed under 'per_thread', but what one iteration leaves
    if (state.seed % 2 == 0) out[i] = 1;
  });
}

INLAY_ENTRY_POINT void delay(const State& state, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    const unsigned before = state.previous;
    state.previous = out[i];  // error: 'State::previous' is listed under 'per_thread'
    out[i] = before;
  });
}

INLAY_ENTRY_POINT void fine(const State& state, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    ++state.calls;
    for (unsigned& sum : state.sums) sum = 0;
    for (unsigned k = 0; k < 9; ++k) state.sums[k % 2] += out[i];
    out[i] = state.sums[0];
  });
}
