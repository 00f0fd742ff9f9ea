// map and reduce, and functions as values.
#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <numeric>
#include <ranges>
#include <set>
#include <source_location>
#include <stdexcept>

#include "beside.hpp"
#include "compare.hpp"

using testing::ElementsAre;
using testing::EndsWith;

struct Shift {
  virtual ~Shift() = default;
  virtual int of(int x) const = 0;
};

struct ShiftBy : Shift {
  explicit ShiftBy(int amount) : amount(amount) {}
  int of(int x) const override { return x + amount; }
  int amount;
};

struct Unbound : Shift {
  int of(int x) const override { return x; }
};

struct Mixed {
  char tag;
  double weight;
  int steps[2];
};

int triple(int x) { return 3 * x; }
int negate(int x) { return -x; }
constexpr auto kHalve = [](int x) { return x / 2; };

TEST(Captures, AreReadAtEachLaunch) {
  Ints values = {1, 2};
  for (int round = 1; round <= 2; ++round) {
    const char small = static_cast<char>(round);
    const double large = 10.0 * round;
    inlay::map(values, [=, &round](int x) { return static_cast<int>(x * large) + small + 1000 * round; });
  }
  EXPECT_THAT(values, ElementsAre(22222, 22422));
}

struct CountsCopies {
  CountsCopies() = default;
  CountsCopies(const CountsCopies& other) : copies(other.copies + 1) {}
  int copies = 0;
};

TEST(Captures, AreCopiedOnce) {
  const CountsCopies counter;
  std::vector<int> values(1);
  inlay::map(values, [counter](int) { return counter.copies; });
  EXPECT_EQ(values[0], 1);
}

TEST(Captures, MayBeInitialised) {
  int calls = 0;
  const int base = 100;
  Ints values = {1, 2};
  inlay::map(values, [first = ++calls, &alias = base, owned = std::make_unique<int>(20)](int x) {
    return x + 1000 * first + alias + *owned;
  });
  EXPECT_THAT(values, ElementsAre(1121, 1122));
  EXPECT_EQ(calls, 1);
}

TEST(Captures, MayBeStructsArraysAndContainers) {
  const Mixed mixed{1, 20.0, {300, 400}};
  const int array[] = {5000, 6000};
  const Ints vector = {70000, 80000};
  const In span = In(vector).subspan(1);
  const std::vector<Ints> nested = {{}, {900000}};
  Ints byValue = {0, 1};
  Ints byReference = {0, 1};
  inlay::map(byValue, [=](int i) {
    return mixed.tag + static_cast<int>(mixed.weight) + mixed.steps[i] + array[i] + vector[i] + span[0] +
           nested[1][0];
  });
  inlay::map(byReference, [&](int i) {
    return mixed.tag + static_cast<int>(mixed.weight) + mixed.steps[i] + array[i] + vector[i] + span[0] +
           nested[1][0];
  });
  EXPECT_THAT(byValue, ElementsAre(1055321, 1066421));
  EXPECT_EQ(byReference, byValue);
}

TEST(Captures, MayBeConstantsThatNeedNoCapture) {
  constexpr int kFactor = 3;
  const int offset = 4;
  static const int kTable[] = {10, 20};
  Ints values = {0, 1};
  inlay::map(values, [=](int x) { return kFactor * x + offset + kTable[x]; });
  EXPECT_THAT(values, ElementsAre(14, 27));
}

TEST(Captures, MayBeOtherCallables) {
  const int amount = 5;
  const AddTo add{amount};
  Ints values = {1, 2};
  inlay::map(values, [&](int x) {
    const auto inner = [&](int y) { return add(y) * x; };
    return inner(kHalve(10));
  });
  EXPECT_THAT(values, ElementsAre(10, 20));
}

void shiftAll(Ints& values, const Shift& reference, const std::shared_ptr<Shift>& shared) {
  const Shift* pointer = &reference;
  inlay::map(values,
             [&reference, shared, pointer](int x) { return reference.of(shared->of(pointer->of(x))); });
}

TEST(Captures, MayBeBoundInterfacesWhichAreChecked) {
  Ints values = {1, 2};
  shiftAll(values, ShiftBy(10), std::make_shared<ShiftBy>(100));
  EXPECT_THAT(values, ElementsAre(121, 122));
  EXPECT_THAT(errorOf([&] { shiftAll(values, ShiftBy(10), std::make_shared<Unbound>()); }),
              AllOf(HasSubstr("shared"), HasSubstr("Unbound"), HasSubstr("ShiftBy")));
}

TEST(Captures, ByValueKeepTheOldElementsOfTheMappedVector) {
  Ints values(1000);
  std::iota(values.rbegin(), values.rend(), 0);
  inlay::map(values, [values](int x) { return values[x]; });
  EXPECT_TRUE(std::ranges::equal(values, std::views::iota(0, 1000)));
}

