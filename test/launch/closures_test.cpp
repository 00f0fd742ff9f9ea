// std::functions that the host has made from lambdas with captures.
#include "closures.hpp"

#include <map>
#include <memory>

#include "compare.hpp"

INLAY_ENTRY_POINT void sample(const Curve& curve, Out out) {
  parallel_for(static_cast<int>(out.size()), [&](int i) { out[i] = static_cast<int>(100 * curve(i)); });
}

TEST(Closures, CaptureValuesReferencesAndContainers) {
  const int power = 2;
  char small = 3;
  double large = 0.5;
  const std::vector<double> table = {1, 2, 4};
  const auto shared = std::make_shared<std::map<int, int>>(std::map<int, int>{{0, 5}, {1, 6}});
  const Curve byValue = [=](double x) { return power * large * x + small + table[1] + shared->at(1); };
  const Curve byReference = [&, small](double x) { return table[2] * x + large + small; };
  large = 8;
  ++small;
  expectSameOutput<sample>(5, byValue);
  expectSameOutput<sample>(5, byReference);
}

TEST(Closures, MayBeCapturedByTheOperationOfAMap) {
  Ints values = {1, 2};
  const auto times = [factor = values[1]](int x) { return factor * x; };
  inlay::map(values, [&](int x) { return times(x) + 1; });
  EXPECT_EQ(values, (Ints{3, 5}));
}

template <class Number>
Curve polynomial(Number a, char b, double c) {
  return [=](double x) { return (a * x + b) * x + c; };
}

struct Wave {
  double height = 3;
  [[nodiscard]] Curve curve(int shift) const {
    const auto moved = [shift](double x) { return x + shift; };
    return [this, moved](double x) { return height * moved(x); };
  }
};

TEST(Closures, ComeFromTemplatesMembersAndHeaders) {
  const Wave wave;
  expectSameOutput<sample>(
      5, sumOf(polynomial(2, 3, 4), sumOf(polynomial(0.5, 6, 7), sumOf(line(2, 5), wave.curve(1)))));
}
