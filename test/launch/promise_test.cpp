// Code that reaches past what it names, or that a GPU would run otherwise than the host.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <memory>
#include <numeric>
#include <optional>
#include <thread>
#include <variant>

#include "compare.hpp"

using std::size_t;
using testing::ContainsRegex;
using testing::Not;

// NOLINTBEGIN(*-crtp-*, *-macro-to-enum, *-subscript-expr, *-transparent-functors): the forms under test
template <class Derived>
struct Filter {
  int calls = 2;
  INLAY_ENTRY_POINT void apply(Out out) const {
    parallel_for(out.size(), [&](size_t i) {
      out[i] = calls * static_cast<const Derived*>(this)->of(static_cast<int>(i));
    });
  }
};

struct Labelled {
  std::string label = "gain";
};

struct Gain : Labelled, Filter<Gain> {
  int gain = 5;
  int of(int x) const { return gain * x; }
};

template <class Derived>
struct Curve {
  int at(int x) const { return static_cast<const Derived&>(*this).slope * x; }
};

struct Ramp : Curve<Ramp> {
  int slope = 3;
};

INLAY_ENTRY_POINT int sumCurves(const Curve<Ramp>& one, const std::vector<const Curve<Ramp>*>& others) {
  return one.at(2) + others[0]->at(10);
}

TEST(HostObjects, ACrtpBaseBringsItsWholeObject) {
  expectSameOutput<&Gain::apply>(4, Gain());
  const Ramp gentle;
  Ramp steep;
  steep.slope = 70;
  EXPECT_SAME_RESULT(sumCurves, gentle, std::vector<const Curve<Ramp>*>{&steep});
}

struct Particle {
  std::string name;
  int x = 1, y = 2, z = 3;
};

struct Local {
  virtual ~Local() = default;
  int x = 10, y = 20;
};

INLAY_ENTRY_POINT int stepThrough(Particle& particle, int axis) {
  const Local local;
  (&particle.y)[axis - 1] += 100;
  return (&particle.x)[axis] + (&local.x)[axis - 1];
}

TEST(HostObjects, APointerStepsFromOneMemberToTheNext) {
  Particle particle;
  EXPECT_EQ(launch<stepThrough>(particle, 2), 123);
  EXPECT_EQ(particle.z, 103);
}

struct Table {
  const Particle *first, *last;
};

INLAY_ENTRY_POINT long spanOf(const Table& table) {
  return 100 * (table.last - table.first) + table.last[-1].x;
}

struct Line {
  const int* gaps;
  unsigned points;
};

INLAY_ENTRY_POINT int firstGap(const Line& line) { return line.points > 1 ? line.gaps[line.points - 2] : 0; }

#define ROWS 3

struct Rows {
  int (*cells)[2];
};

INLAY_ENTRY_POINT int cellOf(const Rows& rows, int row) { return rows.cells[row][1]; }

TEST(HostObjects, ExtentsGiveTheEndsOfArrays) {
  std::vector<Particle> particles(5);
  particles.back().x = 9;
  EXPECT_SAME_RESULT(spanOf, Table{particles.data(), particles.data() + 5});
  int cells[ROWS][2] = {{1, 2}, {3, 4}, {5, 6}};
  const Rows rows{cells};
  EXPECT_EQ(launch<cellOf>(inlay::Resident(rows), 2), 6);
  EXPECT_THAT(errorOf([&] { launch<firstGap>(Line{cells[0], 0}); }),
              HasSubstr("'firstGap.line.gaps' has an extent of -1"));
}

INLAY_ENTRY_POINT void order(const std::vector<const Particle*>& stops, Out out) {
  parallel_for(out.size(), [&](size_t i) { out[i] = stops[i]->x * (stops[i] < stops[i + 1] ? 1 : 2); });
}

INLAY_ENTRY_POINT long indexOf(std::span<const Particle> all, const Particle* one) {
  return (one - all.data()) * one->x;
}

struct Segment {
  struct End {
    int x, y;
  };
  std::string name;
  End from = {1, 2}, to = {3, 4};
};