TEST(Captures, ByReferenceMayBeWritten) {
  Ints values = {2, 0, 1};
  Ints seen(3);
  int total = 0;
  inlay::map(values, [&](int& x) {
    seen[x] = 10 + x;
    inlay::atomic_add(&total, x);
    x = -x;
  });
  EXPECT_THAT(values, ElementsAre(-2, 0, -1));
  EXPECT_THAT(seen, ElementsAre(10, 11, 12));
  EXPECT_EQ(total, 3);
}

template <class T>
class Scaler {
 public:
  explicit Scaler(T factor) : factor_(factor) {}

  void byPointer(std::vector<T>& values) const {
    inlay::map(values, [this](T x) { return scaled(x) + offsets_[1]; });
  }
  void byCopy(std::vector<T>& values) const {
    inlay::map(values, [*this](T x) { return scaled(x) + offsets_[0]; });
  }
  void implicitly(std::vector<T>& values, T extra) {
    inlay::map(values, [&](T x) { return factor_ * x + extra; });
  }

 private:
  T scaled(T x) const { return factor_ * x; }

  T factor_;
  std::vector<T> offsets_ = {1, 2};
};

TEST(Captures, MayBeTheObjectOfAClassTemplate) {
  Ints values = {1, 2};
  Scaler<int> scaler(10);
  scaler.byPointer(values);
  scaler.byCopy(values);
  scaler.implicitly(values, 3);
  EXPECT_THAT(values, ElementsAre(1213, 2213));
  std::vector<double> reals = {1};
  Scaler<double>(0.5).byPointer(reals);
  EXPECT_THAT(reals, ElementsAre(2.5));
}

template <class T, int kTimes>
T addTimes(T start, T step) {
  std::array<T, 1> values = {start};
  inlay::map(values, [=](T x) { return x + kTimes * step; });
  return values[0];
}

int addSize(const auto& unit) {
  Ints values = {100};
  inlay::map(values, [&](int x) { return x + unit + static_cast<int>(sizeof(unit)); });
  return values[0];
}

template <class T>
int widthOf() {
  Ints values = {0};
  inlay::map(values, [](int) { return static_cast<int>(sizeof(T)); });
  return values[0];
}

TEST(Lambdas, HaveAKernelForEachInstanceOfTheirTemplate) {
  EXPECT_EQ((addTimes<int, 2>(1, 10)), 21);
  EXPECT_EQ((addTimes<int, -3>(1, 10)), -29);
  EXPECT_EQ((addTimes<float, 2>(1, 0.25f)), 1.5f);
  EXPECT_EQ(addSize(char{1}), 102);
  EXPECT_EQ(addSize(short{1}), 103);
  EXPECT_EQ(widthOf<char>(), 1);
  EXPECT_EQ(widthOf<double>(), 8);
}

TEST(Lambdas, MayBeGenericOrInsideAGenericOne) {
  const auto addTo = [](auto& values, auto step) { inlay::map(values, [step](auto x) { return x + step; }); };
  Ints values = {1};
  std::vector<double> reals = {1};
  addTo(values, 2);
  addTo(reals, 0.5);
  EXPECT_THAT(values, ElementsAre(3));
  EXPECT_THAT(reals, ElementsAre(1.5));
}

#define TWICE(statement) \
  statement;             \
  statement

TEST(Lambdas, MayBeInMacroArguments) {
  Ints values = {1, 2, 3};
  const int modulus = values[2] + 2;
  EXPECT_EQ(inlay::reduce(values, 0, [modulus](int a, int b) { return (a + b) % modulus; }), 1);
  TWICE(inlay::map(values, [&](int x) { return x * modulus; }));
  EXPECT_THAT(values, ElementsAre(25, 50, 75));
}

TEST(Lambdas, KeepTheirFileAndLines) {
  Ints values = {1, 2};
  const int limit = values[0];
  const unsigned line = std::source_location::current().line();
  const std::string error = errorOf([&] {
    inlay::map(values, [=](int x) {
      if (x > limit) throw std::range_error("too large");
      return x;
    });
  });
  EXPECT_EQ(std::source_location::current().line(), line + 7);
  EXPECT_THAT(std::source_location::current().file_name(), EndsWith("algorithms_test.cpp"));
  EXPECT_THAT(error, HasSubstr("algorithms_test.cpp:" + std::to_string(line + 3)));
}

