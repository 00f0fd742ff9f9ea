// Closed sets and whole object graphs.
#include "shapes.hpp"

namespace inlay::test {
namespace {

using std::make_shared;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr glue::Module kModule{.name = "graph.cu", .text = INLAY_TEST_SHAPES R"(
KERNEL total(Handle world, int* result) { *result = weigh(world); }
KERNEL pick(const Handle* shapes, int count, int* result) { *result = weigh(shapes[count - 1]); }
KERNEL locate(Span<const Handle> shapes, const int* ball, Span<long long> out) {
  for (size_t i = 0; i < shapes.size; ++i) out.data[i] = &at<char>(shapes.data[i]) - (const char*)ball;
}
KERNEL inflate(Span<const Handle> shapes, Span<const int> by) {
  for (size_t i = 0; i < shapes.size; ++i) at<int>(shapes.data[i]) += by.data[0];
}
)"};

int total(const Shape&) { neverCalled(); }
int pick(const Shape* const*, int) { neverCalled(); }
void locate(const Shapes&, const Ball*, std::span<long long>) { neverCalled(); }
void inflate(const Shapes&, std::span<const int>) { neverCalled(); }

std::size_t secondArgument(const void* arguments) { return *static_cast<const int* const*>(arguments)[1]; }

const ShapeLayouts kRead;
const ShapeLayouts kWritten(true);

const bool kDefined[] = {
    define<total>(kModule, {{"total", {{"world", kRead.reference, true}}, 4}}),
    define<pick>(
        kModule,
        {{"pick",
          {{"shapes", pointer<const Shape*>({.indexed = true, .extent = secondArgument}, kRead.raw), false},
           {"count", bytes<int>(), false}},
          4}}),
    define<locate>(kModule, {{"locate",
                              {{"shapes", kRead.list, true},
                               {"ball", pointer<Ball>({}, kRead.ball), false},
                               {"out", sequence<std::span<long long>>({.written = true}), false}}}}),
    define<inflate>(
        kModule,
        {{"inflate", {{"shapes", kWritten.list, true}, {"by", sequence<std::span<const int>>(), false}}}}),
};

TEST(ClosedSets, CarryCompositesAndNulls) {
  const auto ball = make_shared<Ball>(10);
  Group world({ball, nullptr, make_shared<Group>(Shapes{ball, make_shared<Ball>(100)}), make_shared<Link>()});
  world.extras = {1000, 2000};
  EXPECT_EQ(launch<total>(world), 3121);
}

TEST(ClosedSets, LongChainsAndCyclesKeepTheirShape) {
  std::vector<Link> links(300'000);
  for (std::size_t i = 1; i < links.size(); ++i) links[i - 1].next = &links[i];
  EXPECT_EQ(launch<total>(links[0]), 300'000);
  links[2].next = links.data();
  EXPECT_EQ(launch<total>(links[0]), 3);
}

TEST(ClosedSets, FillArraysOfRawPointers) {
  const Ball ball(7);
  const Shape* const shapes[] = {nullptr, &ball};
  EXPECT_EQ(launch<pick>(&shapes[0], 2), 7);
}

TEST(ClosedSets, UploadASharedObjectOnceAndNeighboursTogether) {
  const auto first = make_shared<Ball>();
  const auto second = make_shared<Ball>();
  const auto third = make_shared<Ball>();
  long long distances[4];
  launch<locate>({third, first, third, second}, second.get(), distances);
  EXPECT_THAT(distances, ElementsAre(-8, -4, -8, 0));
}

TEST(ClosedSets, CopyBackWhatIsWritten) {
  const auto shared = make_shared<Ball>(1);
  const auto single = make_shared<Ball>(2);
  launch<inflate>({shared, single, shared}, std::vector{10});
  EXPECT_EQ(shared->size, 21);
  EXPECT_EQ(single->size, 12);
  EXPECT_THAT(errorOf([&] { launch<inflate>({shared, single}, {&single->size, 1}); }),
              HasSubstr("writes 'inflate.shapes', which overlaps 'inflate.by'"));
}

TEST(ClosedSets, NameAnOutsiderAndTheWayToIt) {
  const auto stranger = make_shared<Stranger>();
  const auto link = make_shared<Link>();
  link->next = stranger.get();
  EXPECT_EQ(errorOf([&] { launch<total>(Group({nullptr, make_shared<Group>(Shapes{link, link})})); }),
            "no kernel of 'total' was made for these objects\n"
            "  total.world.children[1].children[0].next is inlay::test::Stranger, which is not in the "
            "kernel's set [inlay::test::Ball, inlay::test::Link, inlay::test::Group]\n"
            "add inlay::test::Stranger to the list under 'bindings' in the configuration");
}

TEST(ClosedSets, KeepTheMessageShortInALargeGraph) {
  const Stranger stranger;
  std::vector<Link> links(1000);
  for (std::size_t i = 1; i < links.size(); ++i) links[i - 1].next = &links[i];
  links.back().next = &stranger;
  EXPECT_THAT(errorOf([&] { launch<total>(links[0]); }), HasSubstr(".next.(...).next."));
  EXPECT_LT(errorOf([] { launch<total>(Group(Shapes(1000, make_shared<Stranger>()))); }).size(), 400U);
}

}  // namespace
}  // namespace inlay::test
