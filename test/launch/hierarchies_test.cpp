// Closed sets of classes with several bases, of parts of other objects, and of functions.
#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <utility>

#include "compare.hpp"

constexpr int kMillion = 1'000'000;

namespace cells {

struct Cell {
  virtual ~Cell() = default;
  virtual unsigned apply(unsigned x) const = 0;
  const Cell* next = nullptr;
};

struct Add : Cell {
  explicit Add(unsigned amount) : amount(amount) {}
  unsigned apply(unsigned x) const override { return x + amount; }
  unsigned amount;
};

struct Triple : Cell {
  unsigned apply(unsigned x) const override { return 3 * x; }
};

INLAY_ENTRY_POINT unsigned walk(const Cell& first) {
  unsigned x = first.apply(1);
  for (const Cell* cell = first.next; cell != nullptr && cell != &first; cell = cell->next)
    x = cell->apply(x);
  return x;
}

TEST(Cycles, KeepTheirShape) {
  Add a(5);
  Triple b;
  Add c(7);
  a.next = &a;
  EXPECT_EQ(launch<walk>(a), 6U);
  a.next = &b;
  b.next = &c;
  c.next = &a;
  EXPECT_EQ(launch<walk>(a), 25U);
  EXPECT_EQ(launch<walk>(b), 15U);
}

TEST(Size, AChainAMillionDeep) {
  std::deque<Add> adds;
  std::vector<Triple> triples(kMillion / 2);
  const Cell* first = nullptr;
  for (Triple& triple : triples) {
    triple.next = first;
    adds.emplace_back(adds.size()).next = &triple;
    first = &adds.back();
  }
  EXPECT_SAME_RESULT(walk, *first);
}

}  // namespace cells

namespace bases {

struct Named {
  virtual ~Named() = default;
  virtual int name() const { return initial; }
  char initial = 'n';
};

struct Sized {
  virtual ~Sized() = default;
  virtual int size() const = 0;
  double margin = 2;
};

struct Box : Named, Sized {
  int size() const override { return side + name(); }
  int side = 10;
};

struct Bag : Sized, Named {
  int name() const override { return initial + static_cast<int>(margin); }
  int size() const override { return volume; }
  alignas(32) short volume = 20;
};

struct Crate : Box {
  int name() const override { return Box::name() + side; }
};

struct Gap : Sized {
  int size() const override { return -1; }
};

INLAY_ENTRY_POINT void cross(const std::vector<const Named*>& names, const std::vector<const Sized*>& sizes,
                             Out out) {
  int next = 0;
  for (const Sized* sized : sizes) {
    const auto* named = dynamic_cast<const Named*>(sized);
    const auto* box = dynamic_cast<const Box*>(sized);
    out[next++] = sized->size() + 1000 * static_cast<int>(sized->margin);
    out[next++] = named != nullptr ? named->name() + 1000 * named->initial : -1;
    out[next++] = box != nullptr ? box->side + box->size() : -1;
    for (const Named* other : names) {
      out[next++] = (other == named) + 2 * (dynamic_cast<const Sized*>(other) == sized) + 4 * (other == box) +
                    8 * other->name();
    }
  }
}

TEST(Inheritance, AnObjectIsOneThroughEitherBase) {
  const Named plain;
  Box box;
  Bag bag;
  Crate crate;
  const Gap gap;
  box.initial = 'b';
  bag.margin = 5;
  crate.side = 30;
  crate.margin = 7;
  expectSameOutput<cross>(28, std::vector<const Named*>{&crate, &plain, &bag, &box},
                          std::vector<const Sized*>{&box, &bag, &gap, &crate});
}

struct Root {
  virtual ~Root() = default;
  virtual int weight() const = 0;
  int id = 0;
};

struct Left : virtual Root {
  int weight() const override { return left + id; }
  int left = 10;
};

struct Right : virtual Root {
  virtual int balance() const { return weight() - right; }
  short right = 200;
};

struct Diamond : Left, Right {
  int balance() const override { return Right::balance() * own; }
  int own = 3;
};

struct Leaning : Right {
  int weight() const override { return right * id; }
};

INLAY_ENTRY_POINT void weigh(const std::vector<const Root*>& roots, const Right& chosen, Out out) {
  parallel_for(roots.size(), [&](std::size_t i) {
    const Root* root = roots[i];
    const auto* left = dynamic_cast<const Left*>(root);
    const auto* right = dynamic_cast<const Right*>(root);
    out[4 * i] = root->weight() + 10'000 * root->id;
    out[4 * i + 1] = left != nullptr ? left->left + left->id : -1;
    out[4 * i + 2] = right != nullptr ? right->balance() + right->id : -1;
    out[4 * i + 3] = (root == &chosen) + 2 * (right == &chosen) + 4 * chosen.id;
  });
}

TEST(Inheritance, AVirtualBaseIsFoundFromEachSide) {
  Left left;
  Diamond diamond;
  Leaning leaning;
  left.id = 1;
  diamond.id = 2;
  diamond.left = 40;
  leaning.id = 3;
  const std::vector<const Root*> roots = {&left, &diamond, &leaning};
  expectSameOutput<weigh>(12, roots, diamond);
  expectSameOutput<weigh>(12, roots, leaning);
}

}  // namespace bases

