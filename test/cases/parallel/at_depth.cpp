// The loop is several calls deep, behind an interface, after a prologue with no effects.
// bind: Algorithm=Squares
// flat
#include <inlay/inlay.hpp>

#include <cstddef>
#include <span>

struct Algorithm {
  virtual ~Algorithm() = default;
  virtual void run(std::span<long long> output) const = 0;
};

template <class F>
void fill(std::span<long long> output, F valueAt) {
  inlay::parallel_for(output.size(), [&](std::size_t j) { output[j] += valueAt(j); });
}

struct Squares : Algorithm {
  void run(std::span<long long> output) const override {
    if (output.empty()) return;
    const std::size_t offset = output.size() / 2;
    fill(output, [&](std::size_t j) { return square(j + offset); });
  }
  static std::size_t square(std::size_t x) { return x * x; }
};

INLAY_ENTRY_POINT void probe(const Algorithm& algorithm, long long* out) { algorithm.run({out + 3, 20}); }
