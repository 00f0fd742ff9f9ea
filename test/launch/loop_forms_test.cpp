// The loops that get a form of their own: in step, tiled, packed, and phases in order.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <numeric>

#include "compare.hpp"

namespace {

constexpr std::size_t kSizes[] = {0, 1, 3, 4, 5, 17, 255, 256, 257, 10007};

template <class T>
std::vector<T> ramp(std::size_t size) {
  std::vector<T> values(size);
  for (std::size_t i = 0; i < size; ++i) values[i] = static_cast<T>(i * 7 % 101);
  return values;
}

}  // namespace

INLAY_ENTRY_POINT void churn(int steps, In in, Out out) {
  parallel_for(out.size(), [&](std::size_t i) {
    auto state = static_cast<unsigned>(in[i]);
    for (int step = 2; step < steps; ++step) state = state * 1664525U + static_cast<unsigned>(step);
    out[i] = static_cast<int>(state >> 1);
    out[i] -= in[i] / 2;
  });
}

TEST(InStep, RunsAnyNumberOfInnerStepsAlsoInPlace) {
  for (const std::size_t size : kSizes) {
    for (const int steps : {-1, 2, 3, 40}) {
      Ints ordinary = ramp<int>(size);
      Ints launched = ordinary;
      churn(steps, ordinary, ordinary);
      launch<churn>(steps, launched, launched);
      EXPECT_EQ(launched, ordinary) << size << " elements, " << steps << " steps";
    }
  }
}

INLAY_ENTRY_POINT void convolve(In taps, In in, Out out) {
  parallel_for(out.size(), [&](std::size_t i) {
    int sum = 0;
    for (std::size_t k = 0; k < taps.size(); ++k) sum = sum % 1000 + taps[k] * in[i + k];
    out[i] = sum;
  });
}

TEST(InStep, ReadsArraysInTheInnerLoopAlsoInPlace) {
  for (const std::size_t size : kSizes) {
    for (const std::size_t taps : {0, 1, 9}) {
      const Ints in = ramp<int>(size + taps);
      Ints ordinary = in;
      Ints launched = in;
      convolve(ramp<int>(taps), in, std::span(ordinary).first(size));
      launch<convolve>(ramp<int>(taps), in, std::span(launched).first(size));
      convolve(ramp<int>(taps), ordinary, std::span(ordinary).first(size));
      launch<convolve>(ramp<int>(taps), launched, std::span(launched).first(size));
      EXPECT_EQ(launched, ordinary) << size << " elements, " << taps << " taps";
    }
  }
}

INLAY_ENTRY_POINT void churnWithTable(int steps, Out out) {
  parallel_for(out.size(), [&](std::size_t i) {
    int table[4] = {};
    table[i % 4] = static_cast<int>(i);
    for (int step = 0; step < steps; ++step) table[step % 4] += table[(step + 1) % 4] % 7;
    out[i] = table[0] + table[i / 4 % 4];
  });
}

TEST(InStep, LeavesEachIterationItsOwnArray) { expectSameOutput<churnWithTable>(1000, 9); }

struct Shape {
  double unused;
  short height;
  long width;

  int rows() const { return height; }
};

INLAY_ENTRY_POINT void markCells(const Shape& shape, Out out) {
  const long columns = shape.width - 1;
  parallel_for(shape.rows(), columns, [&](int row, long column) { out[row * columns + column] += row + 1; });
}

TEST(Tiled, VisitsEachCellOnceForAnyShapeAndGrid) {
  for (const Shape shape :
       {Shape{0, 1, 5000}, {0, 5000, 2}, {0, 37, 70}, {0, 0, 9}, {0, -3, 9}, {0, 3, -9}}) {
    Ints ordinary(6000);
    markCells(shape, ordinary);
    for (const inlay::Grid grid : {inlay::Grid{1, 1}, {3, 7}, {5, 100}, {1000, 256}}) {
      Ints launched(ordinary.size());
      launch<markCells>(grid, shape, launched);
      EXPECT_EQ(launched, ordinary);
    }
    Ints launched(ordinary.size());
    launch<markCells>(shape, launched);
    EXPECT_EQ(launched, ordinary);
  }
}

template <class T, class U>
void expectMapsAtEveryAlignment() {
  const auto f = [](T x) { return static_cast<U>(x * 2 + 3); };
  for (const std::size_t size : kSizes) {
    for (const auto& [inSkip, outSkip] : {std::pair{0, 0}, {1, 0}, {0, 1}, {2, 2}}) {
      const std::vector<T> in = ramp<T>(size + inSkip);
      std::vector<U> ordinary(size + outSkip + 1, U{99});
      std::vector<U> launched = ordinary;
      std::transform(in.begin() + inSkip, in.end(), ordinary.begin() + outSkip, f);
      inlay::map(std::span(in).subspan(inSkip), std::span(launched).subspan(outSkip, size),
                 [](T x) { return static_cast<U>(x * 2 + 3); });
      EXPECT_EQ(launched, ordinary) << size << " elements from " << inSkip << " to " << outSkip;
    }
  }
}

