// What launches on streams ask of the driver, whose stand-in runs nothing until it is waited for.
#include "stand_in_driver.hpp"
#include "stream_kernels.hpp"

namespace inlay::test {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

/// Two streams that do not wait for the default one, with every kernel loaded.
class UsersStreams : public testing::Test {
 protected:
  UsersStreams() {
    for (CUstream& handle : handles) cuStreamCreate(&handle, CU_STREAM_NON_BLOCKING);
    launch<checked>(1);
    driver.played.clear();
  }
  ~UsersStreams() override {
    for (CUstream handle : handles) cuStreamDestroy(handle);
  }

  StandInDriver& driver = standInDriver();
  std::string name = deviceName();  // starts the driver
  UsersContext context;
  std::array<CUstream, 2> handles = {};
};

TEST_F(UsersStreams, LaunchesReturnBeforeTheyRun) {
  Stream stream = Stream::wrap(handles[0]);
  Buffer<int> values(std::vector{1, 2});
  const std::vector constant{3, 4};
  launch<append>.on(stream)(5, values);
  const std::array results = {launch<last>.on(stream)(values), launch<last>.on(stream)(constant),
                              launch<checked>.on(stream)(6), launch<scaled>.on(stream)(7, 8)};
  EXPECT_THAT(driver.played, IsEmpty());
  EXPECT_EQ(results[0].get(), 25);
  EXPECT_THAT(driver.played, ElementsAre("append", "last"));
  EXPECT_EQ(results[1].get(), 4);
  EXPECT_EQ(results[2].get(), 6);
  EXPECT_EQ(results[3].get(), 56);
}

TEST_F(UsersStreams, SeeANewBufferAndANewResidentWhole) {
  Stream stream = Stream::wrap(handles[0]);
  EXPECT_EQ(launch<last>.on(stream)(Buffer<int>(5)).get(), 0);
  const std::vector values{3, 4};
  EXPECT_EQ(launch<last>.on(stream)(Resident(values)).get(), 4);
}

TEST_F(UsersStreams, TakeTurnsOnlyWithTheVariablesOfAModule) {
  Stream first = Stream::wrap(handles[0]);
  Stream second = Stream::wrap(handles[1]);
  launch<scaled>.on(first)(1, 2);
  launch<firstOfPair>.on(second)({1, 2}).wait();
  EXPECT_THAT(driver.played, ElementsAre("firstOfPair"));
  launch<checked>.on(second)(1).wait();
  EXPECT_THAT(driver.played, ElementsAre("firstOfPair", "scaled", "checked"));

  const Pending<int> failed = launch<checked>.on(first)(0);
  EXPECT_EQ(launch<checked>(2), 2);
  EXPECT_EQ(errorOf([&] { failed.wait(); }), kStreamFailures[1]);
}

TEST_F(UsersStreams, ReuseWhatDroppedHandlesHeld) {
  Stream stream = Stream::wrap(handles[0]);
  for (int round = 0; round < 5; ++round) {
    driver.calls.clear();
    launch<checked>.on(stream)(1);
    cuStreamSynchronize(handles[0]);
  }
  EXPECT_THAT(driver.calls, Not(Contains(ContainsRegex("Alloc|Create"))));
}

}  // namespace
}  // namespace inlay::test
