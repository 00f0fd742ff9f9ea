// The CPU device, its compiler and the disk cache.
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "child.hpp"
#include "cpu/thread_pool.hpp"
#include "device.hpp"
#include "separate_entry.hpp"
#include "shared_library.hpp"
#include "system.hpp"
#include "tables.hpp"

namespace inlay::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr glue::Module kModule{.name = "loops.cu", .text = INLAY_TEST_PREAMBLE R"(
template <class T>
__device__ void count(T n, unsigned long long* total) {
  T mine = 0;
  INLAY_FOR(T, i, n) ++mine;
  atomicAdd(total, mine);
}
KERNEL countAll(long long n, unsigned long long* totals) {
  count(int(n), &totals[0]);
  count(unsigned(n), &totals[1]);
  count(n, &totals[2]);
  count(size_t(n), &totals[3]);
}
KERNEL addressOf(const int* values, size_t* result) { *result = size_t(values); }
KERNEL trapped() { __trap(); }
)"};

void countAll(long long, unsigned long long*) { neverCalled(); }
std::uintptr_t addressOf(const int*) { neverCalled(); }
void trapped() { neverCalled(); }

const bool kDefined[] = {
    define<countAll>(kModule,
                     {{.symbol = "countAll",
                       .arguments = {{"n", bytes<long long>(), false},
                                     {"totals", pointer<unsigned long long>({.written = true}), false}},
                       .parallel = true}}),
    define<addressOf>(kModule, {{"addressOf", {{"values", pointer<int>(), false}}, 8}}),
    define<trapped>(kModule, {{"trapped"}}),
};

std::array<unsigned long long, 4> iterations(long long count) {
  std::array<unsigned long long, 4> totals{};
  launch<countAll>(count, totals);
  return totals;
}

TEST(Cpu, LoopsReachTheLimitsOfTheirTypes) {
  EXPECT_THAT(iterations(INT_MAX), testing::Each(INT_MAX));
  EXPECT_THAT(iterations(UINT_MAX), ElementsAre(0, UINT_MAX, UINT_MAX, UINT_MAX));
  EXPECT_THAT(iterations((1LL << 32) + 5), ElementsAre(5, 5, (1LL << 32) + 5, (1LL << 32) + 5));
}

TEST(Cpu, UsesHostMemoryInPlace) {
  const std::vector values{1, 2};
  EXPECT_EQ(launch<addressOf>(values), reinterpret_cast<std::uintptr_t>(values.data()));
}

TEST(Cpu, ATrapIsAnError) {
  EXPECT_THAT(errorOf([] { launch<trapped>(); }), HasSubstr("'trapped' reached a trap"));
}

TEST(Cpu, LaunchesInTheChildOfAFork) {
  ASSERT_EQ(iterations(9)[0], 9U);
  EXPECT_EQ(statusOf(startChild([] { EXPECT_EQ(iterations(42)[0], 42U); })), 0);
}

