// Bindings, object graphs and aliasing, on whichever device INLAY_DEVICE selects.
#include <cstddef>
#include <memory>
#include <numeric>

#include "tables.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

constexpr glue::Module kModule{.name = "marshal.cu", .text = INLAY_TEST_PREAMBLE R"(
struct Node { const Node* next; int value; };
struct Particle { int mass; int speed[2]; };
struct Cell { int own; int shared; };

KERNEL evaluate(int factor, int x, int* result) { *result = factor * x; }
KERNEL evaluate_negated(int x, int* result) { *result = -x; }
KERNEL total(Span<const int> factors, int* result) {
  *result = 0;
  for (size_t i = 0; i < factors.size; ++i) *result += factors.data[i];
}
KERNEL behind(const int* factor, int* result) { *result = factor ? *factor : -1; }
KERNEL walk(const Node* first, long long* result) {
  *result = 0;
  const Node* node = first;
  do *result += node->value; while ((node = node->next) && node != first);
}
KERNEL shift(Span<const int> in, Span<int> out, long long* result) {
  for (size_t i = 0; i < out.size; ++i) out.data[i] = in.data[i] + 1;
  *result = out.data - in.data;
}
KERNEL scribble(Span<int> unwritten, Span<int> written) { unwritten.data[0] = written.data[0] = 9; }
KERNEL push(Span<Particle> all, const Particle* leader, Span<const int> extra, long long* result) {
  for (size_t i = 0; i < all.size; ++i) all.data[i].speed[1] += all.data[i].mass + leader->speed[1];
  *result = leader - all.data;
}
KERNEL fill(int value, Span<int> out) { for (size_t i = 0; i < out.size; ++i) out.data[i] = value; }
KERNEL rows(Span<const Span<int>> rows) {
  for (size_t i = 0; i < rows.size; ++i)
    for (size_t j = 0; j < rows.data[i].size; ++j) rows.data[i].data[j] += int(i);
}
KERNEL corner(const int* cells, int* result) { *result = cells[5]; }
KERNEL touch(Span<Cell> cells, int amount) { ++cells.data[0].own; cells.data[0].shared += amount; }
)"};

struct Function {
  virtual ~Function() = default;
};
struct Tagged {
  virtual ~Tagged() = default;
};
// Function is not the first base, so a pointer to it is not the object's address.
struct Scale : Tagged, Function {
  explicit Scale(int factor) : factor(factor) {}
  std::string label = "never read";
  int factor;
};
struct Negate : Function {};
template <class T, int n>
struct Other : Function {};
struct Algorithm : Function {
  explicit Algorithm(std::shared_ptr<Function> function) : fun(std::move(function)) {}
  std::shared_ptr<Function> fun;
  std::unique_ptr<Function> next;
};

struct Node {
  int value;
  const Node* next;
};
struct Particle {
  int speed[2];
  int unread;
  int mass;
};
struct Mesh {
  int width, height;
  const int* cells;
};
struct Cell {
  int own;
  int* shared;
};

using In = std::span<const int>;
using Out = std::span<int>;
using Functions = std::vector<std::shared_ptr<Function>>;

int evaluate(const Function&, int) { neverCalled(); }
int ignore(const Mesh&, const Functions&, int) { neverCalled(); }
int total(const Functions&) { neverCalled(); }
int behind(const Function*) { neverCalled(); }
int behindOwnClass(const Function*) { neverCalled(); }
long long walk(const Node*) { neverCalled(); }
long long shift(In, Out) { neverCalled(); }
void scribble(Out, Out) { neverCalled(); }
long long push(std::span<Particle>, const Particle*, In) { neverCalled(); }
void fill(const int&, Out) { neverCalled(); }
void fillFrom(const Function*, Out) { neverCalled(); }
void rows(std::vector<std::vector<int>>&) { neverCalled(); }
int corner(const Mesh&) { neverCalled(); }
void touch(std::span<Cell>, int) { neverCalled(); }

template <class T, class M>
std::size_t offsetIn(const T& object, M T::* member) {
  return reinterpret_cast<const char*>(&(object.*member)) - reinterpret_cast<const char*>(&object);
}

constexpr Reader kReadShared = glue::readSmartPointer<std::shared_ptr<Function>>;
const Layout* const kScale =
    record(sizeof(Scale), 4, {{"factor", offsetIn(Scale(0), &Scale::factor), 0, bytes<int>()}});

