// The heap beside the host's objects, in parallel loops and between them.
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <memory>
#include <numeric>
#include <unordered_map>

#include "compare.hpp"

using std::size_t;
using testing::ContainsRegex;

INLAY_ENTRY_POINT void prefixes(In values, int length, Out out) {
  parallel_for(out.size(), [&](size_t i) {  // nothing frees this one
    const int* leaked = new int[length]{static_cast<int>(i)};
    Ints terms(values.begin(), values.end());
    terms.resize(length, *leaked);
    out[i] = std::accumulate(terms.begin(), terms.end(), 0);
  });
}

TEST(Heap, IsEmptyAgainAfterEachIteration) { expectSameOutput<prefixes>(5000, Ints{1, 2, 3}, 200); }

TEST(Heap, RunningOutNamesTheLineAndTheKey) {
  Ints out(100);
  const std::string first = errorOf([&] { launch<prefixes>(Ints(), 600, out); });
  const std::string second = errorOf([&] { launch<prefixes>(Ints(), 400, out); });
  EXPECT_THAT(first, ContainsRegex("allocation_test.cpp:16: .* 2048 bytes; raise 'heap_per_thread'"));
  EXPECT_THAT(second, ContainsRegex("allocation_test.cpp:18: .*'heap_per_thread'"));
  expectSameOutput<prefixes>(100, Ints{4}, 3);
}

INLAY_ENTRY_POINT void freesTheHosts(Out out) { std::free(&out[8]); }

TEST(Heap, FreeingOtherMemoryIsAnError) {
  Ints out(20);
  EXPECT_THAT(errorOf([&] { launch<freesTheHosts>(out); }), HasSubstr("has not allocated"));
}

INLAY_ENTRY_POINT void sharedTable(int length, Out out) {
  Ints table(length);
  std::iota(table.begin(), table.end(), 5);
  parallel_for(out.size(), [&](size_t i) { out[i] = table[i % length]; });
}

INLAY_ENTRY_POINT void twoPasses(int length, Out out) {
  int* squares = new int[length];
  parallel_for(length, [&](int i) { squares[i] = i * i; });
  parallel_for(out.size(), [&](size_t i) { out[i] = Ints(2, squares[i % length])[1]; });
  delete[] squares;
}

TEST(Heap, OfTheKernelServesItsLoops) {
  expectSameOutput<sharedTable>(3000, 100);
  expectSameOutput<twoPasses>(3000, 100);
}

INLAY_ENTRY_POINT int total(int count) {
  return inlay::parallel_reduce(
      count, 0, [](int i) { return Ints(i % 50 + 1, i % 3).back(); }, std::plus<>());
}

TEST(Heap, ServesAReduction) { EXPECT_SAME_RESULT(total, 100'000); }

INLAY_ENTRY_POINT void cells(int columns, Out out) {
  parallel_for(static_cast<int>(out.size()) / columns, columns, [&](int row, int column) {
    const Ints terms(1 + column, row);
    out[row * columns + column] = std::accumulate(terms.begin(), terms.end(), 0);
  });
}

TEST(Heap, ServesRowsAndColumns) { expectSameOutput<cells>(700, 7); }

struct Source {
  virtual ~Source() = default;
  [[nodiscard]] virtual int at(int x) const = 0;
};
struct Constant : Source {
  explicit Constant(int value) : value(value) {}
  [[nodiscard]] int at(int /*x*/) const override { return value; }
  int value;
};
struct Shifted : Source {
  Shifted(std::shared_ptr<const Source> inner, Ints shifts)
      : inner(std::move(inner)), shifts(std::move(shifts)) {}
  [[nodiscard]] int at(int x) const override { return inner->at(x) + shifts[x % shifts.size()]; }
  std::shared_ptr<const Source> inner;
  Ints shifts;
};
struct Table {
  std::shared_ptr<const Source> source;
  std::unique_ptr<int[]> cells;
  int count;
};

INLAY_ENTRY_POINT void wrapped(const Table& table, Out out) {
  parallel_for(out.size(), [&](size_t i) {
    const auto own = std::make_unique<int[]>(2);
    own[1] = table.cells[i % table.count];
    std::shared_ptr<const Source> source = table.source;
    for (size_t k = 0; k < i % 3; ++k) source = std::make_shared<Shifted>(source, Ints{own[1], 7});
    out[i] = source->at(static_cast<int>(i));
  });
}

TEST(Owners, ShareTheHostsObjectsAndOwnTheirOwn) {
  Table table{std::make_shared<Shifted>(std::make_shared<Constant>(100), Ints{1, 2, 3}),
              std::make_unique<int[]>(5), 5};
  std::iota(&table.cells[0], &table.cells[0] + 5, 10);
  expectSameOutput<wrapped>(1000, table);
}

struct Arena {
  static void* operator new(size_t size);
  static void operator delete(void* memory);
  int value = 6;
};
void* fromHeap(size_t size) { return std::malloc(size); }
void toHeap(void* memory) { std::free(memory); }

INLAY_ENTRY_POINT int pooled() {
  const auto* object = new Arena;
  const int value = object->value;
  delete object;
  return value;
}

void* Arena::operator new(size_t /*size*/) { throw std::bad_alloc(); }
void Arena::operator delete(void* /*memory*/) {}

TEST(Replace, NamesOperatorNew) { EXPECT_EQ(launch<pooled>(), 6); }

struct Rule {
  virtual ~Rule() = default;
  virtual int of(int x) const = 0;
};
struct Twice : Rule {
  int of(int x) const override { return 2 * x; }
};
struct Less : Rule {
  int of(int x) const override { return x - 1; }
};

INLAY_ENTRY_POINT void mixedLists(Out out) {
  parallel_for(out.size(), [&](size_t i) {
    std::vector<std::unique_ptr<Rule>> rules;
    rules.push_back(std::make_unique<Twice>());
    rules.insert(i % 2 == 0 ? rules.begin() : rules.end(), std::make_unique<Less>());
    std::ranges::stable_sort(rules, {}, [&](const auto& rule) { return rule->of(static_cast<int>(i) - 9); });
    std::vector<std::function<int(int)>> steps = {[&](int x) { return rules[0]->of(rules[1]->of(x)); },
                                                  [](int x) { return x; }};
    steps.insert(steps.begin() + 1, [](int x) { return -x; });
    out[i] = steps[1](steps[0](static_cast<int>(i)));
  });
}

TEST(Heap, VectorsHoldSeveralClasses) { expectSameOutput<mixedLists>(20); }

INLAY_ENTRY_POINT long callsIfSet(long x) {
  std::function<long()> function;
  if (x != 3) function = [x] { return x; };
  return function();
}

TEST(Heap, AnEmptyFunctionFails) {
  EXPECT_EQ(launch<callsIfSet>(4), 4);
  EXPECT_THAT(errorOf([] { launch<callsIfSet>(3); }), HasSubstr("called an empty std::function"));
}

INLAY_ENTRY_POINT int inEither(const std::unordered_map<int, int>& given, int key) {
  const std::unordered_map<int, int> own = {{1, 2}};
  return static_cast<int>(given.count(key) + 2 * own.count(key));
}

TEST(Heap, AHashTableOfItsOwnStandsBesideTheHosts) { EXPECT_EQ(launch<inEither>({{1, 5}}, 1), 3); }

// The ordinary call of `prefixes` leaks on purpose.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming,cert-dcl37-c,cert-dcl51-cpp)
extern "C" const char* __lsan_default_suppressions() { return "leak:prefixes"; }