namespace animals {

struct Animal {
  virtual ~Animal() = default;
  virtual const Animal* mate() const { return this; }
  virtual int legs() const { return 4; }
  virtual int steps(int strides = 2) const { return strides * legs() + age; }
  int age = 1;
};

struct Ringed {
  virtual ~Ringed() = default;
  int ring = 77;
};

struct Bird : Ringed, Animal {
  const Bird* mate() const override { return partner; }
  int legs() const override { return 2; }
  const Bird* partner = nullptr;
};

struct Swan final : Bird {
  int steps(int strides) const override { return Bird::steps(strides) + ring; }
};

template <int kLegs>
struct Bug : Animal {
  int legs() const override { return kLegs; }
};

INLAY_ENTRY_POINT void meet(const std::vector<const Animal*>& animals, Out out) {
  parallel_for(animals.size(), [&](std::size_t i) {
    const Animal* mate = animals[i]->mate();
    const auto* bird = dynamic_cast<const Bird*>(animals[i]);
    constexpr auto kSteps = &Animal::steps;
    out[3 * i] = animals[i]->steps() + 1000 * (animals[i]->*kSteps)(5);
    out[3 * i + 1] = mate != nullptr ? 2 * mate->steps(1) + (mate->mate() == animals[i]) : -1;
    out[3 * i + 2] = bird != nullptr && bird->mate() != nullptr ? bird->mate()->ring : -1;
  });
}

TEST(Inheritance, BodiesAreInheritedAndResultsCovariant) {
  const Animal dog;
  const Bird single;
  Bird goose;
  Swan swan;
  const Bug<6> ant;
  const Bug<8> spider;
  goose.partner = &swan;
  swan.partner = &goose;
  swan.ring = 500;
  goose.age = 9;
  expectSameOutput<meet>(18, std::vector<const Animal*>{&dog, &single, &goose, &swan, &ant, &spider});
}

}  // namespace animals

namespace parts {

struct Part {
  virtual ~Part() = default;
  virtual int mass() const = 0;
  virtual const Part* inner() const { return nullptr; }
};

namespace {

struct Bolt final : Part {
  int mass() const override { return grams; }
  int grams = 5;
};

class Bracket : public Part {
 public:
  Bracket() { bolts_[1].grams = 8; }
  int mass() const override { return bolts_[0].mass() + bolts_[1].mass(); }
  const Part* inner() const override { return bolts_; }
  const Part* spare() const { return &bolts_[1]; }

 private:
  Bolt bolts_[2];
};

}  // namespace

INLAY_ENTRY_POINT void inspect(const std::vector<const Part*>& parts, Out out) {
  parallel_for(parts.size(), parts.size(), [&](std::size_t i, std::size_t j) {
    const Part* inner = parts[i]->inner();
    out[i * parts.size() + j] = (parts[i] == parts[j]) + 2 * (inner != nullptr ? inner : parts[j])->mass();
  });
}

TEST(Pointers, MayLeadToAMemberOfAnotherObject) {
  const Bracket bracket;
  const Bolt loose;
  expectSameOutput<inspect>(16, std::vector<const Part*>{bracket.inner(), &bracket, &loose, bracket.spare()});
}

struct Cover : Part {
  int mass() const override { return 3; }
};

struct Sealed : private Cover {
  const Part* asPart() const { return this; }
};

INLAY_ENTRY_POINT int pry(const Part* part) {
  return 2 * (dynamic_cast<const Sealed*>(part) != nullptr) + (dynamic_cast<const Cover*>(part) != nullptr);
}

TEST(Casts, DoNotPassAPrivateBase) {
  const Sealed sealed;
  EXPECT_SAME_RESULT(pry, sealed.asPart());
}

}  // namespace parts

