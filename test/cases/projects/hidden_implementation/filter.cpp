#include "filter.hpp"

namespace {
struct Clip : Filter {
  int apply(int x) const override { return x > 10 ? 10 : x; }
};
}  // namespace

std::unique_ptr<Filter> makeFilter() { return std::make_unique<Clip>(); }
