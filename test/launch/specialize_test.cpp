// Kernels that are made for the live objects.
#include <algorithm>
#include <thread>

#include "specializing.hpp"

TEST(Specialize, FlattensATreeAndNamesItsObjects) {
  EXPECT_THAT(expectSame(*tree(3)),
              AllOf(isFlat(), HasSubstr("term.left.right.left\n"), HasSubstr("terms.hpp:")));
}

TEST(Specialize, KeepsFloatingPointValuesOutOfTheText) {
  EXPECT_EQ(expectSame(*tree(3, 2)), expectSame(*tree(3, 16)));
}

TEST(Specialize, FoldsNullMembersAndFlags) {
  const TermPtr inner = make<Optional>(TermPtr(), Mode::Negated, false);
  EXPECT_THAT(expectSame(*make<Optional>(inner, Mode::Squared, false)),
              AllOf(isFlat(), Not(HasSubstr("4242")), Not(HasSubstr("if (inner"))));
  EXPECT_THAT(expectSame(*make<Optional>(inner, Mode::Plain, true)), HasSubstr("4242"));
}

TEST(Specialize, UnrollsAShortList) {
  std::vector<TermPtr> parts = offsets(9);
  parts[4] = make<Folded>(offsets(3));
  parts[5] = nullptr;
  parts[6] = make<Total>(std::vector<TermPtr>());
  EXPECT_THAT(expectSame(*make<Total>(parts)), AllOf(isFlat(), HasSubstr("term.parts[4].parts[2]")));
}

TEST(Specialize, FollowsAChoiceBetweenObjects) {
  EXPECT_THAT(expectSame(*make<Either>(tree(1), make<Offset>(3))), isFlat());
  EXPECT_THAT(expectSame(*make<Picked>(offsets(5))),
              AllOf(Not(HasSubstr("switch")), Not(HasSubstr("frames"))));
}

TEST(Specialize, GivesASharedNodeOneFunction) {
  TermPtr shared = make<Offset>(1);
  for (int level = 0; level < 60; ++level) shared = make<Branching>(shared, shared);
  const std::string text = expectSame(*shared);
  EXPECT_THAT(text, isFlat());
  EXPECT_LT(text.size(), 60U * 500);
}

TEST(Specialize, RunsCycles) {
  for (const int length : {1, 2, 3000}) {
    std::vector<Link> ring;
    ring.reserve(length);
    for (int i = 0; i < length; ++i) ring.emplace_back(i % 7 + 1);
    for (int i = 0; i < length; ++i) ring[i].next = &ring[(i + 1) % length];
    EXPECT_LT(expectSame(ring[0]).size(), 20000U);
  }
}

TEST(Specialize, LeavesALongListAsDataOfTheClassesInIt) {
  const std::string text = expectSame(*make<Sum>(tree(1), make<Total>(offsets(1000000))), 4);
  EXPECT_THAT(text, AllOf(HasSubstr("case Kind::Offset"), Not(HasSubstr("case Kind::Sum")),
                          Not(HasSubstr("frames")), HasSubstr("term.left.right")));
}

TEST(Specialize, LeavesALargeTreeAsData) {
  const std::string text = expectSame(*make<Sum>(make<Offset>(5), tree(17)), 4);
  EXPECT_THAT(
      text, AllOf(HasSubstr("case Kind::Sum"), Not(HasSubstr("case Kind::Total")), HasSubstr("term.left\n")));
  EXPECT_LT(text.size(), 20000U);
}

TEST(Specialize, ReadsTheLibrarysClasses) {
  Mixed mixed;
  mixed.shape = [gain = 3](int x) { return gain * x; };
  mixed.number = 2.5f;
  mixed.table = {{1, 10}, {3, 30}};
  EXPECT_THAT(expectSame(mixed), Not(HasSubstr("switch")));
  mixed.shape = [](int x) { return -x; };
  mixed.number = 7;
  mixed.extra = 9;
  mixed.divisor = 4;
  expectSame(mixed);
}

