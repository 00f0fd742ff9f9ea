// Graphs that are uploaded once.
#include <thread>

#include "shapes.hpp"

namespace inlay::test {
namespace {

using std::make_shared;
using testing::HasSubstr;

constexpr glue::Module kModule{.name = "resident.cu", .text = INLAY_TEST_SHAPES R"(
KERNEL total(Handle world, int bonus, int* result) { *result = weigh(world) + bonus; }
KERNEL position(Handle world, Handle shape, int* result) {
  const Span<const Handle> children = at<Group>(world).children;
  *result = -1;
  for (size_t i = 0; i < children.size; ++i) if (children.data[i] == shape) *result = int(i);
}
KERNEL size(int size, int* result) { *result = size; }
KERNEL none(int* result) { *result = -1; }
KERNEL second(const int* values, int* result) { *result = values[1]; }
KERNEL distance(Span<const int> a, Span<const int> b, int* result) { *result = int(b.data - a.data) + (b.size ? 100 * b.data[0] : 0); }
KERNEL copy(Span<const int> in, Span<int> out) { out.data[0] = in.data[0]; }
)"};

using In = std::span<const int>;

struct Model {
  int size() const { neverCalled(); }  // NOLINT(readability-convert-member-functions-to-static)
  int value;
};

int total(const Shape&, const Model&) { neverCalled(); }
int inflate(const Shape&, int) { neverCalled(); }
int position(const Shape&, const Shape*) { neverCalled(); }
int size(const Shape&) { neverCalled(); }
int second(const int*) { neverCalled(); }
int distance(const std::vector<int>&, In) { neverCalled(); }
void copy(In, std::span<int>) { neverCalled(); }

int reads = 0;
glue::View countedRead(const void* shape) {
  ++reads;
  return glue::readObject<Shape>(shape);
}

const ShapeLayouts kRead;
const ShapeLayouts kWritten(true);
const glue::Argument kModel{"model", record(sizeof(Model), 4, {{"value", 0, 0, bytes<int>()}}), true};
const glue::Argument kIn{"in", sequence<In>(), false};

const bool kDefined[] = {
    define<total>(kModule, {{"total", {{"world", kRead.reference, true}, kModel}, 4}}),
    define<inflate>(kModule,
                    {{"total", {{"world", kWritten.reference, true}, {"x", bytes<int>(), false}}, 4}}),
    define<position>(kModule,
                     {{"position", {{"world", kRead.reference, true}, {"shape", kRead.raw, false}}, 4}}),
    define<size>(kModule,
                 {{"none", {{"shape", embedded(countedRead, &typeid(Link), record(1, 0, {})), true}}, 4},
                  {"size", {{"shape", embedded(countedRead, &typeid(Ball), kRead.ball), true}}, 4}}),
    define<&Model::size>(kModule, {{"size", {kModel}, 4}}),
    define<second>(kModule, {{"second", {{"values", pointer<int>({.indexed = true}), false}}, 4}}),
    define<distance>(kModule, {{"distance", {{"all", sequence<std::vector<int>>(), true}, kIn}, 4}}),
    define<copy>(kModule, {{"copy", {kIn, {"out", sequence<std::span<int>>({.written = true}), false}}}}),
};

static_assert(!std::is_constructible_v<Resident<Shape>, Ball>);
static_assert(std::is_invocable_v<decltype(launch<total>.with()), Resident<Shape>&, Model>);
static_assert(std::is_invocable_v<decltype(launch<copy>), In, Resident<std::vector<int>>&>);
static_assert(!std::is_invocable_v<decltype(launch<size>), Resident<Model>&>);

TEST(Resident, IgnoresChangesUntilItIsRefreshed) {
  const auto ball = make_shared<Ball>(1);
  Group world({ball});
  world.extras = {10};
  Resident<Shape> scene(world);
  EXPECT_EQ(launch<total>(scene, {.value = 100}), 111);
  ball->size = 2;
  world.extras[0] = 20;
  EXPECT_EQ(launch<total>(Grid{1, 1}, scene, {200}), 211);
  EXPECT_EQ(launch<total>(world, {}), 22);
  scene.refresh();
  EXPECT_EQ(launch<total>(scene, {}), 22);
}

TEST(Resident, PicksItsVariantWithoutAnotherWalk) {
  const Ball ball(4);
  const Resident scene(ball);
  EXPECT_EQ(launch<size>(scene), 4);
  reads = 0;
  EXPECT_EQ(launch<size>(scene), 4);
  EXPECT_EQ(reads, 0);

  const Stranger stranger;
  EXPECT_THAT(errorOf([&] { launch<size>(Resident(stranger)); }), HasSubstr("is inlay::test::Stranger"));
}

TEST(Resident, AsksForARefreshWhenOnlyItsUploadDoesNotMatch) {
  Group world({make_shared<Stranger>()});
  const Resident scene(world);
  EXPECT_THAT(errorOf([&] { launch<total>(scene, {}); }), HasSubstr("total.world.children[0]"));
  world.children.clear();
  EXPECT_THAT(errorOf([&] { launch<total>(scene, {}); }), HasSubstr("refresh()"));
}

TEST(Resident, StandsForObjectsPointersAndRanges) {
  Model model{3};
  std::vector values{1, 2};
  const Ball ball(5);
  const Resident keptModel(model);
  const Resident keptValues(values);
  for (int round = 0; round < 2; ++round) {
    int out[1] = {};
    launch<copy>(keptValues, out);
    EXPECT_EQ(out[0], 1);
    EXPECT_EQ(launch<second>(keptValues), 2);
    EXPECT_EQ(launch<&Model::size>(keptModel), 3);
    EXPECT_EQ(launch<total>(Resident(ball), keptModel), 8);
    model.value = values[0] = values[1] = 9;
  }
}

TEST(Resident, KeepsTheIdentityOfWhatOtherArgumentsReach) {
  const Group world({make_shared<Ball>(), make_shared<Ball>()});
  const Resident scene(world);
  const Ball outsider;
  EXPECT_EQ(launch<position>(scene, world.children[1].get()), 1);
  EXPECT_EQ(launch<position>(scene, &outsider), -1);
  EXPECT_EQ(launch<position>(scene, Resident(outsider)), -1);
  EXPECT_THAT(errorOf([&] { launch<position>(scene, Resident(*world.children[1])); }),
              HasSubstr("the Resident 'position.world' shares objects with the Resident 'position.shape'"));

  const std::vector values{1, 2, 3};
  EXPECT_EQ(launch<distance>(Resident(values), In(values).subspan(2)), 302);
  EXPECT_EQ(launch<distance>(Resident(values), In(values).subspan(3)), 3);
  const In part = In(values).first(1);
  EXPECT_THAT(errorOf([&] { launch<distance>(values, Resident(part)); }),
              HasSubstr("'distance.all' lies partly in the Resident 'distance.in'"));
}

TEST(Resident, IsNotWrittenIfConstOrThroughAnotherArgument) {
  const Group world({make_shared<Ball>()});
  EXPECT_THAT(errorOf([&] { launch<inflate>(Resident(world), 0); }),
              HasSubstr("writes 'total.world.children', but the Resident was made from a const object"));
  std::vector values{1, 2};
  EXPECT_THAT(errorOf([&] { launch<copy>(Resident(values), {&values[1], 1}); }),
              HasSubstr("may write 'copy.out', which overlaps the Resident 'copy.in'"));
}

TEST(Resident, ServesSeveralThreads) {
  const Group world(Shapes(100, make_shared<Ball>(1)));
  Resident scene(world);
  std::vector<std::jthread> threads;
  for (const int bonus : {0, 1, 2, 3}) {
    threads.emplace_back([&scene, bonus] {
      for (int round = 0; round < 20; ++round) {
        EXPECT_EQ(launch<total>(scene, {bonus}), 100 + bonus);
        if (bonus == 0) scene.refresh();
      }
    });
  }
}

}  // namespace
}  // namespace inlay::test