INLAY_ENTRY_POINT int coordinate(const Segment& segment, int k) { return (&segment.from.x)[k]; }

TEST(HostObjects, AStepMayGoOnIntoTheNextOfTwoLikeMembers) { EXPECT_SAME_RESULT(coordinate, Segment(), 3); }

INLAY_ENTRY_POINT size_t bytesBetween(In low, In high) {
  auto bytes = reinterpret_cast<size_t>(high.data());
  bytes -= reinterpret_cast<size_t>(low.data());
  return bytes + static_cast<size_t>(low[0] + high[0]);
}

TEST(HostObjects, SoDoAddressesAsIntegers) {
  const Ints all(100);
  EXPECT_SAME_RESULT(bytesBetween, In(all), In(all).subspan(40));
  EXPECT_THAT(errorOf([&] { launch<bytesBetween>(In(all).first(2), In(all).subspan(40)); }),
              ContainsRegex("^promise_test.cpp:[0-9]+: the kernel subtracts"));
}

TEST(HostObjects, PointersKeepTheirOrderAndTheirDistanceOrTheLaunchFails) {
  const std::vector<Particle> all(10);
  expectSameOutput<order>(3, std::vector{&all[7], &all[2], &all[5], all.data()});
  EXPECT_SAME_RESULT(indexOf, all, &all[6]);
  EXPECT_THAT(errorOf([&] { launch<indexOf>(std::span(all).first(2), &all[6]); }),
              ContainsRegex("^promise_test.cpp:[0-9]+: the kernel subtracts 'indexOf.one'"));
}

struct Solver {
  virtual ~Solver() = default;
  INLAY_ENTRY_POINT virtual int step(int x) const { return 2 * x; }
};

struct Better : Solver {
  int factor = 3;
  int step(int x) const override { return factor * x; }
};

TEST(HostObjects, AVirtualEntryPointIsDispatched) {
  EXPECT_SAME_RESULT(&Solver::step, Solver(), 5);
  EXPECT_SAME_RESULT(&Solver::step, Better(), 5);
}

struct Workspace {
  mutable int value = 4;
};

struct Stage {
  virtual ~Stage() = default;
  mutable int last = 6;
};

struct Memo {
  mutable int key = -1, result = 0;
  int square(int x) const {
    if (x != key) key = x, result = x * x;
    return result;
  }
};

struct Team {
  const Stage* writer;
  std::shared_ptr<const Stage> reader;
  const Workspace* space;
  Memo memo;
};

INLAY_ENTRY_POINT void relay(const Team& team, const Workspace& space, Out out) {
  parallel_for(out.size(), [&](size_t i) {
    team.writer->last = team.memo.square(static_cast<int>(i) / 2);
    space.value = team.reader->last + 1;
    out[i] = team.space->value;
  });
}

TEST(PerThread, AnObjectThatIsReachedByTwoPathsHasOneCopy) {
  for (const int sharing : {0, 1, 2, 3}) {
    const Workspace own;
    const Workspace other;
    const Stage writer;
    const auto reader = std::make_shared<const Stage>();
    const Team team{sharing % 2 == 0 ? reader.get() : &writer, reader, sharing < 2 ? &own : &other, {}};
    expectSameOutput<relay>(500, team, own);
  }
}