TEST(Specialize, NamesTheOriginalLineOfAFailure) {
  const auto kernel = specialize<tabulate>(*make<Sum>(make<Offset>(1), make<Checked>(5)));
  Ints out(9);
  EXPECT_THAT(errorOf([&] { kernel(out); }),
              AllOf(HasSubstr("terms.hpp:" + std::to_string(Checked::kLine)), HasSubstr("too large")));
  EXPECT_THAT(errorOf([&] { specialize<tabulate> (*make<Sum>(TermPtr(), TermPtr()))(out); }),
              HasSubstr("null"));
}

TEST(Specialize, OwnsWhatItNeeds) {
  Ints ordinary(9);
  TermPtr term = make<Total>(offsets(500));
  tabulate(*term, ordinary);
  auto original = std::optional(specialize<tabulate>(*term));
  term = make<Total>(offsets(400));
  const auto copy = *original;
  original.reset();
  std::vector<Ints> results(4, Ints(9));
  std::vector<std::jthread> threads;
  threads.reserve(results.size());
  for (Ints& result : results) threads.emplace_back([&] { copy(result); });
  threads.clear();
  EXPECT_THAT(results, testing::Each(ordinary));
}

TEST(Specialize, KeepsKernelsWithOneTextApart) {
  const auto doubles = specialize<tabulate>(Scaled(2));
  const auto triples = specialize<tabulate>(Scaled(3));
  const auto check = [](const auto& kernel, int expected) {
    Ints out(3);
    for (int i = 0; i < 50; ++i) {
      kernel(out);
      ASSERT_EQ(out[2], expected);
    }
  };
  const std::jthread other([&] { check(doubles, 4); });
  check(triples, 6);
}

TEST(Specialize, TakesAGridOrAStreamFirst) {
  inlay::Stream stream;
  inlay::Buffer<int> buffer(3);
  Ints out(3);
  specialize<tabulate>(Scaled(2))(stream, buffer).wait();
  buffer.download(std::span(out));
  EXPECT_EQ(out, Ints({0, 2, 4}));
  specialize<tabulate>(Scaled(3))(inlay::Grid{2, 32}, out);
  EXPECT_EQ(out, Ints({0, 3, 6}));
  const auto later = specialize<tabulate>(Scaled(4)).on(stream);
  later(out).wait();
  EXPECT_EQ(out, Ints({0, 4, 8}));
}

TEST(Specialize, IsVerified) {
  Scaled term(2);
  const auto kernel = specialize<tabulate>(term);
  Ints out(5);
  EXPECT_TRUE(inlay::verify<tabulate>(kernel, term, out));
  term.by = 3;
  EXPECT_EQ(inlay::verify<tabulate>(kernel, inlay::Tolerance{}, term, out).differences, 4U);
}

INLAY_ENTRY_POINT int series(int steps, float gain, bool isNegated, std::span<const float> weights,
                             int first) {
  int total = 0;
  while (steps-- > 0) total += first + steps;
  for (const float weight : weights) total += static_cast<int>(gain * weight);
  return isNegated ? -total : total;
}

TEST(Specialize, TakesNumbersAndArrays) {
  for (const size_t count : {3, 100}) {
    std::vector<float> weights(count, 1.5f);
    const int expected = series(4, 2, true, weights, 9);
    const auto kernel = specialize<series>(4, 2, true, weights);
    const auto ofBuffer = specialize<series>(4, 2, true, inlay::Buffer<float>(weights), 9);
    std::ranges::fill(weights, 0);
    EXPECT_EQ(kernel(9), expected);
    EXPECT_EQ(ofBuffer(), expected);
  }
  EXPECT_EQ(specialize<series>(4, 2).source(), specialize<series>(4, 2.5f).source());
}

