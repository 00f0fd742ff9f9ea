// inlay::verify, with kernels that are right and kernels that are wrong on purpose.
#include <cmath>
#include <limits>
#include <sstream>

#include "forms.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using Kind = glue::Contents::Kind;

constexpr const char* kFailures[] = {"a.cpp:3: negative"};
constexpr glue::Module kModule{.name = "verify.cu",
                               .text = INLAY_TEST_PREAMBLE R"(
struct Particle { char tag; float velocity[2]; };
KERNEL step(Span<Particle> particles, float error) {
  for (size_t i = 0; i < particles.size; ++i) {
    ((char*)&particles.data[i])[1] = 1;  // padding
    particles.data[i].velocity[1] += i ? 1 + error : 1;
  }
}
KERNEL scale(double x, double error, double* result) { *result = x * (1 + error); }
struct Counter { int* total; int last; };
KERNEL count(Counter self, int step, int* result) { *result = self.last; *self.total += step ? step : 1; }
KERNEL consume(Span<int> own, int* out) { *out = ++own.data[0]; }
KERNEL fail(int call, int launch) { if (launch) INLAY_FAIL(1); }
KERNEL draw(unsigned long long key, unsigned long long* result) { *result = key; }
)",
                               .failures = kFailures};

struct Particle {
  char tag;
  float velocity[2];
};
struct Counter {
  int count(int step) {
    total += step;
    return last++;
  }
  int total = 0;
  int last = 0;  // which the kernel only reads
};

void step(std::span<Particle> particles, float /*error*/) {
  for (Particle& particle : particles) particle.velocity[1] += 1;
}
double scale(double x, double /*error*/) { return x; }
void consume(std::vector<int> own, int* out) { *out = ++own[0]; }
void fail(int call, int /*launch*/) {
  if (call != 0) throw std::domain_error("out of range");
}
unsigned long long draw() { return detail::randomStream.key++; }

constexpr glue::Contents kVelocity{Kind::Array, 8, {}, &kNumber<float>};
constexpr glue::Contents::Part kParts[] = {{"tag", 0, &kNumber<char>}, {"velocity", 4, &kVelocity}};
constexpr glue::Contents kParticle{Kind::Record, sizeof(Particle), kParts};
constexpr const char* kSubstitutions[] = {"fastErf is the intrinsic erf"};

template <auto entry>
bool defineKernel(const char* symbol, std::vector<glue::Argument> arguments,
                  const glue::Contents* result = nullptr, std::vector<const void* (*)()> globals = {}) {
  const auto kernels = keepAll<glue::Kernel>({{.symbol = symbol,
                                               .variant = "",
                                               .arguments = keepAll(std::move(arguments)),
                                               .resultSize = result != nullptr ? result->size : 0,
                                               .canFail = true,
                                               .result = result,
                                               .substitutions = kSubstitutions}});
  glue::registerEntryPoint(
      glue::keyOf(entry),
      keepAll<glue::EntryPoint>({{symbol, &kModule, kernels, keepAll(std::move(globals))}})[0]);
  return true;
}

const glue::Argument kInt{"x", bytes<int>(), false};
const glue::Argument kDouble{"x", bytes<double>(), false};

const bool kDefined[] = {
    defineKernel<step>(
        "step", {{"particles",
                  sequence<std::span<Particle>>({.written = true}, described<Particle>(kParticle)), false},
                 {"error", bytes<float>(), false}}),
    defineKernel<scale>("scale", {kDouble, kDouble}, &kNumber<double>),
    defineKernel<&Counter::count>(
        "count",
        {{"this",
          record(sizeof(Counter), 16,
                 {{"total", 0, 0,
                   indirect(Form::Pointer, glue::readObject<int>, described<int>(), {.written = true})},
                  {"last", offsetof(Counter, last), 8, described<int>()}}),
          true},
         kInt},
        &kNumber<int>),
    defineKernel<consume>("consume", {{"own", sequence<std::vector<int>>({.written = true}), false},
                                      {"out", pointer<int>({.written = true}, described<int>()), false}}),
    defineKernel<fail>("fail", {kInt, kInt}),
    defineKernel<draw>("draw", {{"key", bytes<unsigned long long>(), true}}, &kNumber<unsigned long long>,
                       {[]() -> const void* { return &detail::randomStream.key; }}),
};

