// What a launch keeps for the next one.
#include <deque>
#include <set>

#include "launch/launch_memory.hpp"
#include "scratch.hpp"
#include "tables.hpp"

namespace inlay::test {
namespace {

constexpr glue::Module kModule{.name = "warm.cu", .text = INLAY_TEST_PREAMBLE R"(
KERNEL same(int x, int* result) { *result = x; }
KERNEL third(int before, const int* values, int* result) { *result = before + values[2]; }
)"};

int same(int) { neverCalled(); }
int third(int, const int*) { neverCalled(); }

const bool kDefined[] = {
    define<same>(kModule, {{"same", {{"x", bytes<int>(), false}}, 4}}),
    define<third>(
        kModule,
        {{"third",
          {{"before", bytes<int>(), false},
           {"values", pointer<int>({.extent = [](const void*) -> std::size_t { return launch<same>(3); }}),
            false}},
          4}}),
};

TEST(WarmLaunch, AnExtentMayLaunch) {
  const int values[] = {1, 2, 3};
  EXPECT_EQ(launch<third>(10, &values[0]), 13);
}

TEST(WarmLaunch, ReusesHostMemory) {
  void* first = runtime::takeScratch(400);
  runtime::returnScratch(first, 400);
  const std::vector<int> meanwhile(128);
  EXPECT_EQ(runtime::Scratch<int>(128).data(), first);
}

TEST(WarmLaunch, LendsDeviceMemoryToOneLaunchAtATime) {
  std::deque<runtime::LaunchMemory> launches;
  std::set<const std::byte*> addresses;
  for (int i = 0; i < 40; ++i)
    addresses.insert(launches.emplace_back(runtime::Space::Device, 8, 8).address());
  EXPECT_EQ(addresses.size(), 40U);
  launches.clear();
  EXPECT_TRUE(addresses.contains(runtime::LaunchMemory(runtime::Space::Device, 8, 8).address()));
}

}  // namespace
}  // namespace inlay::test