struct Bias {
  virtual ~Bias() = default;
  [[nodiscard]] virtual int of(int x) const = 0;
};
struct Raise : Bias {
  [[nodiscard]] int of(int x) const override { return x + 100; }
};
struct Lower : Bias {
  [[nodiscard]] int of(int x) const override { return x - 100; }
};

struct Model {
  INLAY_ENTRY_POINT int total(const Bias& bias, int count) const {
    const int sum = inlay::parallel_reduce(count, 0, [&](int i) { return term->at(i); }, std::plus());
    return bias.of(sum);
  }
  TermPtr term;
};

TEST(Specialize, LeavesTheVariantToTheLaterArguments) {
  const Model model{tree(2)};
  const auto kernel = specialize<&Model::total>(model);
  EXPECT_EQ(kernel(Raise(), 500), model.total(Raise(), 500));
  EXPECT_EQ(kernel(Lower(), 500), model.total(Lower(), 500));
}

struct Cell {
  virtual ~Cell() = default;
  virtual void step(int food) = 0;
  int energy = 0;
};
struct Eater : Cell {
  void step(int food) override { energy += food; }
};
struct Faster : Cell {
  void step(int food) override { energy -= food % 3; }
};
using Cells = std::vector<std::unique_ptr<Cell>>;

INLAY_ENTRY_POINT void feed(const Term& food, Cells& cells) {
  parallel_for(cells.size(), [&](size_t i) { cells[i]->step(food.at(static_cast<int>(i))); });
}

INLAY_ENTRY_POINT void energies(const Cells& cells, Out out) {
  parallel_for(out.size(), [&](size_t i) { out[i] = cells[i]->energy + cells[1]->energy; });
}

namespace {

Cells colony() {
  Cells cells;
  cells.reserve(600);
  for (int i = 0; i < 600; ++i)
    cells.push_back(i % 3 == 0 ? std::unique_ptr<Cell>(std::make_unique<Eater>())
                               : std::make_unique<Faster>());
  return cells;
}

}  // namespace

TEST(Specialize, StepsAResident) {
  const TermPtr food = tree(2);
  Cells ordinary = colony();
  Cells launched = colony();
  inlay::Resident resident(launched);
  const auto kernel = specialize<feed>(*food);
  inlay::Stream stream;
  kernel(resident);
  kernel(stream, resident).wait();
  launch<feed>(*food, resident);
  EXPECT_THAT(errorOf([&] { static_cast<void>(specialize<energies>(resident)); }),
              HasSubstr("call download()"));
  resident.download();
  for (int step = 0; step < 3; ++step) feed(*food, ordinary);
  Ints expected(600);
  Ints found(600);
  energies(ordinary, expected);
  specialize<energies>(resident)(found);
  EXPECT_EQ(found, expected);
}

TEST(Specialize, RefusesAnArgumentThatIsWritten) {
  Cells cells = colony();
  Ints out(3);
  EXPECT_THAT(errorOf([&] { static_cast<void>(specialize<feed>(Scaled(1), cells)); }),
              HasSubstr("it writes 'feed.cells'"));
  EXPECT_THAT(errorOf([&] { static_cast<void>(specialize<tabulate>(Scaled(1), out)); }),
              HasSubstr("it writes 'tabulate.out'"));
}

INLAY_ENTRY_POINT int placeOf(const Total& total, const Term* wanted) {
  for (size_t i = 0; i < total.parts.size(); ++i) {
    if (total.parts[i].get() == wanted) return static_cast<int>(i);
  }
  return -1;
}

TEST(Specialize, DoesNotTakeACopyForAnotherObject) {
  const Total total(offsets(4));
  const Offset other(1);
  EXPECT_EQ(specialize<placeOf>(total, total.parts[2].get())(), 2);
  const auto kernel = specialize<placeOf>(total);
  EXPECT_EQ(kernel(&other), -1);
  EXPECT_THAT(errorOf([&] { kernel(total.parts[2].get()); }),
              HasSubstr("compares addresses, and 'placeOf.wanted'"));
}

