// The bound class is in another source's anonymous namespace, behind a factory.
// bind: probe.filter=Doubled
// bind: Doubled::inner=Clip
// flat
#include <inlay/inlay.hpp>

#include "filter.hpp"

struct Doubled : Filter {
  int apply(int x) const override { return 2 * inner->apply(x); }
  std::unique_ptr<Filter> inner = makeFilter();
};

INLAY_ENTRY_POINT void probe(const Filter& filter, long long* out) {
  for (int i = 0; i < 3; ++i) out[i] = filter.apply(i * 7);
}