TEST(Cpu, WorkersThatComeLateOrSleepLoseNoWork) {
  runtime::cpu::ThreadPool pool;
  for (int round = 0; round < 20'000; ++round) {
    if (round % 1000 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    std::atomic<std::size_t> next = 0;
    std::vector<int> visits(round % 50);
    pool.run(pool.size(), [&](unsigned /*thread*/) {
      for (std::size_t i = next++; i < visits.size(); i = next++) ++visits[i];
    });
    ASSERT_EQ(std::ranges::count(visits, 1), std::ssize(visits));
  }
}

TEST(Cpu, StreamsAndBuffersAreTheHosts) {
  EXPECT_EQ(Stream().handle(), nullptr);
  int values[] = {1, 2};
  const Buffer<int> wrapped = Buffer<int>::wrap(values, 2);
  EXPECT_EQ(launch<addressOf>(wrapped), reinterpret_cast<std::uintptr_t>(values));
  EXPECT_EQ(errorOf([&] { Stream::wrap(reinterpret_cast<CUstream_st*>(values)); }),
            "inlay::Stream::wrap was given a CUDA stream, but launches run on the CPU device");
}

TEST(Linking, ArchivesAndPluginsShareOneRuntime) {
  const Buffer<int> values(std::vector{7});
  EXPECT_EQ(launch<firstOf>(values), 7);
  for (int round = 0; round < 2; ++round) {
    const runtime::SharedLibrary plugin(INLAY_TEST_PLUGIN);
    EXPECT_EQ(plugin.function<int (*)(const Buffer<int>&)>("launchInPlugin")(values), 7);
  }
}

TEST(Choice, AWrongNameIsAnError) {
  for (const char* choice : {"gpu", "cuda:", "cuda:-1", "cuda:1x"}) {
    EXPECT_EQ(errorOf([&] { runtime::openDevice(choice); }),
              "INLAY_DEVICE is '" + std::string(choice) + "'; it must be auto, cuda, cuda:N or cpu");
  }
}

TEST(Choice, AutoTakesTheCpuExactlyWhenThereIsNoGpu) {
  const bool noGpu = errorOf([] { runtime::openDevice("cuda"); }).starts_with("there is no CUDA device: ");
  EXPECT_EQ(runtime::openDevice("auto")->name() == "cpu", noGpu);
}

/// Compiles through a script that counts its runs, into a cache of its own.
class Compiler : public testing::Test {
 protected:
  Compiler() {
    install("");
    setenv("INLAY_CXX", script.c_str(), 1);
    setenv("INLAY_CACHE_DIR", cache.c_str(), 1);
  }
  ~Compiler() override {
    for (const auto& [name, value] : saved_) setenv(name, value.c_str(), 1);
  }

  void install(const std::string& ending) const {
    runtime::writeFile(script,
                       "#!/bin/sh\n[ \"$1\" = -dM ] || printf x >> \"$0.runs\"\nexec '" INLAY_HOST_COMPILER
                       "' \"$@\" " +
                           ending + "\n");
    runtime::writeFile(script.string() + ".runs", "");
    fs::permissions(script, fs::perms::owner_all);
  }
  std::size_t runs() const { return fs::file_size(script.string() + ".runs"); }
  fs::path onlyEntry() const { return *fs::directory_iterator(cache); }

  /// The result of the kernel `get` in `text`, which follows a header, on a new device.
  static int valueOf(const std::string& text = "KERNEL get(int* out) { *out = 1; }",
                     const char* header = "") {
    const std::string source = "#include \"a.cuh\"\n#define KERNEL extern \"C\" __global__ void\n" + text;
    const glue::Header headers[] = {{"a.cuh", header}};
    const glue::Kernel kernel{.symbol = "get", .variant = "", .arguments = {}, .resultSize = sizeof(int)};
    int result = 0;
    int* pointer = &result;
    void* parameter = static_cast<void*>(&pointer);
    runtime::openDevice("cpu")
        ->load({.name = "user.cu", .text = source, .headers = headers}, std::array{&kernel})
        ->prepare(kernel)
        ->begin(nullptr)
        ->start(0, runtime::Geometry{}, &parameter);
    return result;
  }

  runtime::TemporaryDirectory root;
  fs::path script = root.path() / "my c++";
  fs::path cache = root.path() / "cache";

 private:
  static std::pair<const char*, std::string> save(const char* name) {
    return {name, runtime::environment(name)};
  }
  std::array<std::pair<const char*, std::string>, 4> saved_ = {save("INLAY_CXX"), save("INLAY_CACHE_DIR"),
                                                               save("XDG_CACHE_HOME"), save("HOME")};
};

TEST_F(Compiler, VectorisesTheParallelLoop) {
#ifdef __clang__
  install("-Rpass=loop-vectorize 2> \"$0.remarks\"");
#else
  install("-fopt-info-vec-optimized 2> \"$0.remarks\"");
#endif
  EXPECT_EQ(valueOf(R"(KERNEL get(int* out) { *out = 1; }
    extern "C" __attribute__((used)) __global__ void root(const float* in, float* out, size_t n) {
      INLAY_FOR(size_t, i, n) out[i] = sqrtf(in[i]) + 1;
    })"),
            1);
  EXPECT_THAT(runtime::readFile(script.string() + ".remarks"), ContainsRegex("user.cu:5:[^\n]*vectorized"));
}

#if defined(__x86_64__) && !defined(__clang__)
TEST_F(Compiler, VectorisesMathAndLoopsOverManyArrays) {
  install("-fopt-info-vec-optimized 2> \"$0.remarks\"");
  EXPECT_EQ(valueOf(R"(float *a, *b, *c, *d, *e, *f, *g, *h;
    KERNEL get(int* out) { *out = 1; if (a == nullptr) return;
      INLAY_FOR(int, i, *out + int(*a)) a[i] = expf(b[i]) + logf(b[i]) + sinf(b[i]) + cosf(c[i]) + powf(b[i], c[i]);
      INLAY_FOR(int, i, int(*a)) a[i] = fminf(fmaxf(b[i], 0), 1);
      INLAY_FOR(int, i, int(*a)) a[i] = b[i] = c[i] = d[i] = e[i] + f[i] + g[i] + h[i];
    })"),
            1);
  const std::string remarks = runtime::readFile(script.string() + ".remarks");
  for (const std::string line : {"5", "6", "7"})
    EXPECT_THAT(remarks, ContainsRegex("user.cu:" + line + ":[^\n]*loop vectorized"));
}
#endif

TEST_F(Compiler, FailuresCarryTheLog) {
  EXPECT_THAT(errorOf([] { valueOf("KERNEL get(int* out) { *out = misspelt; }"); }),
              AllOf(HasSubstr("cannot compile user.cu"), HasSubstr("\nuser.cu:3:"), HasSubstr("misspelt")));
  EXPECT_THAT(errorOf([] { valueOf("int absent(); KERNEL get(int* out) { *out = absent(); }"); }),
              HasSubstr("absent"));
  EXPECT_THAT(errorOf([] { valueOf("KERNEL get(int, int*) {}"); }),
              HasSubstr("describes other parameters than get has"));
  setenv("INLAY_CXX", "no-such-compiler", 1);
  EXPECT_EQ(errorOf([] { valueOf(); }), "INLAY_CXX is 'no-such-compiler', which is not a program");
}

using Cache = Compiler;

TEST_F(Cache, ServesOnlyTheSameTextHeadersAndCompiler) {
  const std::string text = "KERNEL get(int* out) { *out = value; }";
  EXPECT_EQ(valueOf(text, "int value = 1;"), 1);
  EXPECT_EQ(valueOf(text, "int value = 1;"), 1);
  EXPECT_EQ(runs(), 1U);
  EXPECT_EQ(valueOf(text, "int value = 2;"), 2);
  EXPECT_EQ(valueOf("KERNEL get(int* out) { *out = -value; }", "int value = 2;"), -2);
  install("-DNEW_VERSION");
  EXPECT_EQ(valueOf(text, "int value = 1;"), 1);
  EXPECT_EQ(runs(), 1U);
}

TEST_F(Cache, IsPrivateAndReplacesWhatItCannotTrust) {
  valueOf();
  EXPECT_EQ(fs::status(cache).permissions(), fs::perms::owner_all);
  fs::resize_file(onlyEntry(), fs::file_size(onlyEntry()) / 2);
  EXPECT_EQ(valueOf(), 1);
  fs::permissions(onlyEntry(), fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(valueOf(), 1);
  EXPECT_EQ(valueOf(), 1);
  EXPECT_EQ(runs(), 3U);
}

TEST_F(Cache, IsFilledBySixteenProcessesAtOnce) {
  std::array<pid_t, 16> children{};
  for (pid_t& child : children) child = startChild([] { EXPECT_EQ(valueOf(), 1); });
  for (const pid_t child : children) EXPECT_EQ(statusOf(child), 0);
  EXPECT_EQ(std::distance(fs::directory_iterator(cache), {}), 1);
  const std::size_t before = runs();
  EXPECT_EQ(valueOf(), 1);
  EXPECT_EQ(runs(), before);
}

TEST_F(Cache, IsNotNeeded) {
  runtime::writeFile(cache, "a file in the directory's place");
  EXPECT_EQ(valueOf(), 1);
}

TEST_F(Cache, FollowsTheXdgConvention) {
  unsetenv("INLAY_CACHE_DIR");
  setenv("HOME", root.path().c_str(), 1);
  setenv("XDG_CACHE_HOME", cache.c_str(), 1);
  valueOf();
  EXPECT_FALSE(fs::is_empty(cache / "inlay"));
  unsetenv("XDG_CACHE_HOME");
  valueOf();
  EXPECT_FALSE(fs::is_empty(root.path() / ".cache/inlay"));
}

}  // namespace
}  // namespace inlay::test