struct Row {
  Ints cells = {1};
};

struct Table {
  std::vector<Row> rows;
};

struct Cursor {
  const Row* row;
  const int* cell;
};

INLAY_ENTRY_POINT int underCursor(const Cursor& cursor, const Table& table) {
  return cursor.row == table.rows.data() ? table.rows[0].cells[0] : 0;
}

INLAY_ENTRY_POINT bool isPast(const Cursor& cursor, const int* cell) { return cursor.cell < cell; }

TEST(Specialize, DoesNotLoseWhatAPointerThatIsOnlyComparedLeadsTo) {
  const Table table{{Row()}};
  const Ints cells(3);
  const Cursor cursor{table.rows.data(), &cells[1]};
  const auto kernel = specialize<underCursor>(cursor);
  EXPECT_THAT(errorOf([&] { kernel(table); }), HasSubstr("compares addresses"));
  EXPECT_THAT(errorOf([&] { kernel(inlay::Resident(table)); }), HasSubstr("compares addresses"));
  EXPECT_THAT(errorOf([&] { specialize<isPast>(cursor)(&cells[2]); }),
              HasSubstr("does not keep their order"));
}

struct Planet {
  virtual ~Planet() = default;
};
struct Rocky : Planet {};
struct Gaseous : Planet {};
using Planets = std::vector<std::unique_ptr<Planet>>;

INLAY_ENTRY_POINT bool isFirst(const Planets& planets, const Planet* planet) {
  return planets[0].get() == planet;
}

TEST(Specialize, DoesNotTakeACopyInASetForAnotherObject) {
  Planets planets;
  planets.push_back(std::make_unique<Rocky>());
  const Gaseous other;
  const auto kernel = specialize<isFirst>(planets);
  EXPECT_FALSE(kernel(&other));
  EXPECT_THAT(errorOf([&] { kernel(planets[0].get()); }), HasSubstr("compares addresses"));
}

INLAY_ENTRY_POINT int weighted(int count, const int* weights) {
  return std::accumulate(weights, weights + count, 0);
}

INLAY_ENTRY_POINT void counted(const Ints& list, int* out) {
  parallel_for(list.size(), [&](size_t i) { out[i] = list[i]; });
}

TEST(Specialize, ComputesExtentsFromWhatItHasKept) {
  Ints values = {1, 2, 3};
  EXPECT_EQ(specialize<weighted>(2)(values.data()), 3);
  const auto kernel = specialize<counted>(Ints{7, 8, 9});
  EXPECT_THAT(errorOf([&] { kernel(values.data()); }), HasSubstr("the extent of 'counted.out' needs 'list'"));
  kernel(values);
  EXPECT_EQ(values, Ints({7, 8, 9}));
}

struct Smooth {
  [[nodiscard]] int at(int x) const {
    for (int k = 0; k < 3; ++k) window[k] = term->at(x + k);
    return window[x % 3];
  }
  TermPtr term;
  mutable int window[3] = {};
};

INLAY_ENTRY_POINT void tally(const Smooth& smooth, int stride, Out bins, Out places) {
  parallel_for(90, [&](int i) {
    ++bins[smooth.at(i) % bins.size()];
    places[i * stride % 91] = i;
  });
}

TEST(Specialize, KeepsScratchSpaceAndTheChecksOfConflicts) {
  const Smooth smooth{tree(1)};
  std::vector<Ints> ordinary(2, Ints(91));
  std::vector<Ints> launched = ordinary;
  tally(smooth, 2, ordinary[0], ordinary[1]);
  specialize<tally>(smooth, 2)(launched[0], launched[1]);
  EXPECT_EQ(launched, ordinary);
  EXPECT_THAT(errorOf([&] { specialize<tally>(smooth, 7)(launched[0], launched[1]); }),
              HasSubstr("iterations"));
}