const Layout* algorithmWith(const std::type_info& function, const Layout* state) {
  const Algorithm sample(nullptr);
  return embedded(
      glue::readObject<Function>, &typeid(Algorithm),
      record(sizeof(Algorithm), state->deviceSize,
             {{"fun_", offsetIn(sample, &Algorithm::fun), 0, embedded(kReadShared, &function, state)},
              {"next_", offsetIn(sample, &Algorithm::next), 0,
               null(glue::readSmartPointer<std::unique_ptr<Function>>)}}));
}

const Layout* sharedScale() {
  Layout layout = *embedded(kReadShared, &typeid(Scale), kScale);
  layout.hostSize = sizeof(std::shared_ptr<Function>);
  return keep(layout);
}

const Layout* unneeded(Layout layout) {
  layout.deviceSize = 0;
  return keep(layout);
}

const Layout* pointerToScale(const glue::HostType& bound) {
  Layout* layout = pointer<Function>({}, kScale);
  layout->bound = keep(bound);
  return layout;
}

/// What another source's class of the same name would have: an equal type_info at another address.
struct Namesake : std::type_info {
  Namesake() : std::type_info(typeid(Scale).name()) {}
};
const Namesake kNamesake;

const Layout* nodePointer() {
  Layout* layout = pointer<Node>();
  layout->element =
      record(sizeof(Node), 16, {{"next", offsetof(Node, next), 0, layout}, {"value", 0, 8, bytes<int>()}});
  return layout;
}

const Layout* const kParticle = record(sizeof(Particle), 12,
                                       {{"mass", offsetof(Particle, mass), 0, bytes<int>()},
                                        {"speed", 0, 4,
                                         keep({.form = Form::Array,
                                               .hostSize = 8,
                                               .deviceSize = 8,
                                               .deviceAlignment = 4,
                                               .element = bytes<int>(),
                                               .count = 2})}});

std::size_t cellCount(const void* mesh) {
  return std::size_t{1} * static_cast<const Mesh*>(mesh)->width * static_cast<const Mesh*>(mesh)->height;
}

const glue::Argument kInt{"x", bytes<int>(), false};
const glue::Argument kIn{"in", sequence<In>(), false};
const glue::Argument kOut{"out", sequence<Out>({.written = true}), false};

const bool kDefined[] = {
    define<evaluate>(
        kModule,
        {{"evaluate", {{"algorithm", algorithmWith(typeid(Scale), kScale), true}, kInt}, 4},
         {.symbol = "evaluate_negated",
          .arguments = {{"algorithm", algorithmWith(typeid(Negate), record(sizeof(Negate), 0, {})), true},
                        kInt},
          .resultSize = 4,
          .variant = "negated"}}),
    define<ignore>(
        kModule,
        {{"evaluate_negated",
          {{"mesh",
            record(sizeof(Mesh), 0, {{"cells", offsetof(Mesh, cells), 0, pointer<int>({.indexed = true})}}),
            true},
           {"functions", unneeded(*sequence<Functions>({}, sharedScale())), true},
           kInt},
          4}}),
    define<total>(kModule, {{"total", {{"functions", sequence<Functions>({}, sharedScale()), true}}, 4}}),
    define<behind>(kModule, {{"behind", {{"function", pointerToScale({.type = &typeid(Scale)}), false}}, 4}}),
    define<behindOwnClass>(
        kModule,
        {{"behind", {{"function", pointerToScale({.type = &kNamesake, .internal = true}), false}}, 4}}),
    define<walk>(kModule, {{"walk", {{"first", nodePointer(), false}}, 8}}),
    define<shift>(kModule, {{"shift", {kIn, kOut}, 8}}),
    define<scribble>(kModule, {{"scribble", {{"unwritten", sequence<Out>(), false}, kOut}}}),
    define<push>(kModule, {{"push",
                            {{"all", sequence<std::span<Particle>>({.written = true}, kParticle), false},
                             {"leader", pointer<Particle>({}, kParticle), false},
                             kIn},
                            8}}),
    define<fill>(kModule, {{"fill", {{"value", bytes<int>(), true}, kOut}}}),
    define<fillFrom>(
        kModule,
        {{"fill", {{"scale", embedded(glue::readPointer<Function>, &typeid(Scale), kScale), false}, kOut}}}),
    define<rows>(
        kModule,
        {{"rows",
          {{"rows",
            sequence<std::vector<std::vector<int>>>({}, sequence<std::vector<int>>({.written = true})),
            true}}}}),
    define<corner>(kModule, {{"corner",
                              {{"mesh",
                                record(sizeof(Mesh), 8,
                                       {{"cells", offsetof(Mesh, cells), 0,
                                         pointer<int>({.indexed = true, .extent = cellCount})}}),
                                true}},
                              4}}),
    define<touch>(
        kModule,
        {{"touch",
          {{"cells",
            sequence<std::span<Cell>>({.written = true},
                                      record(sizeof(Cell), 8,
                                             {{"own", 0, 0, bytes<int>()},
                                              {"shared", offsetof(Cell, shared), 4,
                                               embedded(glue::readPointer<int>, nullptr, bytes<int>())}})),
            false},
           kInt}}}),
};

