// One algorithm with two ways to sum. Each gets a kernel, and a launch picks by the objects that it is given.
#include <inlay/runtime.hpp>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <span>
#include <utility>
#include <vector>

struct Function {
  virtual ~Function() = default;
  virtual float sum(std::span<const float> input) const = 0;
};

struct NormalSum : Function {
  float sum(std::span<const float> input) const override {
    float sum = 0.0f;
    for (const float value : input) sum += value;
    return sum;
  }
};

struct KahanSum : Function {
  float sum(std::span<const float> input) const override {
    float sum = 0.0f;
    float lost = 0.0f;
    for (const float value : input) {
      const float term = value - lost;
      const float next = sum + term;
      lost = (next - sum) - term;
      sum = next;
    }
    return sum;
  }
};

struct Algorithm {
  virtual ~Algorithm() = default;
  virtual void run(std::span<const float> input, std::span<float> output) const = 0;
};

class Doubler : public Algorithm {
 public:
  explicit Doubler(std::shared_ptr<Function> fun) : fun_(std::move(fun)) {}

  void run(std::span<const float> input, std::span<float> output) const override {
    inlay::parallel_for(output.size(), [&](std::size_t j) { output[j] = 2.0f * fun_->sum(input); });
  }

 private:
  std::shared_ptr<Function> fun_;
};

INLAY_ENTRY_POINT void compute(const Algorithm& algorithm, std::span<const float> input,
                               std::span<float> output) {
  algorithm.run(input, output);
}

bool launchAgrees(const char* name, const Algorithm& algorithm) {
  const std::vector<float> input(100'000, 0.1f);
  std::vector<float> ordinary(64);
  std::vector<float> launched(64);
  compute(algorithm, input, ordinary);
  inlay::launch<compute>(algorithm, input, launched);
  std::printf("%-9s  ordinary call %.3f  launch %.3f\n", name, ordinary[0], launched[0]);
  return launched == ordinary;
}

int main() {
  std::printf("Twice the sum of 100000 times 0.1, on %s\n", inlay::deviceName().c_str());
  const bool plain = launchAgrees("NormalSum", Doubler(std::make_shared<NormalSum>()));
  const bool kahan = launchAgrees("KahanSum", Doubler(std::make_shared<KahanSum>()));
  return plain && kahan ? EXIT_SUCCESS : EXIT_FAILURE;
}
