// Kernels that are loaded from a .cu by file and name.
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "system.hpp"
#include "tables.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

class Standalone : public testing::Test {
 protected:
  static std::string write(const std::string& name, std::string_view text) {
    static const runtime::TemporaryDirectory kFolder;
    const std::filesystem::path path = kFolder.path() / "my \"kernels\", é\\" / name;
    runtime::writeFile(path, text);
    return path;
  }

  static StandaloneKernel saxpy() {
    return {write("saxpy.cu", R"(
__global__ void saxpy(int n, float a, const float* __restrict__ x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
})"),
            "saxpy"};
  }

  const Buffer<float> x{std::vector{1.0F, 2.0F, 3.0F}};
  Buffer<float> y{std::vector{10.0F, 20.0F, 30.0F}};
};

TEST_F(Standalone, RunsOnExactlyItsGridAndOnStreams) {
  const StandaloneKernel kernel = saxpy();
  kernel(Grid{2, 2}, x.size(), 2, x, y);
  EXPECT_THAT(y.toVector(), ElementsAre(12, 24, 36));
  Stream stream;
  kernel.on(stream)(Grid{1, 2}, 3, 0.5, x, y).wait();
  EXPECT_THAT(y.toVector(), ElementsAre(12.5, 25, 36));
  kernel({1, 1}, 0, 1.0F, nullptr, nullptr);
  EXPECT_THAT(errorOf([&] { kernel({1, 2000}, 3, 1, x, y); }), HasSubstr("the Grid has 2000 threads"));
}

TEST_F(Standalone, RefusesArgumentsThatDoNotFit) {
  const StandaloneKernel kernel = saxpy();
  const auto errorFor = [&](auto&&... arguments) { return errorOf([&] { kernel({}, arguments...); }); };
  EXPECT_THAT(errorFor(3, x, y), AllOf(HasSubstr("the launch has 3 arguments after its Grid, but "
                                                 "'saxpy(int32_t, float, const float*, float*)' in "),
                                       EndsWith("saxpy.cu takes 4")));
  EXPECT_THAT(errorFor(2.5F, 3, x, y),
              AllOf(HasSubstr("argument 1 of 'saxpy("),
                    EndsWith("is the float 2.5, but the parameter is int32_t, which takes only integers")));
  EXPECT_THAT(errorFor(1U << 31, 1, x, y),
              EndsWith("is the uint32_t 2147483648, but the parameter is int32_t, which cannot hold it"));
  EXPECT_THAT(errorFor(3, 16'777'217, x, y),
              EndsWith("16777217, but the parameter is float, which cannot hold it"));
  EXPECT_THAT(errorFor(3, 1e300, x, y), EndsWith("1e+300, but the parameter is float, which cannot hold it"));
  EXPECT_THAT(errorFor(3, x, x, y), EndsWith("is a const Buffer<float>, but the parameter is float"));
  EXPECT_THAT(errorFor(std::array{3}, 1, x, y),
              EndsWith("is a struct of 4 bytes, but the parameter is int32_t"));
  EXPECT_THAT(errorFor(3, 1, 0, y), EndsWith("const float*, which takes a Buffer or nullptr"));
  EXPECT_THAT(errorFor(3, 1, Buffer<int>(3), y),
              EndsWith("is a Buffer<int32_t>, but the parameter is const float*"));
  EXPECT_THAT(errorFor(3, 1, y, x), EndsWith("float*, through which the kernel may write"));
  EXPECT_THAT(y.toVector(), ElementsAre(10, 20, 30));
}