TEST(Bindings, LiveObjectsPickTheKernelAndGiveItsState) {
  const auto scale = std::make_shared<Scale>(3);
  Algorithm algorithm(scale);
  EXPECT_EQ(launch<evaluate>(algorithm, 5), 15);
  scale->factor = 4;
  EXPECT_EQ(launch<evaluate>(algorithm, 5), 20);
  algorithm.fun = std::make_shared<Negate>();
  EXPECT_EQ(launch<evaluate>(algorithm, 5), -5);
}

TEST(Bindings, AMismatchPrintsTheBindingsThatWouldMatch) {
  Algorithm algorithm(std::make_shared<Other<int, 2>>());
  algorithm.next = std::make_unique<Negate>();
  EXPECT_EQ(errorOf([&] { launch<evaluate>(algorithm, 1); }),
            "no kernel of 'evaluate' was made for these objects\n"
            "  evaluate.algorithm.fun_ is inlay::test::Other<int, 2>, but the kernel was made for "
            "inlay::test::Scale\n"
            "  evaluate.algorithm.next_ is inlay::test::Negate, but the kernel was made for null\n"
            "add this to the configuration, or to one of its variants:\n"
            "bindings:\n"
            "  evaluate.algorithm.fun_: inlay::test::Other<int, 2>\n"
            "  evaluate.algorithm.next_: inlay::test::Negate");
  EXPECT_THAT(errorOf([] { launch<evaluate>(Algorithm(nullptr), 1); }),
              EndsWith("bindings:\n  evaluate.algorithm.fun_: null"));
  EXPECT_THAT(errorOf([] { launch<evaluate>(Negate(), 1); }),
              EndsWith("bindings:\n  evaluate.algorithm: inlay::test::Negate"));
}

TEST(Bindings, AMismatchDescribesTheNearestVariant) {
  Algorithm algorithm(std::make_shared<Negate>());
  algorithm.next = std::make_unique<Negate>();
  EXPECT_THAT(errorOf([&] { launch<evaluate>(algorithm, 1); }),
              AllOf(HasSubstr("variant 'negated'"), Not(HasSubstr("fun_"))));
}

TEST(Bindings, AreCheckedInSequences) {
  const auto scale = std::make_shared<Scale>(3);
  const auto negate = std::make_shared<Negate>();
  EXPECT_EQ(launch<total>({scale, std::make_shared<Scale>(4), scale}), 10);
  EXPECT_THAT(errorOf([&] { launch<total>({negate, negate}); }),
              EndsWith("bindings:\n  total.functions: inlay::test::Negate"));
  EXPECT_THAT(
      errorOf([&] { launch<total>({scale, negate, nullptr}); }),
      EndsWith(
          "total.functions differs from element to element (inlay::test::Scale, inlay::test::Negate, null), "
          "so no single binding matches; bind it to a list, or to \"*\""));
}

TEST(Bindings, AreCheckedBehindPointers) {
  const Scale scale(6);
  const Negate negate;
  EXPECT_EQ(launch<behind>(&scale), 6);
  EXPECT_EQ(launch<behind>(nullptr), -1);
  EXPECT_THAT(errorOf([&] { launch<behind>(&negate); }), EndsWith("behind.function: inlay::test::Negate"));
  EXPECT_THAT(errorOf([&] { launch<behindOwnClass>(&scale); }),
              HasSubstr("another source's class of that name"));
}

