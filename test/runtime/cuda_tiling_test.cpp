// The grid that a loop gets on a GPU, if its counts are known.
#include <gmock/gmock.h>

#include "cuda/tiling.hpp"

namespace inlay::runtime::cuda {
namespace {

using testing::FieldsAre;

Geometry tileFor(int rows, std::size_t columns, Geometry flat = {{1000}, {256}}) {
  const int parameter[] = {-1, rows};
  const void* const parameters[] = {nullptr, parameter};
  return tile(flat, {0, true, {1, sizeof(int), sizeof(int), 0}, {0, 0, 0, columns}}, parameters);
}

TEST(Tiling, GivesEachIterationOrPackOfAFlatLoopAThread) {
  const auto gridFor = [](std::size_t count, std::size_t width) {
    return suit({{264}, {1024}}, {0, false, {}, {0, 0, 0, count, width}}, nullptr);
  };
  EXPECT_THAT(gridFor(0, 1), FieldsAre(Extent{1}, Extent{256}, 0, false));
  EXPECT_THAT(gridFor(1000, 1), FieldsAre(Extent{4}, Extent{256}, 0, false));
  EXPECT_THAT(gridFor(1 << 24, 4), FieldsAre(Extent{1 << 14}, Extent{256}, 0, false));
  EXPECT_THAT(gridFor(std::size_t{1} << 40, 1), FieldsAre(Extent{1 << 18}, Extent{256}, 0, false));
}

TEST(Tiling, CoversASmallPlateOnce) {
  EXPECT_THAT(tileFor(100, 100), FieldsAre(Extent{4, 13}, Extent{32, 8}, 0, false));
}

TEST(Tiling, LeavesNoThreadIdleOnANarrowOne) {
  EXPECT_THAT(tileFor(1, 1000000), FieldsAre(Extent{1000, 1}, Extent{256, 1}, 0, false));
  EXPECT_THAT(tileFor(1000000, 2), FieldsAre(Extent{1, 1000}, Extent{2, 128}, 0, false));
}

TEST(Tiling, StaysWithinTheGridAndTheLimits) {
  EXPECT_THAT(tileFor(4096, 4096), FieldsAre(Extent{128, 7}, Extent{32, 8}, 0, false));
  EXPECT_THAT(tileFor(50, 50, {{3}, {7}, 16}), FieldsAre(Extent{3, 1}, Extent{7, 1}, 16, false));
  EXPECT_THAT(tileFor(-1, 0, {{1 << 20}, {32}}), FieldsAre(Extent{1, 65535}, Extent{1, 32}, 0, false));
}

}  // namespace
}  // namespace inlay::runtime::cuda
