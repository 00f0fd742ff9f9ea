// What reaches the device, and what comes back.
#include <array>
#include <numeric>
#include <utility>

#include "compare.hpp"

Ints countTo(std::size_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

struct Point {
  char tag;
  double x;
  short y;
  bool operator==(const Point&) const = default;
};

struct Item {
  std::string name;
  int price;
  Ints discounts;
  bool operator==(const Item&) const = default;
};

struct Flags {
  unsigned low : 2;
  unsigned high : 3;
};

class Store {
 public:
  explicit Store(int seed)
      : open_(seed % 2 == 0),
        rate_(seed * 0.5),
        flags_{1, static_cast<unsigned>(seed & 7)},
        level_(-seed),
        corners_{seed, seed + 1, seed + 2},
        rows_{{seed}, {}, {1, 2, 3}},
        points_{{'a', 1.5, 2}, {'b', seed * 1.0, -4}},
        items_{{"a name too long to be stored in the string itself", seed, {1, 2}}, {"b", 20, {}}} {}

  INLAY_ENTRY_POINT double scalars() const {
    return (open_ ? rate_ : -rate_) + flags_.high * 100 + corners_[2] * 1000 + level_ * 10;
  }

  INLAY_ENTRY_POINT void rowSums(Out out) const {
    parallel_for(rows_.size(),
                 [&](std::size_t i) { out[i] = std::accumulate(rows_[i].begin(), rows_[i].end(), 0); });
  }

  INLAY_ENTRY_POINT double moment() const {
    double sum = 0;
    for (const Point& point : points_) sum += point.x * point.y + point.tag;
    return sum;
  }

  INLAY_ENTRY_POINT int bill() const {
    int total = 0;
    for (const Item& item : items_) {
      total += item.price;
      for (const int discount : item.discounts) total -= discount;
    }
    return total;
  }

  void addRow(Ints row) { rows_.push_back(std::move(row)); }

 private:
  bool open_;
  std::string name_ = "never read on the device";
  double rate_;
  Flags flags_;
  int level_ : 5;
  std::array<int, 3> corners_;
  std::vector<Ints> rows_;
  std::vector<Point> points_;
  std::vector<Item> items_;
};

TEST(Members, PrivateScalarsBitFieldsAndArrays) {
  EXPECT_SAME_RESULT(&Store::scalars, Store(5));
  EXPECT_SAME_RESULT(&Store::scalars, Store(6));
}

TEST(Members, NestedVectorsThatGrowBetweenLaunches) {
  Store store(5);
  expectSameOutput<&Store::rowSums>(4, store);
  store.addRow(countTo(50'000));
  expectSameOutput<&Store::rowSums>(4, store);
}

TEST(Members, VectorsOfStructs) { EXPECT_SAME_RESULT(&Store::moment, Store(5)); }

TEST(Members, VectorsOfStructsThatHoldStrings) { EXPECT_SAME_RESULT(&Store::bill, Store(500)); }

struct Simulation {
  virtual ~Simulation() = default;
  virtual void step(int amount) = 0;
};

class Diffusion : public Simulation {
 public:
  void step(int amount) override {
    parallel_for(cells_.size(), [&](std::size_t i) {
      cells_[i] += amount * rate_;
      history_[i] = cells_[i] + history_[i] * 2;
    });
  }
  std::pair<Ints, Ints> state() const { return {cells_, Ints(std::begin(history_), std::end(history_))}; }

 private:
  int rate_ = 3;
  Ints cells_ = {1, 2, 3};
  int history_[4] = {10, 20, 30, 40};
};

INLAY_ENTRY_POINT void advance(Simulation& simulation, int amount) { simulation.step(amount); }

TEST(Members, ElementsOfABoundObjectsVectorAndArrayComeBack) {
  Diffusion ordinary;
  Diffusion launched;
  for (const int amount : {2, 5}) {
    advance(ordinary, amount);
    launch<advance>(launched, amount);
    EXPECT_EQ(launched.state(), ordinary.state());
  }
}

INLAY_ENTRY_POINT void raisePrices(std::vector<Item>& items, int amount) {
  parallel_for(items.size(), [&](std::size_t i) {
    items[i].price += amount;
    for (int& discount : items[i].discounts) discount *= 2;
  });
}

TEST(Outputs, MembersOfElementsComeBackAndTheirStringsSurvive) {
  std::vector<Item> ordinary = {{"a name too long to be stored in the string itself", 1, {2, 3}},
                                {"b", 4, {}}};
  std::vector<Item> launched = ordinary;
  raisePrices(ordinary, 10);
  launch<raisePrices>(launched, 10);
  EXPECT_EQ(launched, ordinary);
}

INLAY_ENTRY_POINT void measure(In values, float& mean, Point& last) {
  int sum = 0;
  for (const int value : values) sum += value;
  mean += static_cast<float>(sum) / static_cast<float>(values.size());
  last.x = values.back();
  last.y = static_cast<short>(values.size());
}

TEST(Outputs, ThroughReferencesToAFloatAndAStruct) {
  std::pair<float, Point> ordinary{100.0f, {'k', 0, 0}};
  std::pair<float, Point> launched = ordinary;
  measure(countTo(4), ordinary.first, ordinary.second);
  launch<measure>(countTo(4), launched.first, launched.second);
  EXPECT_EQ(launched, ordinary);
}

INLAY_ENTRY_POINT Point mirror(Point point, bool flip) {
  if (!flip) return point;
  point.x = -point.x;
  return point;
}

TEST(Outputs, AStructByValue) {
  const Point point{'p', 2.5, 7};
  EXPECT_SAME_RESULT(mirror, point, true);
  EXPECT_SAME_RESULT(mirror, point, false);
}

INLAY_ENTRY_POINT void addOne(In in, Out out) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = in[i] + 1;
}

TEST(Overlaps, SpansAliasAsInTheOrdinaryCall) {
  for (const auto& [from, to] : {std::pair(0, 1), std::pair(3, 0), std::pair(2, 2)}) {
    Ints ordinary = {5, 1, 8, 2, 9, 4, 7, 3};
    Ints launched = ordinary;
    addOne(In(ordinary).subspan(from, 5), Out(ordinary).subspan(to, 5));
    launch<addOne>(In(launched).subspan(from, 5), Out(launched).subspan(to, 5));
    EXPECT_EQ(launched, ordinary);
  }
}

INLAY_ENTRY_POINT void addToAll(const int& amount, Out values) {
  for (int& value : values) value += amount;
}

TEST(Overlaps, AReferenceMayBeAnElementThatIsWritten) {
  Ints ordinary = countTo(5);
  Ints launched = ordinary;
  addToAll(ordinary[2], ordinary);
  launch<addToAll>(launched[2], launched);
  EXPECT_EQ(launched, ordinary);
}

INLAY_ENTRY_POINT void axpy(int a, const int* x, Ints& y) {
  parallel_for(y.size(), [&](std::size_t i) { y[i] += a * x[i]; });
}

TEST(Buffers, StayOnTheDeviceAndStandForSpansVectorsAndPointers) {
  const Ints x = countTo(30'000);
  Ints y(x.size());
  addOne(x, y);
  axpy(3, x.data(), y);

  const inlay::Buffer<int> deviceX(x);
  inlay::Buffer<int> deviceY(x.size());
  launch<addOne>(deviceX, deviceY);
  launch<axpy>(3, deviceX, deviceY);
  EXPECT_EQ(deviceY.toVector(), y);
}

TEST(Pointers, TakeARangeButNoHostPointerOfUnknownExtent) {
  const Ints x = countTo(3);
  Ints y = {10, 20, 30};
  launch<axpy>(2, x, y);
  EXPECT_EQ(y, (Ints{12, 24, 36}));
  EXPECT_THAT(errorOf([&] { launch<axpy>(2, x.data(), y); }),
              AllOf(HasSubstr("axpy.x"), HasSubstr("extents")));
}

struct Node {
  int value;
  const Node* next;
};

INLAY_ENTRY_POINT int digitsOf(const Node* node) {
  int number = 0;
  for (; node != nullptr; node = node->next) number = number * 10 + node->value;
  return number;
}

TEST(Pointers, LeadToOneObjectEach) {
  const Node last{3, nullptr};
  const Node middle{2, &last};
  const Node first{1, &middle};
  EXPECT_SAME_RESULT(digitsOf, &first);
  EXPECT_SAME_RESULT(digitsOf, nullptr);
}

int gain = 2;
namespace {
Ints offsets;
}  // namespace
struct Tuning {
  static inline int limit = 100;
};

INLAY_ENTRY_POINT int amplify(int x) {
  int value = gain * x;
  for (const int offset : offsets) value += offset;
  return value < Tuning::limit ? value : Tuning::limit;
}

TEST(Globals, AreReadAtEachLaunch) {
  EXPECT_SAME_RESULT(amplify, 5);
  gain = 7;
  offsets = {1, 2};
  EXPECT_SAME_RESULT(amplify, 5);
  Tuning::limit = 20;
  EXPECT_SAME_RESULT(amplify, 5);
}

template <class T>
INLAY_ENTRY_POINT T largest(std::span<const T> values) {
  T best = values[0];
  for (const T& value : values) best = value > best ? value : best;
  return best;
}

template <class T, int power>
class Module {
 public:
  explicit Module(T weight) : weight_(weight) {}

  INLAY_ENTRY_POINT T kernel(T x) const {
    for (int i = 0; i < power; ++i) x *= weight_;
    return x;
  }

 private:
  T weight_;
};

// Nothing but the launch instantiates these.
TEST(Templates, AFunctionTemplateHasAKernelForEachLaunchedType) {
  EXPECT_EQ(launch<largest<int>>(Ints{3, 9, 4}), 9);
  EXPECT_EQ(launch<largest<double>>(std::vector{-0.5, -0.25}), -0.25);
}

TEST(Templates, SoHasAMemberOfAClassTemplate) {
  using Cube = Module<float, 3>;
  using Square = Module<long, 2>;
  EXPECT_EQ(launch<&Cube::kernel>(Cube(0.5f), 4.0f), 0.5f);
  EXPECT_EQ(launch<&Square::kernel>(Square(1L << 20), 3), 3L << 40);
}