TEST(Reductions, AnOperationThatIsNotAssociativeJoinsInOrder) {
  Ints values(40'000);
  std::iota(values.begin(), values.end(), 100'000);
  const auto same = [&](auto launched, auto init, auto op) {
    EXPECT_EQ(launched, std::accumulate(values.begin(), values.end(), init, op));
  };
  const auto squares = [](double sum, double x) { return sum + x * x; };
  same(inlay::reduce(values, 0.0, squares), 0.0, squares);
  const auto narrow = [](long sum, int x) { return sum + x; };
  same(inlay::reduce(values, 0L, narrow), 0L, narrow);
  const auto counts = [](int count, int x) { return count + (x > 120'000 ? 1 : 0); };
  same(inlay::reduce(values, 0, counts), 0, counts);
}

struct Peak {
  float height;
  int place;
};

INLAY_ENTRY_POINT int clearlyHighest(int count) {
  const auto peak = [](int i) { return Peak{static_cast<float>(i) * 3e-10F, i}; };
  const auto higher = [](Peak a, Peak b) { return b.height > a.height + 1e-6F ? b : a; };
  return inlay::parallel_reduce(count, Peak{-1, -1}, peak, higher).place;
}

TEST(Reductions, WhatIsNearlyAssociativeKeepsItsOrder) {
  std::vector<float> values(20'000);
  for (size_t i = 0; i < values.size(); ++i) values[i] = 1 + static_cast<float>(i % 1000) * 3e-7F;
  const auto decays = [](float sum, float x) { return sum * 0.999999F + x; };
  EXPECT_NEAR(inlay::reduce(values, 0.0F, decays),
              std::accumulate(values.begin(), values.end(), 0.0F, decays), 20);
  EXPECT_EQ(launch<clearlyHighest>(200'000), clearlyHighest(200'000));
  const auto tolerates = [](float best, float x) { return x > best + 1e-6F ? x : best; };
  EXPECT_EQ(inlay::reduce(values, 0.0F, tolerates),
            std::accumulate(values.begin(), values.end(), 0.0F, tolerates));
}

TEST(Reductions, AnOperationThatLooksAtItsElementsGetsOnlyThose) {
  const auto checks = [](int sum, int x) { return x <= 1000 ? sum + x : throw x; };
  EXPECT_EQ(inlay::reduce(Ints(5000, 10), 0, checks), 50'000);
  const auto skips = [](float sum, float x) { return std::isnan(x) ? sum : sum + x; };
  EXPECT_EQ(inlay::reduce(std::vector<float>{NAN, 1, 2, NAN, 4}, 0.0F, skips), 7);
}

TEST(Reductions, AConversionThatWouldChangeTheResultIsAnError) {
  const auto counts = [](int count, long x) { return count + (x != 0 ? 1 : 0); };
  EXPECT_EQ(inlay::reduce(std::vector<long>{5, 0, -7}, 0, counts), 2);
  EXPECT_THAT(errorOf([&] { inlay::reduce(std::vector<long>{1L << 33}, 0, counts); }),
              ContainsRegex("promise_test.cpp:[0-9]+: an element does not fit"));
  EXPECT_FLOAT_EQ(inlay::reduce(std::vector{0.1, 0.2}, 0.0F, std::plus<>()), 0.3F);
  EXPECT_TRUE(inlay::reduce(std::vector{0, 4}, false, std::logical_or<>()));
}

TEST(Reductions, ANanIsSkippedAsInOrderOrIsAnError) {
  std::vector<float> values(1000, 1);
  values[512] = NAN;
  values[513] = 7;
  EXPECT_EQ(inlay::reduce(values, 0.0F, [](float a, float b) { return std::max(a, b); }), 7);
  EXPECT_THAT(errorOf([&] { inlay::reduce(values, 0.0F, [](float a, float b) { return a > b ? a : b; }); }),
              ContainsRegex("^promise_test.cpp:[0-9]+: a NaN"));
}

INLAY_ENTRY_POINT int sumModulo(In values, int modulus) {
  return inlay::parallel_reduce(
      inlay::associative, values.size(), 0, [&](size_t i) { return values[i]; },
      [=](int a, int b) { return (a + b) % modulus; });
}

TEST(Reductions, MayBeVouchedFor) { EXPECT_SAME_RESULT(sumModulo, Ints(5000, 3), 7); }

INLAY_ENTRY_POINT void advance(Out values, std::vector<Particle>& particles, int first, int count) {
  parallel_for(count, [&](int i) {
    ++values[first + i];
    ++particles[first + i].x;
  });
}

TEST(Runtime, ThreadsThatLaunchOnTwoHalvesKeepEachOthersResults) {
  for (const int half : {100, 20'000}) {
    Ints values(2 * static_cast<size_t>(half));
    std::vector<Particle> particles(values.size());
    const auto repeat = [&](int first) {
      for (int i = 0; i < 20; ++i) launch<advance>(values, particles, first, half);
    };
    std::thread other(repeat, half);
    repeat(0);
    other.join();
    EXPECT_EQ(std::ranges::count(values, 20), 2 * half);
    EXPECT_EQ(std::ranges::count(particles, 21, &Particle::x), 2 * half);
  }
}

struct Model {
  Ints weights;
};

INLAY_ENTRY_POINT int weigh(const Model& model, In input) { return 100 * model.weights[0] + input[0]; }

TEST(Runtime, AResidentIsUploadedAgainIfItIsKnownToBeOld) {
  Model model{{1, 2}};
  const inlay::Resident resident(model);
  EXPECT_EQ(launch<weigh>(resident, model.weights), 101);
  std::vector<Particle> particles(2);
  launch<advance>(model.weights, particles, 0, 1);
  EXPECT_EQ(launch<weigh>(resident, Ints{5}), 205);
  Ints input = std::exchange(model.weights, Ints(model.weights));
  input[0] = 9;
  EXPECT_EQ(launch<weigh>(resident, input), 209);
}

TEST(Runtime, AChildThatIsForkedDuringALaunchCanLaunch) {
  if (inlay::deviceName() != "cpu") GTEST_SKIP() << "CUDA does not survive a fork";
  std::atomic<bool> stops = false;
  const auto launches = [] {
    const Model model{{3}};
    return launch<weigh>(inlay::Resident(model), Ints{1}) == 301;
  };
  std::thread other([&] {
    while (!stops) launches();
  });
  for (int i = 0; i < 100; ++i) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      _exit(launches() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  stops = true;
  other.join();
}

INLAY_ENTRY_POINT int peek(In values, int index) {
  return values.data()[index];
}  // NOLINT(readability-simplify-subscript-expr)

INLAY_ENTRY_POINT void shareAt(int index, Out out) {
  inlay::dynamic_shared<int>()[index] = 4;
  out[0] = inlay::dynamic_shared<int>()[1];
}

INLAY_ENTRY_POINT int minusNext(int x) {
  const auto next = [&] { return ++x; };
  return std::minus<int>()(next(), next());
}

INLAY_INTRINSIC_FUNCTION("abs") int negated(int x) { return -x; }
[[gnu::no_sanitize("undefined")]] INLAY_ENTRY_POINT int overflowing(int x) { return negated(1) ^ (x + x); }

TEST(Verify, SeesOnTheCpuWhatAGpuWouldNotForgive) {
  if (inlay::deviceName() != "cpu") GTEST_SKIP() << "it would spoil the GPU's context";
  const Ints all(12, 1);
  const In inner = In(all).subspan(1, 10);
  EXPECT_TRUE(inlay::verify<peek>(inner, 9));
  EXPECT_THAT(inlay::verify<peek>(inner, -1).message,
              HasSubstr("reads element -1 of 'peek.values', which has 10"));
  EXPECT_THAT(inlay::verify<peek>(inner, 10).message, HasSubstr("reads element 10 of"));
  Ints out(1);
  EXPECT_TRUE(inlay::verify<shareAt>(inlay::Grid{1, 1, 8}, 1, out));
  EXPECT_THAT(inlay::verify<shareAt>(inlay::Grid{1, 1, 4}, 0, out).message,
              HasSubstr("uses 8 bytes of dynamic shared memory, but the Grid asks for 4"));
  EXPECT_THAT(inlay::verify<overflowing>(1).message, Not(HasSubstr("overflow,")));
  EXPECT_THAT(inlay::verify<overflowing>(INT_MAX).message,
              ContainsRegex("signed overflow.* at launch_promise.cu:[0-9]+: .*x \\+ x"));
}

TEST(Verify, NamesArgumentsWhoseOrderMatters) {
  const inlay::Report report = inlay::verify<minusNext>(1);
  EXPECT_TRUE(report ||
              testing::Value(report.message, ContainsRegex("order of arguments.*\n  promise_test.cpp:")))
      << report;
}

INLAY_ENTRY_POINT double bessel(int order, double x) {
  return jn(order, x) + 10 * yn(order, x) + jnf(order, 2);
}

TEST(Library, BesselFunctionsTakeNegativeOrders) {
  for (const int order : {-3, -2, 1}) EXPECT_NEAR(launch<bessel>(order, 1.5), bessel(order, 1.5), 1e-5);
}

INLAY_ENTRY_POINT void report(size_t size, int digits, int lines) {
  const char word[] = {'w', 'o', 'r', 'd'};
  std::printf("%zu %td %hhd %.*f %*d%% %.*s|%-5s|%c %#x %lld\n", size, std::ptrdiff_t{-3}, digits + 300,
              digits, 1.23456, -4, 7, digits, word, "ab", 'c', 255U, -1LL);
  enum Sign : signed char { kMinus = -1 };
  const auto negative = static_cast<short>(-digits);
  std::printf("%d %d %d %d %f\n", negative, static_cast<signed char>(negative), kMinus, digits > 0, 0.5F);
  parallel_for(lines, [](int) {
    std::printf("%60s\n", "a line of which there are more than CUDA's own buffer holds");
  });
}

TEST(Library, PrintfHasTheHostsFormatsAndLosesNothing) {
  const auto printedBy = [](const auto& run) {
    testing::internal::CaptureStdout();
    run(size_t{1} << 40, 3, 200'000);
    return testing::internal::GetCapturedStdout();
  };
  const std::string launched = printedBy(launch<report>);
  const std::string ordinary = printedBy(report);
  EXPECT_EQ(launched.substr(0, 100), ordinary.substr(0, 100));
  EXPECT_TRUE(launched == ordinary);
  if (inlay::deviceName() == "cpu") return;
  testing::internal::CaptureStdout();
  const std::string error = errorOf([] { launch<report>(1, 1, 1'100'000); });
  testing::internal::GetCapturedStdout();
  EXPECT_THAT(error, HasSubstr("a launch keeps 64 MiB"));
}

// A failed lane's index would be garbage, and a load from there would spoil the context.
INLAY_ENTRY_POINT void gather(In values, Out out) {
  const unsigned lane = inlay::threadIdx.x;
  if (values[lane] < 0) throw std::domain_error("negative");
  const size_t offset = size_t{1} << 40;
  out[lane] = values[inlay::shuffle(offset + lane, 5) - offset];
}

TEST(Failures, EndTheLanesThatWaitForTheFailedOne) {
  Ints values(32, 1);
  Ints out(32);
  values[5] = -1;
  EXPECT_THAT(errorOf([&] { launch<gather>(inlay::Grid{1, 32}, values, out); }),
              HasSubstr("promise_test.cpp:"));
  values[5] = 8;
  launch<gather>(inlay::Grid{1, 32}, values, out);
  EXPECT_EQ(out, Ints(32, 8));
}

// The glue follows these.
#define T 1
#define size() 2
#define name 3
// NOLINTEND(*-crtp-*, *-macro-to-enum, *-subscript-expr, *-transparent-functors)

struct Level {
  explicit Level(int value) : value(value) {}
  int value;
};
extern const Level kLate;
// NOLINTNEXTLINE(bugprone-throwing-static-initialization, cppcoreguidelines-interfaces-global-init): still 0
// there
const Level kEarly(kLate.value + 1);
const Level kLate(5);  // NOLINT(bugprone-throwing-static-initialization)

INLAY_ENTRY_POINT int earlyLevel() { return kEarly.value; }

TEST(Constants, HaveWhatTheHostsStartUpGaveThem) { EXPECT_EQ(launch<earlyLevel>(), earlyLevel()); }

struct Owned {
  Owned(int weight, std::shared_ptr<int> owner) : weight(weight), owner(std::move(owner)) {}
  int weight;
  std::shared_ptr<int> owner;
};

std::optional<Owned> heaviest(const std::vector<Owned>& all, int limit) {
  std::optional<Owned> best;
  for (const Owned& one : all) {
    if (one.weight > limit) continue;
    if (!best) best = one;
    if (one.weight > best->weight) best = Owned(one.weight, one.owner);
  }
  return best;
}

INLAY_ENTRY_POINT int moveOptionals(const std::vector<Owned>& all, int limit) {
  std::optional<Owned> first = heaviest(all, limit);
  if (!first) return -1;
  std::optional<Owned> copy = first;
  const std::optional<Owned> moved = std::move(first);
  Owned taken = std::move(*copy);
  // NOLINTNEXTLINE(bugprone-use-after-move, clang-analyzer-cplusplus.Move): a move empties the pointer
  const int left = (first->owner ? 1 : 0) + (copy->owner ? 2 : 0) + (first.has_value() ? 4 : 0);
  copy.reset();
  copy.emplace(taken.weight + 1, taken.owner);
  return 1000 * *moved->owner + 10 * copy->weight + left;
}

TEST(Optionals, WithSmartPointersCopyAndMoveAsOnTheHost) {
  const std::vector<Owned> all = {
      {3, std::make_shared<int>(1)}, {8, std::make_shared<int>(2)}, {5, std::make_shared<int>(3)}};
  for (const int limit : {0, 3, 6, 9}) EXPECT_SAME_RESULT(moveOptionals, all, limit);
}

struct Tagged {
  const int* target;
  int number;
};

INLAY_ENTRY_POINT int readOptionals(const std::optional<Tagged>& tagged,
                                    const std::optional<std::shared_ptr<int>>& shared) {
  return (tagged ? tagged->number + 10 * *tagged->target : -1) + 100 * (shared ? **shared : -1);
}

TEST(Optionals, WithPointersArriveFromTheHost) {
  const int target = 4;
  EXPECT_SAME_RESULT(readOptionals, Tagged{&target, 7}, std::make_shared<int>(2));
  EXPECT_SAME_RESULT(readOptionals, std::nullopt, std::nullopt);
}

struct Gauge {
  virtual ~Gauge() = default;
  virtual int read() const = 0;
};

struct Dial : Gauge {
  explicit Dial(int value) : value(value) {}
  int read() const override { return value; }
  int value;
};

struct Panel {
  std::shared_ptr<Gauge> gauge;
};

using Slot = std::variant<int, Panel, float>;

INLAY_ENTRY_POINT int copyPanels(const std::optional<Panel>& spare, const Slot& slot, const Panel& fixed) {
  std::optional<Panel> own = spare;
  Slot copy = slot;
  Panel other = fixed;
  if (!own) own = std::move(other);
  const Slot moved = std::move(copy);
  const Panel* panel = std::get_if<Panel>(&moved);
  return own->gauge->read() +
         10 * (panel != nullptr ? panel->gauge->read() : static_cast<int>(moved.index()));
}

TEST(Optionals, AndVariantsOfBoundObjectsAreCopied) {
  const auto panel = [](int value) { return Panel{std::make_shared<Dial>(value)}; };
  EXPECT_SAME_RESULT(copyPanels, panel(1), Slot(panel(2)), panel(3));
  EXPECT_SAME_RESULT(copyPanels, std::nullopt, Slot(0.5f), panel(3));
  EXPECT_SAME_RESULT(copyPanels, panel(1), Slot(5), panel(3));
}

struct Mount {
  std::unique_ptr<Gauge> gauge;
};

INLAY_ENTRY_POINT int moveMount(int value) {
  std::variant<int, Mount> first = Mount{std::make_unique<Dial>(value)};
  const auto second = std::move(first);
  return std::get<Mount>(second).gauge->read();
}

TEST(Optionals, AndVariantsThatOwnBoundObjectsAreDestroyed) { EXPECT_SAME_RESULT(moveMount, 7); }

INLAY_ENTRY_POINT int chooseOwner(const std::shared_ptr<int>& spare, bool takesOwn) {
  std::shared_ptr<int> own = spare;
  // NOLINTNEXTLINE(performance-move-const-arg): GCC does move
  const std::shared_ptr<int> chosen = takesOwn ? std::move(own) : spare;
  // NOLINTNEXTLINE(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
  return *chosen + (own ? 10 : 0);
}

TEST(Conditionals, MoveIfTheHostsCompilerDoes) {
  for (const bool takesOwn : {false, true})
    EXPECT_SAME_RESULT(chooseOwner, std::make_shared<int>(1), takesOwn);
}
