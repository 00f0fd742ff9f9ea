#include "second_source.hpp"

#include <utility>

#include "inlay/inlay.hpp"

namespace {

// bindings_test.cpp has another function of this name.
int adjust(int x) { return x + 1000; }

class Stairs : public Curve {
 public:
  explicit Stairs(int width) : width_(width) {}
  int at(int x) const override { return adjust(x / width_); }

 private:
  int width_;
};

}  // namespace

Polynomial::Polynomial(std::vector<int> coefficients) : coefficients_(std::move(coefficients)) {}

int Polynomial::at(int x) const {
  int value = 0;
  for (const int coefficient : coefficients_) value = value * x + coefficient;
  return value;
}

std::unique_ptr<Curve> makeStairs(int width) { return std::make_unique<Stairs>(width); }

INLAY_ENTRY_POINT int slopeOf(const Curve& curve, int x) { return curve.at(x + 1) - curve.at(x); }
