// `this` is captured as a pointer and `*this` as a copy, through nested lambdas too.
// flat
#include <inlay/inlay.hpp>

struct Meter {
  int total = 1;
  int doubled() const { return total * 2; }
  auto live() {
    return [this](int n) { return [&] { return total += n; }() + doubled(); };
  }
  auto snapshot() const {
    return [*this] { return doubled(); };
  }
  int initial = [this] { return total + 40; }();
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Meter meter;
  auto live = meter.live();
  auto frozen = meter.snapshot();
  live(4);
  out[0] = meter.total;
  out[1] = frozen();
  out[2] = meter.snapshot()() + meter.initial;
}
