// Local states that lead to each other in a cycle.
#include <inlay/inlay.hpp>

struct State {
  virtual State* on(int input) = 0;
  virtual int code() const { return 0; }
};

struct Idle : State {
  State* busy = nullptr;
  State* on(int input) override { return input % 3 == 0 ? this : busy; }
};

struct Busy : State {
  State* idle = nullptr;
  State* done = nullptr;
  int work = 0;
  State* on(int input) override {
    work += input;
    if (work > 60) return done;
    return input % 4 == 0 ? idle : this;
  }
  int code() const override { return work + 1; }
};

struct Done : State {
  Done* on(int) override { return nullptr; }
  int code() const override { return -1; }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Idle idle;
  Busy busy;
  Done done;
  idle.busy = &busy;
  busy.idle = &idle;
  busy.done = &done;
  int i = 0;
  for (State* state = &idle; state; state = state->on(i++)) out[i] = 2 * state->code() + (state == &idle);
  out[31] = i;
}