TEST(Verify, RunsBothOnTheSameInputsAndIgnoresPadding) {
  std::vector<Particle> particles(3);
  const Report report = verify<step>(Grid{2, 2}, particles, 0);
  EXPECT_TRUE(report) << report;
  EXPECT_THAT(particles[2].velocity, ElementsAre(0, 1));
}

TEST(Verify, NamesTheFirstDifferenceAndKeepsTheLaunchsResults) {
  std::vector<Particle> particles(3);
  const Report report = verify<step>(particles, 0.5);
  EXPECT_FALSE(report);
  EXPECT_EQ(report.differences, 2U);
  EXPECT_EQ((std::ostringstream() << report).str(),
            "the ordinary call and the launch of 'step' differ in 2 of 9 values\n"
            "  step.particles[1].velocity[1] is 1 in the ordinary call and 1.5 in the launch\n"
            "in effect on the device:\n"
            "  fastErf is the intrinsic erf");
  EXPECT_EQ(particles[2].velocity[1], 1.5);
}

TEST(Verify, HasAToleranceForEachPrecision) {
  std::vector<Particle> particles(2);
  EXPECT_TRUE(verify<step>(particles, 1e-6F));
  EXPECT_FALSE(verify<step>(Grid{1, 1}, Tolerance{0, 0}, particles, 1e-6F));
  EXPECT_TRUE(verify<scale>(5, 1e-13));
  EXPECT_THAT(verify<scale>(5, 1e-6).message, HasSubstr("scale() is 5 in the ordinary call and 5.00000"));
  EXPECT_TRUE(verify<scale>(Tolerance{.relative = 1e-5}, 5, 1e-6));
  EXPECT_TRUE(verify<scale>(Tolerance{0, 1e-5}, 5, 1e-6));
}

TEST(Verify, KnowsNansAndInfinities) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  EXPECT_TRUE(verify<scale>(std::nan(""), 0));
  EXPECT_TRUE(verify<scale>(kInfinity, 0));
  EXPECT_FALSE(verify<scale>(1, kInfinity));
  EXPECT_FALSE(verify<scale>(1, std::nan("")));
}

TEST(Verify, ReportsAndUndoesWhatOnlyTheOrdinaryCallWrites) {
  Counter counter{.total = 1, .last = 7};
  const Report report = verify<&Counter::count>(counter, 2);
  EXPECT_EQ(report.differences, 1U);
  EXPECT_THAT(report.message, HasSubstr("count.this.last is "));
  EXPECT_EQ(counter.total, 3);
  EXPECT_EQ(counter.last, 7);
  EXPECT_EQ(verify<&Counter::count>(Counter{}, 0).differences, 2U);
}

TEST(Verify, GivesEachRunItsOwnArgumentsByValue) {
  int out[1] = {};
  EXPECT_TRUE(verify<consume>({4}, out));
  EXPECT_EQ(out[0], 5);
}

TEST(Verify, StartsBothRunsOnTheSameRandomStream) {
  seed_random_stream(5);
  launch<draw>();
  const auto afterLaunch = detail::randomStream.key;
  seed_random_stream(5);
  EXPECT_TRUE(verify<draw>());
  EXPECT_EQ(detail::randomStream.key, afterLaunch);
}

TEST(Verify, ReportsFailures) {
  EXPECT_THAT(verify<fail>(1, 0).message,
              HasSubstr("differ\n  the ordinary call threw: out of range\n  the launch succeeded"));
  EXPECT_THAT(verify<fail>(0, 1).message,
              HasSubstr("differ\n  the ordinary call returned\n  the launch failed: a.cpp:3: negative"));
  const Report both = verify<fail>(1, 1);
  EXPECT_FALSE(both);
  EXPECT_THAT(both.message, AllOf(HasSubstr("both failed"), HasSubstr("out of range"), HasSubstr("a.cpp:3")));
}

TEST(Verify, RefusesABuffer) {
  Buffer<Particle> particles(1);
  EXPECT_THAT(errorOf([&] { return verify<step>(particles, 0).agrees; }), EndsWith("needs host memory"));
}

}  // namespace
}  // namespace inlay::test
