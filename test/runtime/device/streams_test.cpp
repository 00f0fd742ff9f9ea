// Launches on streams, and memory that the program owns.
#include <thread>

#include "stream_kernels.hpp"

namespace inlay::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

template <class Action>
std::string warningsOf(const Action& action) {
  testing::internal::CaptureStderr();
  action();
  return testing::internal::GetCapturedStderr();
}

TEST(Stream, RunsLaunchesInOrderWithPlainOnesAndCopies) {
  Buffer<int> values(100'000);
  Stream stream;
  launch<append>.on(stream)(1, values);
  launch<append>.on(stream)(Grid{2, 64}, 2, values);
  launch<append>(3, values);
  const Pending<void> appended = launch<append>.on(stream)(4, values);
  const Pending<int> read = launch<last>.on(stream)(values);
  launch<append>.on(stream)(5, values);
  EXPECT_THAT(values.toVector(), Each(12345));
  EXPECT_EQ(read.get(), 1234);
  EXPECT_EQ(read.get(), 1234);
  appended.get();
}

TEST(Stream, IsDoneWithHostMemoryWhenTheCallReturns) {
  Stream stream;
  for (const std::size_t size : {3, 100'000}) {
    std::vector<int> values(size);
    launch<append>.on(stream)(1, values);
    launch<append>.on(stream)(2, values);
    const Pending<int> read = launch<last>.on(stream)(values);
    EXPECT_THAT(values, Each(12));
    values.back() = 0;
    EXPECT_EQ(read.get(), 12);
  }
}

TEST(Stream, KeepsAResidentsUploadUntilTheLaunchEnds) {
  Stream stream;
  const std::vector<int> values(100'000, 7);
  const Pending<int> read = launch<last>.on(stream)(Resident(values));
  const Pair pair{3, 4};
  EXPECT_EQ(launch<firstOfPair>.on(stream)(Resident(pair)).get(), 3);
  EXPECT_EQ(launch<firstOfPair>.on(stream)({5, 6}).get(), 5);
  EXPECT_EQ(read.get(), 7);
}

TEST(Stream, RunsPhasesInTheirPlace) {
  Buffer<int> values(3);
  Stream stream;
  launch<append>.on(stream)(1, values);
  EXPECT_EQ(launch<phased>.on(stream)(2, values).get(), 3);
  launch<append>.on(stream)(4, values);
  stream.wait();
  EXPECT_THAT(values.toVector(), Each(34));
}

TEST(Stream, GivesEachLaunchItsOwnError) {
  Stream stream;
  const std::array launches = {launch<checked>.on(stream)(-1), launch<checked>.on(stream)(5),
                               launch<checked>.on(stream)(0), launch<checked>.on(stream)(Grid{0, 1}, 1)};
  EXPECT_EQ(launch<checked>(6), 6);
  EXPECT_THAT(errorOf([&] { launches[3].wait(); }), HasSubstr("the Grid has 0 blocks"));
  EXPECT_EQ(errorOf([&] { launches[2].wait(); }), kStreamFailures[1]);
  EXPECT_EQ(launches[1].get(), 5);
  EXPECT_EQ(errorOf([&] { launches[0].get(); }), kStreamFailures[0]);
  EXPECT_EQ(errorOf([&] { launches[0].wait(); }), kStreamFailures[0]);
  EXPECT_NO_THROW(stream.wait());
}

TEST(Stream, ThrowsTheErrorOfADroppedHandleOnce) {
  Stream stream;
  launch<checked>.on(stream)(0);
  for (int i = 1; i < 100; ++i) launch<checked>.on(stream)(i).wait();
  EXPECT_THAT(warningsOf([&] { EXPECT_EQ(errorOf([&] { stream.wait(); }), kStreamFailures[1]); }), IsEmpty());
  EXPECT_NO_THROW(stream.wait());
}

TEST(Stream, PrintsErrorsThatAreNeverThrown) {
  const std::string warning = "inlay: warning: a launch failed, and nothing waited for it: a.cpp:2: zero\n";
  EXPECT_EQ(warningsOf([] {
              Stream stream;
              launch<checked>.on(stream)(0);
            }),
            warning);
  Stream stream;
  launch<checked>.on(stream)(-1);
  launch<checked>.on(stream)(0);
  EXPECT_EQ(warningsOf([&] { EXPECT_EQ(errorOf([&] { stream.wait(); }), kStreamFailures[0]); }), warning);
}

TEST(Stream, MayBeOutlivedByItsHandles) {
  Pending<int> pending;
  EXPECT_EQ(errorOf([&] { pending.wait(); }), "this inlay::Pending has no launch");
  {
    Stream stream;
    pending = launch<checked>.on(stream)(4);
    const Stream other = std::move(stream);
    // NOLINTNEXTLINE(bugprone-use-after-move)
    EXPECT_EQ(errorOf([&] { stream.wait(); }), "this inlay::Stream was moved from");
  }
  EXPECT_EQ(pending.get(), 4);
}

TEST(Stream, KeepsFailuresAndConstantsApartAmongStreamsAndThreads) {
  Stream shared;
  std::vector<std::jthread> threads;
  for (const int mine : {1, 2, 3, 4}) {
    threads.emplace_back([&shared, mine] {
      Stream own;
      for (int round = 1; round <= 50; ++round) {
        Stream& stream = round % 5 == 0 ? shared : own;
        const Pending<int> product = launch<scaled>.on(stream)(round, mine);
        const Pending<int> check = launch<checked>.on(stream)((round + mine) % 2);
        EXPECT_EQ(launch<scaled>(round, -mine), -round * mine);
        EXPECT_EQ(product.get(), round * mine);
        EXPECT_EQ(errorOf([&] { check.wait(); }),
                  (round + mine) % 2 == 0 ? kStreamFailures[1] : "(no error)");
      }
    });
  }
}

TEST(Stream, MayWrapAnothersHandleOrTheDefaultStream) {
  const Stream owner;
  for (CUstream_st* handle : {owner.handle(), static_cast<CUstream_st*>(nullptr)}) {
    Stream stream = Stream::wrap(handle);
    EXPECT_EQ(stream.handle(), handle);
    EXPECT_EQ(launch<checked>.on(stream)(2).get(), 2);
  }
}

TEST(Stream, MovesTheRandomStreamOnAtTheCall) {
  seed_random_stream(7);
  advance_random_stream();
  const int expected = random_int();
  Stream stream;
  seed_random_stream(7);
  const Pending<int> pending = launch<checked>.on(stream)(1);
  pending.wait();
  EXPECT_EQ(random_int(), expected);
}

TEST(Buffer, WrapsMemoryWithoutOwningIt) {
  Buffer<int> owner(std::vector{1, 2, 3, 4});
  {
    Buffer<int> middle = Buffer<int>::wrap(owner.data() + 1, 2);
    EXPECT_EQ(middle.data(), owner.data() + 1);
    launch<append>(5, middle);
    EXPECT_THAT(middle.toVector(), ElementsAre(25, 35));
  }
  EXPECT_THAT(owner.toVector(), ElementsAre(1, 25, 35, 4));
  EXPECT_TRUE(Buffer<int>::wrap(nullptr, 0).empty());
  EXPECT_THAT(errorOf([] { Buffer<int>::wrap(nullptr, 1); }), HasSubstr("a null pointer"));
  EXPECT_THAT(errorOf([&] { Buffer<int>::wrap(owner.data(), -1); }), HasSubstr("no memory holds"));
  auto* const odd = reinterpret_cast<int*>(reinterpret_cast<char*>(owner.data()) + 1);
  EXPECT_THAT(errorOf([&] { Buffer<int>::wrap(odd, 1); }), HasSubstr("not aligned to 4 bytes"));
}

}  // namespace
}  // namespace inlay::test
