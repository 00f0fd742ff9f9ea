// A class template that only the binding names is instantiated on demand.
// bind: Norm<float>=Power<float, 3>
// flat
#include <inlay/inlay.hpp>

template <class T>
struct Norm {
  virtual ~Norm() = default;
  virtual T of(T x) const = 0;
};

template <class T>
T multiply(T a, T b) {
  return a * b;
}

template <class T, int N>
struct Power : Norm<T> {
  T of(T x) const override {
    T result = 1;
    for (int i = 0; i < N; ++i) result = multiply(result, x);
    return result;
  }
};

INLAY_ENTRY_POINT void probe(const Norm<float>& norm, long long* out) { out[0] = norm.of(1.5f) * 1000; }
