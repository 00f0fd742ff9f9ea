// Attributes, and the configuration's keys other than bindings. Intrinsics and replacements differ from their
// C++ on purpose, so that a test sees which of the two ran.
#include <numeric>
#include <stdexcept>
#include <utility>

#include "compare.hpp"
#include "vendor.hpp"

INLAY_INTRINSIC_FUNCTION("copysignf")
float withSignOf(float /*magnitude*/, float /*sign*/) { throw std::logic_error(std::to_string(1)); }

INLAY_ENTRY_POINT float signedLike(float a, float b) { return withSignOf(a, b); }

TEST(Attributes, AFunctionIsCalledByItsDeviceNameAndItsBodyIsNotRead) {
  EXPECT_EQ(launch<signedLike>(2.0f, -3.0f), -2.0f);
}

INLAY_INTRINSIC_CONSTANT("warpSize") const int kWarp = 1;
INLAY_INTRINSIC_CONSTANT("warpSize + 1") int oneMore() { return 2; }

INLAY_ENTRY_POINT int constants(int x) { return x * oneMore() + kWarp; }

TEST(Attributes, AConstantIsPrintedAsItsExpression) {
  EXPECT_EQ(constants(100), 201);
  EXPECT_EQ(launch<constants>(100), 3332);
}

struct INLAY_INTRINSIC_TYPE("float4") alignas(16) Quad {
  float x, y, z, w;
};

INLAY_INTRINSIC_FUNCTION("make_float4")
Quad makeQuad(float x, float y, float z, float w) { return {x, y, z, w}; }

INLAY_ENTRY_POINT void reverseEach(std::span<Quad> quads) {
  parallel_for(quads.size(), [&](std::size_t i) {
    const Quad quad = quads[i];
    quads[i] = makeQuad(quad.w, quad.z, quad.y, quad.x);
  });
}

TEST(Attributes, ATypeIsOneOfCudas) {
  std::vector<Quad> quads = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  launch<reverseEach>(quads);
  EXPECT_THAT(quads, testing::ElementsAre(testing::FieldsAre(4, 3, 2, 1), testing::FieldsAre(8, 7, 6, 5)));
}

struct INLAY_INTRINSIC_TYPE("DeviceComplex") INLAY_INTRINSIC_INCLUDE("tuned/complex.cuh") Complex {
  int re, im;
};

INLAY_INTRINSIC_FUNCTION("deviceConjugate") Complex conjugate(Complex z) { return z; }

INLAY_ENTRY_POINT Complex conjugateOf(Complex z) { return conjugate(z); }

TEST(Attributes, ATypeBringsItsHeaderFromTheIncludePath) {
  EXPECT_THAT(launch<conjugateOf>({3, 4}), testing::FieldsAre(3, -4));
}

INLAY_INTRINSIC_FUNCTION("deviceDigits")
INLAY_INTRINSIC_INCLUDE("device/outer.cuh")
int digits(int tens, int ones);

INLAY_ENTRY_POINT int number(int tens, int ones) { return digits(tens, ones); }

TEST(Attributes, AHeaderBringsThoseThatItIncludes) { EXPECT_EQ(launch<number>(4, 2), 542); }

TEST(Attributes, AnIntrinsicWithNoBodyThrowsOnTheHost) {
  EXPECT_THAT(errorOf([] { number(4, 2); }), AllOf(HasSubstr("digits"), HasSubstr("only on the device")));
}

INLAY_INTRINSIC_FUNCTION("atomicAdd")
int fetchAdd(int* address, int amount) { return std::exchange(*address, *address + amount); }

INLAY_ENTRY_POINT void histogram(int count, Out bins) {
  parallel_for(count, [&](int i) { fetchAdd(&bins[i % bins.size()], 1); });
}

TEST(Attributes, WhatAnIntrinsicWritesComesBack) { expectSameOutput<histogram>(7, 100'000); }

TEST(Configuration, NamesEntryPointsAndIntrinsics) {
  EXPECT_EQ(launch<vendor::tuned>(4, 2), 3'208'402);
  EXPECT_EQ(launch<vendor::area>({5, 3}, 10), 47);
}

namespace mine {
int noise() { return 4; }
int lookUp(const vendor::Dictionary& dictionary, int index) { return dictionary.fallback + index; }
}  // namespace mine

TEST(Configuration, ReplacesOneOverloadAndAMemberFunction) {
  EXPECT_EQ(launch<vendor::consult>({"123", 50}, 2), 4053);
}

class Mesh {
 public:
  Mesh(int* cells, int width, int height) : cells_(cells), width_(width), height_(height) {}

  INLAY_ENTRY_POINT void addRowNumbers() const {
    if (cells_ == nullptr) return;
    parallel_for(width_ * rows(), [&](int i) { cells_[i] += i / width_; });
  }

 private:
  int rows() const { return height_ + 1; }

  int* cells_;
  int width_;
  int height_;
};

TEST(Extents, OfAMemberMayUsePrivateMembersAndAreSkippedForNull) {
  Ints ordinary(13, 100);
  Ints launched = ordinary;
  Mesh(ordinary.data(), 4, 2).addRowNumbers();
  launch<&Mesh::addRowNumbers>(Mesh(launched.data(), 4, 2));
  launch<&Mesh::addRowNumbers>(Mesh(nullptr, 4, 2));
  EXPECT_EQ(launched, ordinary);
}

INLAY_ENTRY_POINT void scaleRows(int rows, int* values, int columns) {
  parallel_for(rows * columns, [&](int i) { values[i] *= i / columns + 2; });
}

TEST(Extents, OfAParameterMayUseTheOthers) {
  Ints ordinary(16, 3);
  Ints launched = ordinary;
  scaleRows(3, ordinary.data(), 5);
  launch<scaleRows>(3, launched.data(), 5);
  EXPECT_EQ(launched, ordinary);
}

struct Window {
  const int* first;
  int size;
};

INLAY_ENTRY_POINT long locate(In all, const Window& window) {
  return 1000 * (window.first - all.data()) + window.first[window.size - 1] + window.first[-1];
}

TEST(Extents, APointerIntoTheMiddleOfAnArrayKeepsItsOffset) {
  Ints all(50);
  std::iota(all.begin(), all.end(), 0);
  const Window window{&all[20], 5};
  EXPECT_SAME_RESULT(locate, all, window);
}

struct Filter {
  virtual ~Filter() = default;
  virtual int apply(int x) const = 0;
};

class Smoother : public Filter {
 public:
  explicit Smoother(int weight) : weight_(weight) {}

  int apply(int x) const override {
    for (int i = 0; i < 3; ++i) window_[i] = x + i;
    sum_ = 0;
    for (const int value : window_) sum_ += weight_ * value;
    return sum_;
  }
  int lastSum() const { return sum_; }

 private:
  int weight_;
  mutable int sum_ = -1;
  mutable int window_[3] = {};
};

INLAY_ENTRY_POINT void smooth(const Filter& filter, Out out) {
  parallel_for(out.size(), [&](std::size_t i) { out[i] = filter.apply(static_cast<int>(i)); });
}

TEST(PerThread, EachThreadHasItsOwnScratchMembers) { expectSameOutput<smooth>(200'000, Smoother(3)); }

TEST(PerThread, ScratchMembersAreNotCopiedBack) {
  const Smoother smoother(3);
  Ints out(10);
  launch<smooth>(smoother, out);
  EXPECT_EQ(smoother.lastSum(), -1);
}