namespace steps {

struct Step {
  virtual ~Step() = default;
  virtual void advance() = 0;
};

struct Counter : Step {
  explicit Counter(int& count) : count(count) {}
  void advance() override { ++count; }
  int& count;
};

struct Doubler : Step {
  void advance() override {
    for (int& value : values) value *= 2;
  }
  Ints values = {1, 2, 3};
};

INLAY_ENTRY_POINT void advanceAll(const std::vector<Step*>& steps) {
  for (Step* step : steps) step->advance();
}

TEST(Writes, ThroughObjectsOfASetComeBack) {
  int count = 0;
  Counter first(count);
  Counter second(count);
  Doubler doubler;
  launch<advanceAll>(std::vector<Step*>{&first, &doubler, &second, &doubler, &first});
  EXPECT_EQ(count, 3);
  EXPECT_EQ(doubler.values, (Ints{4, 8, 12}));
}

}  // namespace steps

namespace calls {

using Pointer = int (*)(int);
using Callable = std::function<int(int)>;
using Binary = std::function<int(int, int)>;

int twice(int x) { return 2 * x; }
int square(int x) { return x * x; }
int cube(int x) { return x * x * x; }
int successor(int x) { return x + 1; }
long halve(long x) { return x / 2; }
constexpr auto negated = [](int x) { return -x; };

struct Offset {
  int amount;
  int operator()(int x) const { return x + amount; }
};

template <class Function>
INLAY_ENTRY_POINT void callEach(const std::vector<Function>& functions, Out out) {
  parallel_for(functions.size(), [&](std::size_t i) { out[i] = functions[i] ? functions[i](7) : -1; });
}

TEST(Functions, PointersFormASet) {
  expectSameOutput<callEach<Pointer>>(5, std::vector<Pointer>{square, nullptr, twice, negated, square});
  Ints out(2);
  EXPECT_THAT(errorOf([&] { launch<callEach<Pointer>>(std::vector<Pointer>{twice, successor}, out); }),
              HasSubstr("functions[1]"));
}

TEST(Functions, FunctorsLambdasAndFunctionsFormASet) {
  expectSameOutput<callEach<Callable>>(5, std::vector<Callable>{Offset{3}, twice, {}, negated, Offset{-9}});
  Ints out(2);
  EXPECT_THAT(errorOf([&] { launch<callEach<Callable>>(std::vector<Callable>{twice, successor}, out); }),
              HasSubstr("functions[1]"));
  EXPECT_THAT(errorOf([&] { launch<callEach<Callable>>(std::vector<Callable>{std::negate<>()}, out); }),
              HasSubstr("negate"));
}

INLAY_ENTRY_POINT int identify(Pointer function) {
  const Pointer chosen = function != nullptr ? function : cube;
  return 10 * chosen(3) + (chosen == twice) + 2 * (chosen == cube);
}

TEST(Functions, FromTheHostCompareWithThoseThatTheKernelNames) {
  for (const Pointer function : std::array<Pointer, 3>{twice, square, nullptr}) {
    EXPECT_SAME_RESULT(identify, function);
  }
}

struct Row {
  std::array<Pointer, 2> functions;
};

INLAY_ENTRY_POINT int useRow(const Row& row) { return row.functions[0](row.functions[1](3)); }

TEST(Functions, InAStdArrayAreBoundByItsName) {
  EXPECT_EQ(launch<useRow>(Row{{twice, square}}), 18);
  EXPECT_THAT(errorOf([] { launch<useRow>(Row{{twice, negated}}); }), HasSubstr("row.functions[1]"));
}

short same(short x) { return x; }

struct Stateless {
  std::function<short(short)> function;
};

INLAY_ENTRY_POINT short useStateless(const Stateless& holder) { return holder.function(4); }

TEST(Functions, ShareASetWithFunctorsThatHaveNoState) {
  EXPECT_EQ(launch<useStateless>(Stateless{same}), 4);
  EXPECT_EQ(launch<useStateless>(Stateless{std::negate<>()}), -4);
}

struct Table {
  long (*open)(long);
  Binary join;
};

INLAY_ENTRY_POINT int useTable(const Table& table) { return table.join(static_cast<int>(table.open(20)), 3); }

TEST(Functions, AWildcardFindsThoseThatTheSourcesUse) {
  EXPECT_EQ(launch<useTable>(Table{halve, std::minus<>()}), 7);
  EXPECT_EQ(launch<useTable>(Table{[](long x) { return x + 1; }, [](int a, int b) { return a * b; }}), 63);
  EXPECT_EQ(launch<useTable>(Table{halve, [](int a, int b) { return a % b; }}), 1);
}

}  // namespace calls