TEST(Map, TakesNamedOperations) {
  Ints values = {2, 4};
  const auto local = [](int x) { return x + 1; };
  inlay::map(values, kHalve);
  inlay::map(values, local);
  inlay::map(values, std::negate<>());
  addInHeader(values, 10);
  EXPECT_THAT(values, ElementsAre(8, 7));
  inlay::map(values, triple);
  inlay::map(values, &negate);
  EXPECT_THAT(values, ElementsAre(-24, -21));
}

TEST(Map, TakesAnySizedRange) {
  std::list<int> list = {1, 2};
  std::deque<int> deque(1000, 1);
  int array[] = {1, 2, 3, 4};
  Ints empty;
  inlay::map(list, AddTo{1});
  inlay::map(deque, AddTo{1});
  inlay::map(array, AddTo{1});
  inlay::map(Out(array).last(1), AddTo{10});
  inlay::map(array | std::views::reverse | std::views::drop(2), AddTo{100});
  inlay::map(empty, AddTo{1});
  EXPECT_THAT(list, ElementsAre(2, 3));
  EXPECT_EQ(deque, std::deque<int>(1000, 2));
  EXPECT_THAT(array, ElementsAre(102, 103, 4, 15));

  inlay::map(std::views::iota(0, 2), list, AddTo{5});
  EXPECT_THAT(list, ElementsAre(5, 6));
  inlay::map(std::set{9, 7}, list, AddTo{1});
  EXPECT_THAT(list, ElementsAre(8, 10));
}

TEST(Map, TakesElementsOfALocalType) {
  struct Cell {
    int value;
  };
  std::vector<Cell> cells = {{1}};
  const Cell step = {static_cast<int>(cells.size())};
  inlay::map(cells, [=](Cell cell) { return Cell{cell.value + step.value}; });
  EXPECT_EQ(cells[0].value, 2);
}

TEST(Map, TakesPackedBools) {
  std::vector<bool> flags(3);
  inlay::map(Ints{1, 2, 3}, flags, [](int x) { return x % 2 == 1; });
  inlay::map(flags, std::logical_not<>());
  EXPECT_THAT(flags, ElementsAre(false, true, false));
  EXPECT_EQ(inlay::reduce(flags, 10, std::plus<>()), 11);
}

TEST(Map, TakesBuffers) {
  inlay::Buffer<int> buffer(Ints{1, 2});
  inlay::Buffer<int> other(2);
  inlay::map(buffer, AddTo{1});
  inlay::map(std::as_const(buffer), other, AddTo{10});
  EXPECT_THAT(other.toVector(), ElementsAre(12, 13));
  EXPECT_EQ(inlay::reduce(other, 0, std::plus<>()), 25);
}

TEST(Map, MayWriteItsInputButNeedsEqualLengths) {
  Ints values = {1, 2};
  inlay::map(values, values, AddTo{1});
  EXPECT_THAT(values, ElementsAre(2, 3));
  EXPECT_THAT(errorOf([&] { inlay::map(Ints(3), values, AddTo{1}); }), AllOf(HasSubstr("3"), HasSubstr("2")));
}

TEST(Map, RefusesRangesThatOverlapInPart) {
  Ints values = {1, 2, 3, 4};
  const Out all = values;
  EXPECT_THAT(errorOf([&] { inlay::map(all.first(3), all.last(3), AddTo{1}); }),
              HasSubstr("overlap in part"));
  inlay::map(all.first(2), all.last(2), AddTo{10});
  EXPECT_THAT(values, ElementsAre(1, 2, 11, 12));
}

/// x -> scale * x + offset. Composing these is associative, but not commutative.
struct Affine {
  std::uint32_t scale;
  std::uint32_t offset;
  bool operator==(const Affine&) const = default;
};

struct Compose {
  Affine operator()(Affine f, Affine g) const { return {g.scale * f.scale, g.scale * f.offset + g.offset}; }
};

TEST(Reduce, KeepsTheOrderAndUsesInitOnce) {
  for (const unsigned count : {0, 1, 2, 255, 256, 257, 65'535, 65'536, 65'537, 140'001}) {
    std::vector<Affine> maps(count);
    for (unsigned i = 0; i < count; ++i) maps[i] = {2 * i + 3, i * i + 1};
    const Affine init{7, 11};
    EXPECT_EQ(inlay::reduce(maps, init, Compose()),
              std::accumulate(maps.begin(), maps.end(), init, Compose()))
        << count;
  }
}

