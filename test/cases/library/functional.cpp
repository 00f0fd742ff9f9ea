// Function objects, reference wrappers, invoke and binders.
#include <inlay/inlay.hpp>

#include <functional>

struct Counter {
  int count;
  int add(int n) { return count += n; }
};

int subtract(int a, int b) { return a - b; }

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = std::minus<int>()(7, 2) * 100 + std::modulus<>()(7, 4) * 10 + std::less<>()(1, 2.5);
  Counter counter{1};
  std::reference_wrapper<int> alias = counter.count;
  alias.get() += 2;
  out[1] = std::invoke(&Counter::add, counter, 10);
  out[2] = std::invoke(&Counter::count, &counter) + std::invoke(subtract, 5, 1);
  out[3] = std::not_fn([](int x) { return x > 3; })(alias);
  auto tally = [n = 0](int step) mutable { return n += step; };
  std::ref(tally)(4);
  out[4] = std::bind_front(tally, 5)();
  out[5] = std::bind(std::minus<>(), std::placeholders::_2, std::placeholders::_1)(1, 10);
}
