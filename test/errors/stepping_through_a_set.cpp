// The local has another class behind its pointer than the elements, so the two form a set.
// config: bindings: {Term: "*"}
#include <inlay/inlay.hpp>
#include <vector>

struct Term {
  virtual int at(int x) const = 0;
};
struct Same : Term {
  int at(int x) const override { return x; }
};
struct Raised : Term {
  int at(int x) const override { return inner->at(x) + 1; }
  const Term* inner;
};

INLAY_ENTRY_POINT int probe(const std::vector<Raised>& terms, int x) {
  const Same same;
  Raised local;
  local.inner = &same;
  int sum = 0;
  for (const Raised& term : terms) {  // error: steps through an array
    const Raised& chosen = x > 0 ? term : local;
    sum += chosen.at(x);
  }
  return sum;
}