TEST_F(Standalone, TakesEveryKindOfParameter) {
  const StandaloneKernel kernel(write("kinds.cu", R"(
#define T 1
#define size 2
struct Declared;
struct Range { char low; double high; };
enum class Mode : short { A = -3 };
extern "C" __global__ void kinds(bool b, signed char c, unsigned long long u, Mode mode, Range range,
                                 const float2* pairs, const void* any, Declared*, volatile double* out) {
  const double all[] = {double(b), double(c), double(~u), double(mode), double(range.low), range.high,
                        pairs[0].y, *static_cast<const float*>(any)};
  for (double value : all) *out++ = value;
})"),
                                "kinds");
  struct Range {
    char low;
    double high;
  };
  enum class Mode : short { A = -3 };
  using Pair = std::array<float, 2>;
  const Buffer<Pair> pairs(std::vector{Pair{4, 5}});
  Buffer<double> out(8);
  constexpr auto kLargest = std::numeric_limits<std::uint64_t>::max();
  kernel({}, 1, -128, kLargest, Mode::A, Range{7, 0.25}, pairs, x, y, out);
  EXPECT_THAT(out.toVector(), ElementsAre(1, -128, 0, -3, 7, 0.25, 5, 1));

  const auto errorFor = [&](int b, int c, int u, const auto& range, const auto& elements) {
    return errorOf([&] { kernel({}, b, c, u, Mode::A, range, elements, x, y, out); });
  };
  EXPECT_THAT(errorFor(2, 0, 0, Range{}, pairs), EndsWith("bool, which cannot hold it"));
  EXPECT_THAT(errorFor(0, -129, 0, Range{}, pairs), EndsWith("int8_t, which cannot hold it"));
  EXPECT_THAT(errorFor(0, 0, -1, Range{}, pairs), EndsWith("uint64_t, which cannot hold it"));
  EXPECT_THAT(errorFor(0, 0, 0, Pair{}, pairs),
              EndsWith("a struct of 8 bytes, but the parameter is {16 bytes}"));
  EXPECT_THAT(errorFor(0, 0, 0, Range{}, x), EndsWith("but the parameter is const {8 bytes}*"));
  EXPECT_THAT(errorFor(0, 0, 0, Range{}, Buffer<Pair>::wrap(reinterpret_cast<Pair*>(y.data() + 1), 1)),
              EndsWith("the Buffer's address is not aligned for it"));
}

TEST_F(Standalone, FindsATemplateInANamespaceThatUsesSharedMemory) {
  const StandaloneKernel kernel(write("sum.cu", R"(
extern __shared__ int partial[];
namespace blas {
template <class T, int factor>
static __global__ void __launch_bounds__(64) sum(const T* in, T* out) {
  partial[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
  }
  if (threadIdx.x == 0) atomicAdd(out, factor * partial[0]);
}
})"),
                                "blas::sum<int, -2>");
  std::vector<int> values(128);
  std::iota(values.begin(), values.end(), 1);
  Buffer<int> out(1);
  kernel(Grid{2, 64, 64 * sizeof(int)}, Buffer<int>(values), out);
  EXPECT_THAT(out.toVector(), ElementsAre(-128 * 129));
}

TEST_F(Standalone, RunsWhatInlayWrote) {
  const StandaloneKernel kernel(write("generated.cu", INLAY_TEST_PREAMBLE R"(
KERNEL negate(Span<const float> in, Span<float> out) {
  if (in.size != out.size) INLAY_FAIL(3);
  INLAY_FOR(size_t, i, out.size) out.data[i] = -in.data[i];
})"),
                                "negate");
  EXPECT_THAT(errorOf([&] { kernel({}, nullptr, y); }),
              AllOf(HasSubstr("kernel 'negate' in "), EndsWith("generated.cu reached INLAY_FAIL(3)")));
  kernel({1, 2}, x, y);
  EXPECT_THAT(y.toVector(), ElementsAre(-1, -2, -3));
}

TEST_F(Standalone, KeepsTheLoopsOfItsFile) {
  const StandaloneKernel kernel(write("own_loop.cu", R"(
#ifndef INLAY_FOR_2D
#define INLAY_FOR_2D(T, row, rows, column, columns) if (T row = threadIdx.y, column = threadIdx.x; row < rows && column < columns)
#endif
__global__ void mark(float* out) { INLAY_FOR_2D(int, i, 3, j, 1) out[i + j] += 1; })"),
                                "mark");
  kernel(Grid{1, {4, 4}}, y);
  EXPECT_THAT(y.toVector(), ElementsAre(11, 21, 31));
}

TEST_F(Standalone, RefusesWhatNeedsItsGlue) {
  const auto errorFor = [](const std::string& text) {
    return errorOf([&] { StandaloneKernel(write("glued.cu", "// Generated by inlay\n" + text), "k"); });
  };
  EXPECT_THAT(errorFor("__constant__ float table[2];\n__global__ void k() {}\n"),
              HasSubstr("constant memory"));
  EXPECT_THAT(errorFor("__global__ void k() {}\n__global__ void k_loop1() {}\n"),
              HasSubstr("several phases"));
  EXPECT_THAT(errorFor("__constant__ float table[2];  // size = 2\n__global__ void k() {}\n"),
              HasSubstr("constant memory"));
  EXPECT_THAT(errorFor("#if 0\nit's\n#endif\n__global__ void k() {}\n__global__ void\nk_loop1() {}\n"),
              HasSubstr("several phases"));
}