TEST(Packed, MapsEveryElementAndNoOther) {
  expectMapsAtEveryAlignment<float, float>();
  expectMapsAtEveryAlignment<std::uint8_t, double>();
  expectMapsAtEveryAlignment<long, short>();
}

INLAY_ENTRY_POINT void kick(std::size_t count, std::size_t skip, Out x, Out v, std::span<const short> force) {
  parallel_for(count, [&](std::size_t i) {
    const int push = (i > 0 ? force[i + skip - 1] : 0) + force[i + skip];
    x[i + 1] += v[i + 1];
    v[i + 1] = 3 * v[i + 1] % 7 + push;
  });
}

INLAY_ENTRY_POINT void blur(int rows, int columns, int pitch, In in, Out out) {
  parallel_for(rows, columns, [&](int row, int column) {
    const int* line = in.data() + std::ptrdiff_t{row} * pitch;
    int sum = line[column] + (column + 1 < columns ? 2 * line[column + 1] : 0);
    if (row > 0)
      sum += 3 * in[(row - 1) * pitch + column] + (column > 1 ? in[(row - 1) * pitch + column - 2] : 0);
    if (row % 2 == 0) out[row * pitch + column] = sum;
  });
}

// On the CPU device, only `verify` runs the packs.
TEST(Packed, TakesAnyLengthAndAlignment) {
  for (const std::size_t size : kSizes) {
    for (std::size_t first = 0; first < 4; ++first) {
      for (const std::size_t skip : {0, 1, 2}) {
        Ints x = ramp<int>(size + 5);
        Ints v = ramp<int>(size + 5);
        const std::vector<short> force = ramp<short>(size + 6);
        const auto from = [&](auto& values) { return std::span(values).subspan(first); };
        EXPECT_TRUE(inlay::verify<kick>(size, skip, from(x), from(v), from(force)));
        EXPECT_TRUE(inlay::verify<kick>(size, skip, from(x), from(x), from(force)));
      }
    }
  }
}

TEST(Packed, TakesAnyRowsAndColumns) {
  for (const int pitch : {8, 21, 24, 132}) {
    for (const int columns : {pitch, pitch - 1, pitch - 6, 0}) {
      const Ints in = ramp<int>(std::size_t{5} * pitch);
      Ints out(in.size(), -1);
      EXPECT_TRUE(inlay::verify<blur>(5, columns, pitch, in, out));
    }
  }
}

struct Point {
  int x, y, z;

  Point& operator+=(const Point& other) {
    x += other.x, y += other.y, z += other.z;
    return *this;
  }
};

INLAY_ENTRY_POINT void drift(std::span<Point> positions, std::span<Point> speeds, Out bounces) {
  parallel_for(bounces.size(), [&](std::size_t i) {
    Point& position = positions[i];
    position += speeds[i];
    if (position.y % 3 == 0) {
      speeds[i] = {position.x, -position.y, 1};
      bounces[i] = position.z;
    }
  });
}

TEST(Packed, TakesStructsReferencesAndStoresUnderATest) {
  for (const std::size_t size : kSizes) {
    for (std::size_t first = 0; first < 4; ++first) {
      std::vector<Point> positions;
      for (const int x : ramp<int>(size + first)) positions.push_back({x, x / 2, x % 7});
      std::vector<Point> speeds(positions.rbegin(), positions.rend());
      Ints bounces(size + first, -1);
      const auto from = [&](auto& values) { return std::span(values).subspan(first); };
      EXPECT_TRUE(inlay::verify<drift>(from(positions), from(speeds), from(bounces)));
      EXPECT_TRUE(inlay::verify<drift>(from(positions), from(positions), from(bounces)));
    }
  }
}

int slopeAt(const int& value) {
  const int* place = &value;
  return place[1] - place[0];
}

int twiceSlopeAt(const int& value) {
  const int slope = slopeAt(value);
  return 2 * slope;
}

INLAY_ENTRY_POINT void slopes(In in, Out out) {
  parallel_for(in.size() - 1, [&](std::size_t i) { out[i] = twiceSlopeAt(in[i]); });
}

TEST(Packed, GivesAFunctionThatStepsFromItsArgumentTheArray) {
  Ints out(50);
  EXPECT_TRUE(inlay::verify<slopes>(ramp<int>(50), out));
}

struct alignas(32) Wide {
  double x, y, z, w;
};

