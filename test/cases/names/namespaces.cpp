// One name in several namespaces, reached by qualification, using, alias and argument lookup.
// flat
#include <inlay/inlay.hpp>

namespace a {
struct Item {
  int v;
};
int weigh(Item item) { return item.v; }
int get() { return 1; }
namespace b {
int get() { return 2; }
}  // namespace b
}  // namespace a

namespace a_b {
struct Item {
  double v;
};
int weigh(Item item) { return static_cast<int>(item.v * 10); }
int get() { return 3; }
}  // namespace a_b

namespace {
int a_get() { return 4; }
}  // namespace

inline namespace v2 {
int get() { return 5; }
}  // namespace v2

INLAY_ENTRY_POINT void probe(long long* out) {
  namespace inner = a::b;
  out[0] = a::get() * 10000 + inner::get() * 1000 + a_b::get() * 100 + a_get() * 10 + get();
  out[1] = weigh(a::Item{2}) + weigh(a_b::Item{2.5});
  using a_b::get;
  out[2] = get() * 10 + ::get();
}
