// What bindings_test.cpp knows of second_source.cpp.
#pragma once

#include <memory>
#include <vector>

struct Curve {
  virtual ~Curve() = default;
  virtual int at(int x) const = 0;
};

class Polynomial : public Curve {
 public:
  explicit Polynomial(std::vector<int> coefficients);
  int at(int x) const override;

 private:
  std::vector<int> coefficients_;
};

/// Its class is in an anonymous namespace.
std::unique_ptr<Curve> makeStairs(int width);

/// An entry point.
int slopeOf(const Curve& curve, int x);
