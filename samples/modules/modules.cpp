// Class templates that hold their operation and have a member entry point. Each launch in this file
// instantiates one, and the operation is inlined whether it is a functor or a std::function.
#include <inlay/runtime.hpp>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <span>
#include <utility>
#include <vector>

// The operation is part of the type, so there is nothing to bind.
template <class T, class Op>
class Zip {
 public:
  explicit Zip(Op op) : op_(op) {}

  INLAY_ENTRY_POINT void run(std::span<const T> left, std::span<T> right) const {
    inlay::parallel_for(right.size(), [&](std::size_t i) { right[i] = op_(left[i], right[i]); });
  }

 private:
  Op op_;
};

struct Axpy {
  float a;
  float operator()(float x, float y) const { return a * x + y; }
};

// The operation is a value, so inlay.yaml says what it may be, and each launch checks.
template <class T>
class Layer {
 public:
  Layer(T bias, std::function<T(T)> activation) : bias_(bias), activation_(std::move(activation)) {}

  INLAY_ENTRY_POINT void run(std::span<T> values) const {
    inlay::parallel_for(values.size(), [&](std::size_t i) { values[i] = activation_(values[i] + bias_); });
  }

 private:
  T bias_;
  std::function<T(T)> activation_;
};

float relu(float x) { return x > 0 ? x : 0; }

struct Leaky {
  float slope;
  float operator()(float x) const { return x > 0 ? x : slope * x; }
};

template <class T>
bool check(const char* what, const std::vector<T>& got, const std::vector<T>& expected) {
  std::printf("%-20s", what);
  for (const T value : got) std::printf("%6g", value);
  std::puts(got == expected ? "  ok" : "  WRONG");
  return got == expected;
}

template <class T>
std::vector<T> activate(const Layer<T>& layer) {
  std::vector<T> values = {-5, -1, 2};
  inlay::launch<&Layer<T>::run>(layer, values);
  return values;
}

bool refusesAnUnboundFunction() {
  try {
    activate(Layer<float>(1, std::negate<>()));
  } catch (const inlay::Error& error) {
    std::printf("\nAn operation that is not bound is refused:\n%s\n", error.what());
    return true;
  }
  return false;
}

int main() {
  std::printf("On %s\n", inlay::deviceName().c_str());
  const std::vector<float> x = {1, 2, 3};
  std::vector<float> y = {10, 20, 30};
  inlay::launch<&Zip<float, Axpy>::run>(Zip<float, Axpy>(Axpy{2}), x, y);
  bool ok = check("a functor", y, {12, 24, 36});

  ok &= check("a named function", activate(Layer<float>(1, relu)), {0, 0, 3});
  ok &= check("a functor with state", activate(Layer<float>(1, Leaky{0.25f})), {-1, 0, 3});
  ok &= check("a lambda", activate(Layer<double>(1, [](double v) { return v * v; })), {16, 0, 9});
  ok &= refusesAnUnboundFunction();
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