INLAY_ENTRY_POINT void turn(std::span<Wide> values) {
  if (values.empty()) std::printf("nothing to turn in %zu values\n", values.size());
  parallel_for(values.size(), [&](std::size_t i) {
    const Wide old = values[i];
    values[i] = {old.y, old.z, old.w, std::clamp(old.x, 2.0, 5.0)};
  });
}

TEST(Packed, TakesOverAlignedStructsBesidePrinting) {
  std::vector<Wide> values;
  for (const double x : ramp<double>(20)) values.push_back({x / 9, x + 1, x + 2, x + 3});
  EXPECT_TRUE(inlay::verify<turn>(values));
}

INLAY_ENTRY_POINT long countUpTo(const int* first, const int* last) { return last - first; }

TEST(Buffers, AnEmptyOneKeepsTheAddressThatItWraps) {
  inlay::Buffer<int> values(4);
  EXPECT_EQ(launch<countUpTo>(values, inlay::Buffer<int>::wrap(values.data() + 4, 0)), 4);
}

INLAY_ENTRY_POINT void setVolatile(std::span<volatile int> values) { values[0] = 7; }

TEST(Spans, MayHaveVolatileElements) {
  int values[1] = {};
  launch<setVolatile>(std::span<volatile int>(values));
  EXPECT_EQ(values[0], 7);
}

INLAY_ENTRY_POINT void addInMemory(int times, In in, Out out) {
  parallel_for(out.size(), [&](std::size_t i) {
    for (int k = 0; k < times; ++k) out[i] += in[i];
  });
}

TEST(Restricted, IsRightWhereArraysAreOneOrOverlap) {
  for (const std::size_t shift : {0, 3, 100}) {
    Ints ordinary = ramp<int>(200);
    Ints launched = ordinary;
    addInMemory(3, std::span(ordinary).first(36), std::span(ordinary).subspan(shift, 36));
    launch<addInMemory>(3, std::span(launched).first(36), std::span(launched).subspan(shift, 36));
    EXPECT_EQ(launched, ordinary);
  }
}

INLAY_ENTRY_POINT void increase(In in, Out out) {
  parallel_for(out.size(), [&](std::size_t i) { out[i] = in[i] + 1; });
}

TEST(Packed, KeepsTheOrderWhereArraysOverlap) {
  for (const std::size_t shift : {0, 1, 4}) {
    Ints values = ramp<int>(100 + shift);
    EXPECT_TRUE(inlay::verify<increase>(std::span(values).first(100), std::span(values).subspan(shift)));
  }
}

TEST(Packed, LeavesAnElementWhoseAddressIsUsedWhereItIs) {
  Ints values(9);
  const In all = values;
  Ints positions(9);
  inlay::map(all, positions, [all](const int& x) { return static_cast<int>(&x - all.data()); });
  EXPECT_THAT(positions, testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8));
}

TEST(Packed, ReducesInOrderToTheSameBitsAtEveryAlignment) {
  const std::vector<float> values = ramp<float>(10007);
  std::vector<std::uint32_t> sums;
  for (std::size_t skip = 0; skip < 4; ++skip) {
    std::vector<float> shifted(skip);
    shifted.insert(shifted.end(), values.begin(), values.end());
    const std::span<const float> view = std::span(shifted).subspan(skip);
    sums.push_back(std::bit_cast<std::uint32_t>(
        inlay::reduce(view, 0.0f, [](float a, float b) { return a + b + 0.001f; })));
    EXPECT_EQ(inlay::reduce(view, -1.0, [](double a, double b) { return b > 99 ? a : b; }), values.back());
  }
  EXPECT_THAT(sums, testing::Each(sums[0]));
}

INLAY_ENTRY_POINT int sumOfSome(bool doubles, bool stops, Out values) {
  if (doubles) parallel_for(values.size(), [&](std::size_t i) { values[i] *= 2; });
  if (stops) return values[1];
  return inlay::parallel_reduce(values.size(), 0, [&](std::size_t i) { return values[i]; }, std::plus<>());
}

TEST(InOrder, SkipsPhasesAlsoOnAStream) {
  inlay::Stream stream;
  Ints ordinary = ramp<int>(1000);
  inlay::Buffer<int> values(ordinary);
  std::vector<inlay::Pending<int>> launched;
  Ints expected;
  for (int mode = 0; mode < 4; ++mode) {
    expected.push_back(sumOfSome(mode % 2 != 0, mode >= 2, ordinary));
    launched.push_back(launch<sumOfSome>.on(stream)(mode % 2 != 0, mode >= 2, values));
  }
  for (int mode = 0; mode < 4; ++mode) EXPECT_EQ(launched[mode].get(), expected[mode]);
}
