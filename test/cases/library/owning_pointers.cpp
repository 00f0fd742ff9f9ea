// Smart pointers and std::functions that device code makes: the last owner destroys the object.
// config: heap_per_thread: 2048
#include <inlay/inlay.hpp>

#include <functional>
#include <memory>
#include <vector>

struct Law {
  virtual ~Law() = default;
  virtual int at(int x) const = 0;
  virtual std::unique_ptr<Law> clone() const = 0;
};
struct Ramp : Law {
  long long* log;
  int slope;
  Ramp(long long* log, int slope) : log(log), slope(slope) {}
  ~Ramp() override { *log = (*log * 10 + slope) % 1000000007; }
  int at(int x) const override { return slope * x; }
  std::unique_ptr<Law> clone() const override { return std::make_unique<Ramp>(log, slope + 1); }
};
struct Sum : Law {
  std::shared_ptr<const Law> left, right;
  Sum(std::shared_ptr<const Law> left, std::shared_ptr<const Law> right) : left(std::move(left)), right(std::move(right)) {}
  int at(int x) const override { return left->at(x) + right->at(x); }
  std::unique_ptr<Law> clone() const override { return std::unique_ptr<Law>(new Sum(*this)); }
};

int integrate(const std::function<int(int)>& f) { return f ? f(1) + f(2) : -1; }
std::function<int(int)> adding(int offset) {
  return [offset](int x) { return x + offset; };
}
int negated(int x) { return -x; }

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int round = 0; round < 100; ++round) {
    std::shared_ptr<Law> one = std::make_shared<Ramp>(&out[0], round % 7);
    std::shared_ptr<Law> sum = std::make_shared<Sum>(one, one->clone());
    std::unique_ptr<Law> copy = sum->clone();
    one = nullptr;
    sum.reset();
    out[1] += copy->at(round) + (one == sum);
    one = std::move(copy);
    out[2] += !copy + (std::dynamic_pointer_cast<Sum>(one) != nullptr) + 2 * !std::dynamic_pointer_cast<Ramp>(one);
  }

  std::vector<std::unique_ptr<Law>> laws;
  for (int i = 1; i < 5; ++i) laws.push_back(std::make_unique<Ramp>(&out[3], i));
  laws[0].reset(new Ramp(&out[3], 9));
  laws[1].swap(laws[2]);
  delete laws[3].release();
  laws.pop_back();
  for (const auto& law : laws) out[4] = out[4] * 10 + law->at(1);

  const auto numbers = std::make_unique<int[]>(out[31] + 3);
  numbers[1] = 4;
  out[5] = numbers[0] + numbers[1];

  const int scale = numbers[1];
  std::function<int(int)> f;
  out[6] = integrate(f) + integrate([&](int x) { return scale * x; });
  f = adding(10);
  const std::function<int(int)> g = f;
  f = negated;
  out[7] = 100 * integrate(g) + integrate(f);

  const std::function<int()> next = [count = scale]() mutable { return ++count; };
  next();
  out[8] = next();
}