TEST_F(Standalone, LeavesThePointersForPrintingAndCheckingNull) {
  const StandaloneKernel kernel(write("unglued.cu", R"(// Generated by inlay
__constant__ int* inlay_printed;
__constant__ int* inlay_checked;
__global__ void k(float* out) { *out = 7 + !inlay_printed + !inlay_checked; })"),
                                "k");
  kernel({}, y);
  EXPECT_EQ(y.toVector()[0], 9);
}

TEST_F(Standalone, TakesNoCommentOrLiteralForCode) {
  const StandaloneKernel kernel(write("quoting.cu", R"cu(// Generated by inlay
// Unlike k_loop1(), this runs alone.
/*
__constant__ float commented[2];
*/
__constant__ float
    table[2] = {4, 5};
__device__ const char kTexts[][64] = {"\" k_loop1(", R"(
__constant__ float quoted[2];
)"};
__global__ void k(float* out) { *out = table[1]; })cu"),
                                "k");
  kernel({}, y);
  EXPECT_EQ(y.toVector()[0], 5);
}

TEST_F(Standalone, FollowsIncludesAndSeesTheirChanges) {
  const std::string file = write("src/main.cu",
                                 "\xEF\xBB\xBF#include \"../near.cuh\"\r\n #  include <lib/far.cuh>\r\n"
                                 "#if 0\r\n#include \"absent.cuh\"\r\n#endif\r\n"
                                 "__global__ void get(float* out) { *out = NEAR + FAR; }");
  write("near.cuh", "#pragma once\n#include \"near.cuh\"\n#define NEAR 1");
  const std::filesystem::path far = write("include/lib/far.cuh", "#include \"farther.cuh\"");
  write("include/lib/farther.cuh", "#define FAR 20");
  const StandaloneKernel before(file, "get", {far.parent_path() / ".."});
  write("include/lib/farther.cuh", "#define FAR 30");
  const StandaloneKernel after(file, "get", {far.parent_path() / ".."});
  before({}, y);
  EXPECT_EQ(y.toVector()[0], 21);
  after({}, y);
  EXPECT_EQ(y.toVector()[0], 31);
}

TEST_F(Standalone, MayIncludeWhatFilesForNvccDo) {
  const StandaloneKernel kernel(write("standard.cu", R"(
#include <cuda_runtime.h>
#include <assert.h>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <type_traits>
__global__ void get(std::uint32_t n, float* out) {
  static_assert(std::is_same<uint32_t, unsigned>::value && INT_MAX == INT32_MAX);
  assert(n != 0);
  out[0] = std::sqrt(float(n)) + sqrtf(n) + fabs(-1.0f);
  out[1] = M_PI;
  out[2] = fminf(INFINITY, FLT_MAX);
})"),
                                "get");
  kernel({}, 16, y);
  EXPECT_THAT(y.toVector(), ElementsAre(9, std::numbers::pi_v<float>, std::numeric_limits<float>::max()));
}

TEST_F(Standalone, NamesWhatIsWrongWithTheFileOrTheName) {
  const auto errorFor = [](const std::string& file, const std::string& name) {
    return errorOf([&] { StandaloneKernel(file, name); });
  };
  const std::string file = write(
      "names.cu", "__global__ void twice(int) {}\n__global__ void twice(float) {}\n__device__ int number;");
  for (const std::string name : {"absent", "twice", "number"})
    EXPECT_THAT(errorFor(file, name), HasSubstr("'" + name + "' is not one kernel of " + file + ": "));
  for (const std::string name : {"", "a()", "a\n#include <b>"})
    EXPECT_THAT(errorFor(file, name), HasSubstr("'" + name + "' is not a kernel's name"));

  EXPECT_THAT(errorFor(write("open.cu", "__global__ void a() {"), "a"),
              HasSubstr("<after the end of the file>"));
  EXPECT_EQ(errorFor(file + "x", "a"), "cannot read '" + file + "x': No such file or directory");
  EXPECT_EQ(errorFor("/", "a"), "cannot read '/': it is not a file");
  EXPECT_EQ(errorOf([&] { StandaloneKernel(file, "a", {file}); }),
            "the include directory '" + file + "' is not a directory");
  EXPECT_THAT(errorFor(write("wrong.cu", "\nmisspelt __global__ void a() {}"), "a"),
              AllOf(HasSubstr("cannot compile"), ContainsRegex("/wrong\\.cu[:(]2[^\n]*error")));
}

}  // namespace
}  // namespace inlay::test