TEST(Reduce, WorksInTheTypeOfInit) {
  const std::list<int> values(1000, 2'000'000'000);
  EXPECT_EQ(inlay::reduce(values, 1LL, std::plus<>()), 2'000'000'000'001);
}

TEST(Reduce, GivesTheSameBitsOnEveryRun) {
  std::vector<float> values(200'000);
  inlay::Random random(3);
  for (float& value : values) value = random.uniform_float();
  const auto sum = [&] { return inlay::reduce(values, 0.0f, std::plus<>()); };
  const float first = sum();
  EXPECT_NEAR(first, std::accumulate(values.begin(), values.end(), 0.0), 0.5);
  for (int run = 0; run < 5; ++run) EXPECT_EQ(sum(), first);
}

using Function = std::function<int(int)>;
using Pointer = int (*)(int);

struct Named {
  Function function;
};
struct Functor {
  Function function;
};
struct Variable {
  Function function;
};
struct Listed {
  Function function;
};

template <class Holder>
INLAY_ENTRY_POINT int apply(const Holder& holder, int x) {
  return holder.function(x);
}

INLAY_ENTRY_POINT int applyPath(const Functor& holder, int x) { return holder.function(x); }
INLAY_ENTRY_POINT int applyTwice(const Function& function, int x) { return function(function(x)); }

TEST(StdFunction, IsBoundByMemberOrPath) {
  EXPECT_EQ(launch<apply<Named>>({triple}, 4), 12);
  EXPECT_EQ(launch<apply<Named>>({negate}, 4), -4);
  EXPECT_EQ(launch<apply<Functor>>({AddTo{5}}, 4), 9);
  EXPECT_EQ(launch<apply<Variable>>({kHalve}, 4), 2);
  EXPECT_EQ(launch<applyPath>({negate}, 4), -4);
  EXPECT_EQ(launch<applyTwice>(AddTo{5}, 4), 14);
}

TEST(StdFunction, MayBeOneOfAList) {
  for (const Listed& holder : {Listed{triple}, Listed{AddTo{5}}, Listed{kHalve}}) {
    EXPECT_SAME_RESULT(apply<Listed>, holder, 8);
  }
}

TEST(StdFunction, IsCheckedAtLaunch) {
  EXPECT_THAT(errorOf([] { launch<apply<Functor>>({triple}, 1); }), HasSubstr("AddTo"));
  EXPECT_THAT(errorOf([] { launch<applyPath>({triple}, 1); }), HasSubstr("negate"));
  EXPECT_THAT(errorOf([] { launch<apply<Listed>>({negate}, 1); }), HasSubstr("holder.function"));
  EXPECT_THAT(errorOf([] { launch<apply<Variable>>({[](int x) { return x; }}, 1); }),
              HasSubstr("holder.function"));
  EXPECT_THAT(errorOf([] { launch<apply<Functor>>({}, 1); }), HasSubstr("holder.function"));
}

template <class T>
class Pipeline {
 public:
  void add(std::function<T(T)> stage) { stages_.push_back(std::move(stage)); }

  INLAY_ENTRY_POINT T run(T x) const {
    for (const auto& stage : stages_) x = stage(x);
    return x;
  }

 private:
  std::vector<std::function<T(T)>> stages_;
};

TEST(StdFunction, ResolvesToTheOnlyLambdaOfItsType) {
  Pipeline<double> pipeline;
  pipeline.add([](double x) { return x * x; });
  EXPECT_EQ(launch<&Pipeline<double>::run>(pipeline, 1.5), 2.25);
}

TEST(StdFunction, MayBeAnythingThatTheSourcesConvert) {
  Pipeline<short> pipeline;
  pipeline.add([](short x) { return static_cast<short>(x + 1); });
  pipeline.add([](auto x) { return static_cast<short>(x * x); });
  pipeline.add(AddTo{7});
  pipeline.add(triple);
  pipeline.add(AddTo{-1});
  EXPECT_EQ(launch<&Pipeline<short>::run>(pipeline, 2), 47);
}

struct Pointers {
  Pointer first;
  Pointer second;
  INLAY_ENTRY_POINT int run(int x) const { return second(first ? first(x) : x); }
};

INLAY_ENTRY_POINT float callPointer(float (*function)(float), float x) { return function(x); }

TEST(FunctionPointer, IsBoundAndChecked) {
  for (const Pointer first : {&triple, &negate, +kHalve}) {
    EXPECT_SAME_RESULT(&Pointers::run, (Pointers{first, negate}), 10);
  }
  EXPECT_THAT(errorOf([] { launch<&Pointers::run>({triple, triple}, 1); }), HasSubstr("second"));
  EXPECT_EQ(launch<callPointer>([](float x) { return x / 4; }, 1), 0.25f);
}

template <class T>
struct Listing {
  INLAY_ENTRY_POINT int size() const { return sizeof(T); }
};

TEST(TemplateEntryPoint, IsInstantiatedByALaunchOrTheConfiguration) {
  EXPECT_EQ(launch<&Listing<char>::size>({}), 1);
  EXPECT_EQ(launch<&Listing<long>::size>({}), 8);
}
