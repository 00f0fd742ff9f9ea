// An object of a closed set is as read-only as a bound one.
// config: bindings: {Step: "*"}
#include <inlay/inlay.hpp>

#include <vector>

struct Step {
  virtual void advance() = 0;
};

struct Pause : Step {
  void advance() override {}
};

struct Counter : Step {
  int count = 0;
  void advance() override { ++count; }  // error: cannot be written on the device
};

INLAY_ENTRY_POINT void probe(const std::vector<Step*>& steps) {
  for (Step* step : steps) step->advance();
}