TEST(Specialize, LeavesALargeTreeOfTestsAsData) {
  const std::function<TermPtr(int)> decisions = [&](int levels) {
    return levels == 0 ? make<Scaled>(2.0f) : make<Branching>(decisions(levels - 1), decisions(levels - 1));
  };
  EXPECT_THAT(expectSame(*decisions(5)), isFlat());
  EXPECT_LT(expectSame(*decisions(9)).size(), 20000U);
}

namespace {

struct Choice {
  int value;
  const Choice* earlier;
};

int subsetsOf(int count, int sum, const Choice* last) {
  if (count == 0) {
    for (; last != nullptr; last = last->earlier) sum -= last->value;
    return sum == 0 ? 1 : 0;
  }
  const Choice taken{count, last};
  return subsetsOf(count - 1, sum, &taken) + subsetsOf(count - 1, sum, last);
}

}  // namespace

INLAY_ENTRY_POINT int subsets(int count, unsigned bits, int sum) {
  return 100 * subsetsOf(count, sum, nullptr) + __builtin_clz(bits);
}

TEST(Specialize, EndsWhereEachLevelPointsToTheLocalsOfTheLast) {
  const auto kernel = specialize<subsets>(7, ~0U);
  EXPECT_EQ(kernel(9), subsets(7, ~0U, 9));
  EXPECT_LT(kernel.source().size(), 20000U);
}

INLAY_ENTRY_POINT int layered(const std::vector<std::vector<TermPtr>>& layers, int x) {
  for (const auto& layer : layers) {
    for (const TermPtr& part : layer) x = part->at(x) % 1009;
  }
  return x;
}

TEST(Specialize, UnrollsAShortListOfLongOnes) {
  const std::vector<std::vector<TermPtr>> layers = {{tree(1)}, offsets(100), offsets(200)};
  const auto kernel = specialize<layered>(layers);
  EXPECT_EQ(kernel(3), layered(layers, 3));
  EXPECT_THAT(kernel.source(), AllOf(HasSubstr("layers[0][0].left"), Not(HasSubstr("frames"))));
}

struct Spring {
  std::span<const int> rest;
};

INLAY_ENTRY_POINT void relax(const Spring& spring, Out positions) {
  for (int step = 0; step < 3; ++step) positions[0] += spring.rest[0] - 2 * positions[0];
}

TEST(Specialize, RefusesToWriteWhatItHasCopied) {
  Ints positions = {5, 6};
  const auto kernel = specialize<relax>(Spring{positions});
  EXPECT_THAT(errorOf([&] { kernel(positions); }), HasSubstr("writes 'relax.positions'"));
  EXPECT_THAT(errorOf([&] { specialize<counted>(positions)(std::span(positions).subspan(1)); }),
              HasSubstr("stale copy"));

  // As if the memory had been freed and used again.
  positions = {1, 2};
  kernel(positions);
  EXPECT_EQ(positions, Ints({4, 2}));
}

TEST(Specialize, KeepsAChoiceAmongSharedNodesFromBeingInlinedWithoutEnd) {
  std::vector<TermPtr> level = offsets(4);
  for (int depth = 0; depth < 12; ++depth)
    level = {make<Picked>(level), make<Picked>(level), make<Picked>(level), make<Picked>(level)};
  EXPECT_THAT(expectSame(*level[0]), HasSubstr("__noinline__"));
}

struct Narrow {
  _Float16 gain;
  _Float16 offsets[2];
};

INLAY_ENTRY_POINT float widened(const Narrow& narrow, float x) {
  return x * static_cast<float>(narrow.gain) + static_cast<float>(narrow.offsets[1]);
}

TEST(Specialize, KeepsHalvesOutOfTheText) {
  const auto kernel = specialize<widened>(Narrow{-2, {0, 3}});
  EXPECT_EQ(kernel(4), -5);
  EXPECT_EQ(kernel.source(), specialize<widened>(Narrow{}).source());
}
