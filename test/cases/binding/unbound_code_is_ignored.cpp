// Host-only code in other implementations, constructors, unread members and dead branches is no obstacle.
// bind: Step=Labelled
// flat
#include <inlay/inlay.hpp>

#include <iostream>
#include <string>

#include "steps.hpp"

struct Chatty : Step {
  int apply(int x) const override {
    std::cout << x;
    return x;
  }
};

constexpr bool kVerbose = false;

class Labelled : public Step {
 public:
  Labelled() : label_(std::to_string(42)) {}
  int apply(int x) const override {
    if (kVerbose) std::cout << label_;
    return x + 2;
  }

 private:
  std::string label_;
};

INLAY_ENTRY_POINT void probe(const Step& step, long long* out) { out[0] = step.apply(1); }