TEST(Bindings, AreOnlyCheckedWhereTheDeviceNeedsNothing) {
  const int cell = 0;
  EXPECT_EQ(launch<ignore>({1, 1, &cell}, {std::make_shared<Scale>(3)}, 5), -5);
  EXPECT_THAT(errorOf([] { launch<ignore>({}, {std::make_shared<Negate>()}, 5); }),
              EndsWith("evaluate_negated.functions: inlay::test::Negate"));
}

TEST(Graphs, LongChainsAndCyclesKeepTheirShape) {
  std::vector<Node> nodes(300'000);
  for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i] = {.value = 2, .next = nodes.data() + i + 1};
  nodes.back().next = nullptr;
  EXPECT_EQ(launch<walk>(nodes.data()), 600'000);
  nodes[2].next = nodes.data();
  EXPECT_EQ(launch<walk>(nodes.data()), 6);
}

TEST(Graphs, NestedVectorsAreCopiedBack) {
  std::vector<std::vector<int>> table = {{1}, {}, {2, 3}, std::vector(50'000, 1), std::vector(60'000, 1)};
  launch<rows>(table);
  EXPECT_EQ(table,
            (std::vector<std::vector<int>>{{1}, {}, {4, 5}, std::vector(50'000, 4), std::vector(60'000, 5)}));
}

TEST(Graphs, AMemberExtentSeesItsOwner) {
  const int cells[] = {0, 1, 2, 3, 4, 5};
  EXPECT_EQ(launch<corner>({.width = 2, .height = 3, .cells = cells}), 5);
}

TEST(Graphs, AWriteThatCannotComeBackIsAnError) {
  int shared = 1;
  Cell cells[] = {{.own = 0, .shared = &shared}};
  launch<touch>(cells, 0);
  EXPECT_THAT(errorOf([&] { launch<touch>(cells, 1); }), HasSubstr("the kernel wrote 'touch.cells.shared'"));
  EXPECT_EQ(cells[0].own, 1);
  EXPECT_EQ(shared, 1);
}

TEST(Aliasing, OverlappingRangesAliasAsOnTheHost) {
  for (const int count : {5, 100'000}) {
    std::vector<int> values(count);
    EXPECT_EQ(launch<shift>(Out(values).first(count - 1), Out(values).subspan(1)), 1);
    std::vector<int> expected(count);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(values, expected);
  }
}

TEST(Aliasing, OnlyWrittenRangesAreCopiedBack) {
  int values[2] = {};
  launch<scribble>({values, 1}, {values + 1, 1});
  // The CPU device works in place, so there the kernel's unannounced write shows.
  EXPECT_THAT(values, ElementsAre(deviceName() == "cpu" ? 9 : 0, 9));
}

TEST(Aliasing, APointerIntoConvertedElementsKeepsItsPlace) {
  Particle particles[] = {{{1, 2}, 77, 10}, {{3, 4}, 78, 20}, {{5, 6}, 79, 30}};
  EXPECT_EQ(launch<push>(particles, &particles[1], {&particles[0].unread, 1}), 1);
  EXPECT_THAT(particles[0].speed, ElementsAre(1, 16));
  EXPECT_THAT(particles[2].speed, ElementsAre(5, 64));
  EXPECT_EQ(particles[2].unread, 79);
}

TEST(Aliasing, WritingWhatTheDeviceHoldsTwiceIsAnError) {
  int values[] = {1, 2};
  EXPECT_THAT(errorOf([&] { launch<fill>(values[1], values); }),
              HasSubstr("writes 'fill.out', which overlaps 'fill.value'"));
  launch<fill>(values[1], {values, 1});
  EXPECT_THAT(values, ElementsAre(2, 2));

  Scale scale(3);
  EXPECT_THAT(errorOf([&] { launch<fillFrom>(&scale, {&scale.factor, 1}); }),
              HasSubstr("writes 'fill.out', which overlaps 'fill.scale.factor'"));

  Particle particles[2] = {};
  EXPECT_THAT(errorOf([&] { launch<push>(particles, particles, particles[1].speed); }),
              HasSubstr("writes 'push.all', which overlaps 'push.in'"));
}

TEST(Aliasing, ABufferCannotHoldConvertedElements) {
  Buffer<Particle> particles(2);
  EXPECT_THAT(errorOf([&] { launch<push>(particles, nullptr, {}); }), HasSubstr("'push.all' is a Buffer"));
}

}  // namespace
}  // namespace inlay::test
