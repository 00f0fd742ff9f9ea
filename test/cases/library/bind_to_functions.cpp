// Function and member pointers stay evident inside the library's binders.
#include <inlay/inlay.hpp>

#include <functional>

struct Counter {
  int count;
  int add(int n) { return count += n; }
};

int subtract(int a, int b) { return a - b; }
int multiply(int a, int b) { return a * b; }

INLAY_ENTRY_POINT void probe(long long* out) {
  Counter counter{1};
  out[0] = std::bind_front(subtract, 10)(3) * 100 + std::bind_front(multiply, 10)(3);
  out[1] = std::mem_fn(&Counter::add)(counter, 4);
  out[2] = std::bind(&Counter::add, std::ref(counter), std::placeholders::_1)(20);
}
