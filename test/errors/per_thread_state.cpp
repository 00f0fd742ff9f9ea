// A per_thread member that carries something from one iteration to the next. Scratch space, a counter and caches pass.
// config: per_thread: [State::seed, State::previous, State::sums, State::calls, State::best, State::last,
// config:   State::spare, State::hasSpare, State::key, State::value, State::low, State::high,
// config:   Latch::seen, Sign::sign, Lists::recent, Lists::front, Lists::back, Lists::stack, Lists::key]
// config: bindings: {Sensor: "*"}
#include <inlay/inlay.hpp>

#include <cstring>
#include <span>
#include <vector>

struct State {
  mutable unsigned seed = 1, previous = 0, sums[2] = {}, calls = 0, best = 0, last = 0, spare = 0;
  mutable unsigned key = 0, value = 0, low = 0, high = 0;
  mutable bool hasSpare = false;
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

INLAY_ENTRY_POINT void runningMaximum(const State& state, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    if (out[i] > state.best) state.best = out[i];  // error: 'State::best' is listed under 'per_thread'
    out[i] = state.best;
  });
}

INLAY_ENTRY_POINT void changes(const State& state, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    const unsigned now = out[i];
    if (now == state.last) out[i] = 0;
    state.last = now;  // error: 'State::last' is listed under 'per_thread'
  });
}

INLAY_ENTRY_POINT void inPairs(const State& state, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    if (state.hasSpare) {
      state.hasSpare = false;  // error: 'State::hasSpare' is listed under 'per_thread'
      out[i] = state.spare;
      return;
    }
    state.spare = out[i] * 7;  // error: 'State::spare' is listed under 'per_thread'
    state.hasSpare = true;
  });
}

INLAY_ENTRY_POINT void ring(const State& state, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    state.sums[i % 2] = out[i];  // error: 'State::sums' is listed under 'per_thread'
    for (const unsigned earlier : state.sums) out[i] += earlier;
  });
}

INLAY_ENTRY_POINT void tare(const State& state, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    if (!state.hasSpare) state.value = out[i];  // error: 'State::value' is listed under 'per_thread'
    state.hasSpare = true;
    out[i] -= state.value;
  });
}

INLAY_ENTRY_POINT void handOver(const State& state, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    state.last = out[i];  // error: 'State::last' is listed under 'per_thread'
  });
  inlay::parallel_for(out.size(), [&](std::size_t i) { out[i] = state.last; });
}

INLAY_ENTRY_POINT void filledInLoop(const State& state, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    for (unsigned k = 0; k < 2; ++k) state.sums[k] = out[i] + k;
    out[i] = state.sums[0] * state.sums[1];
  });
}

INLAY_ENTRY_POINT void memo(const State& state, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    const unsigned k = out[i] % 2;
    if (state.sums[k] == 0) state.sums[k] = k * k + 1;
    out[i] = state.sums[k];
  });
}

INLAY_ENTRY_POINT void cleared(const State& state, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    std::memset(state.sums, 0, sizeof state.sums);
    ++state.sums[out[i] % 2];
    out[i] = state.sums[0];
  });
}

INLAY_ENTRY_POINT void caches(const State& state, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    const unsigned x = out[i];
    if (x != state.key) state.key = x, state.value = x * x;
    if (x < state.low || x >= state.high) state.low = x / 8 * 8, state.high = x / 8 * 8 + 8;
    out[i] = state.value + state.low;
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

struct Sensor {
  virtual ~Sensor() = default;
  virtual void take(unsigned) const {}
  virtual unsigned show(unsigned x) const { return x; }
};

struct Latch : Sensor {
  mutable bool seen = false;
  unsigned show(unsigned x) const override {
    if (x == 40) seen = true;  // error: 'Latch::seen' is listed under 'per_thread'
    return seen;
  }
};

struct Sign : Sensor {
  mutable unsigned sign = 0;
  void take(unsigned x) const override {
    if (x > 9) {
      sign = 1;
    } else {
      sign = 2;
    }
  }
  unsigned show(unsigned) const override { return sign; }
};

INLAY_ENTRY_POINT void inSet(const Sensor& sensor, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    sensor.take(out[i]);
    out[i] = sensor.show(out[i]);
  });
}

INLAY_ENTRY_POINT void inElements(const std::vector<State>& states, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    if (out[i] == 40) states[i % 3].hasSpare = true;  // error: 'State::hasSpare' is listed under 'per_thread'
    out[i] = states[i % 3].hasSpare;
  });
}

struct Lists {
  mutable std::vector<unsigned> recent, front, back, stack;
  mutable unsigned key = 0;
};

INLAY_ENTRY_POINT void window(const Lists& lists, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    lists.recent.push_back(out[i]);  // error: 'Lists::recent' is listed under 'per_thread'
    if (lists.recent.size() > 3) lists.recent.erase(lists.recent.begin());
    out[i] = lists.recent[0];
  });
}

INLAY_ENTRY_POINT void takeTurns(const Lists& lists, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    lists.front[0] = out[i];
    lists.front.swap(lists.back);  // error: 'Lists::back' is listed under 'per_thread'
    out[i] = lists.front[0];
  });
}

INLAY_ENTRY_POINT void pingPong(const Lists& lists, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    lists.front.assign(2, out[i]);
    for (int step = 0; step < 3; ++step) {
      for (std::size_t k = 0; k < 2; ++k) lists.back[k] = lists.front[1 - k] + 1;
      lists.front.swap(lists.back);
    }
    out[i] = lists.front[0];
  });
}

INLAY_ENTRY_POINT void emptied(const Lists& lists, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    for (lists.stack.push_back(out[i]); lists.stack.size() > 0; ++out[i]) {
      const unsigned top = lists.stack.back();
      lists.stack.pop_back();
      if (top > 1) lists.stack.push_back(top / 2);
    }
  });
}

INLAY_ENTRY_POINT void resizedSum(const Lists& lists, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    lists.recent.resize(4);  // error: 'Lists::recent' is listed under 'per_thread'
    out[i] = lists.recent[0] += 1;
  });
}

INLAY_ENTRY_POINT void clearedSometimes(const Lists& lists, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    if (i % 7 == 0) lists.recent.clear();
    lists.recent.push_back(1);  // error: 'Lists::recent' is listed under 'per_thread'
    out[i] = lists.recent.size();
  });
}

INLAY_ENTRY_POINT void usedUp(const Lists& lists, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    out[i] = lists.stack.back();
    lists.stack.pop_back();  // error: 'Lists::stack' is listed under 'per_thread'
  });
}

INLAY_ENTRY_POINT void longestSoFar(const Lists& lists, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    if (lists.back.size() < out[i]) lists.back.resize(out[i]);  // error: 'Lists::back' is listed under 'per_thread'
    out[i] = lists.back.size();
  });
}

INLAY_ENTRY_POINT void grownOnDemand(const Lists& lists, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    const unsigned n = out[i] + 1;
    if (lists.back.size() < n) lists.back.resize(n);
    if (lists.front.size() != n) lists.front.resize(n);
    for (unsigned k = 0; k < n; ++k) lists.back[k] = lists.front[k] = k;
    for (const unsigned k : lists.front) out[i] += lists.back[k];
  });
}

INLAY_ENTRY_POINT void filledSometimes(const State& state, const Lists& lists, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    lists.stack.clear();
    if (out[i] > 3) lists.stack.push_back(state.low);
    for (const unsigned k : lists.stack) out[i] += k;
  });
}

INLAY_ENTRY_POINT void cachedList(const Lists& lists, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    if (lists.key != out[i]) lists.key = out[i], lists.recent.assign(3, out[i]);
    out[i] = lists.recent[1] + lists.recent.size();
  });
}

INLAY_ENTRY_POINT void filledOnce(const Lists& lists, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    lists.recent.resize(3, out[i]);  // error: 'Lists::recent' is listed under 'per_thread'
    out[i] = lists.recent[0];
  });
}

INLAY_ENTRY_POINT void previous(const Lists& lists, std::span<unsigned> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    const unsigned before = lists.stack.empty() ? 0 : lists.stack.back();
    lists.stack.assign(1, out[i]);  // error: 'Lists::stack' is listed under 'per_thread'
    out[i] = before;
  });
}
