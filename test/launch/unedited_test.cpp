// What libraries do that were not written for a device: messages, statics and profiling.
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <iostream>
#include <memory>
#include <sstream>

#include "compare.hpp"

using std::size_t;
using testing::ContainsRegex;

// NOLINTBEGIN(*-macro-parentheses, *-exception-baseclass, *-throwing-destructor): the forms under test
struct Fatal {
  std::ostringstream text;
  std::ostream& stream() { return text; }
  ~Fatal() noexcept(false) { throw std::runtime_error(text.str()); }
};
struct Voidify {
  void operator&(std::ostream& /*stream*/) const {}
};
#define CHECK(test) (test) ? (void)0 : Voidify() & Fatal().stream() << __FILE__ << " failed: " #test " "
#define REQUIRE(test, message)             \
  do {                                     \
    if (!(test)) {                         \
      std::ostringstream text;             \
      text << message;                     \
      throw std::domain_error(text.str()); \
    }                                      \
  } while (false)

inline int reject(const std::string& why) {
  std::cerr << why << '\n';
  throw std::invalid_argument("rejected " + why);
}

INLAY_ENTRY_POINT int checked(int x) {
  CHECK(x != 1) << "at " << x;
  REQUIRE(x != 2, "value " << x << " is too even\n");
  switch (x) {
    case 3: std::cerr << "three: " << std::to_string(x); std::abort();
    case 4: return reject("four" + std::to_string(x));
    default: break;
  }
  static_cast<void>(x != 5 || reject("five") != 0);
  return x == 6 ? reject(std::string(x, '6')) : x;
}

TEST(Failures, KeepTheirLineAndTheirLiteralText) {
  EXPECT_EQ(launch<checked>(9), 9);
  const auto failure = [](int x) { return errorOf([&] { launch<checked>(x); }); };
  EXPECT_THAT(failure(1),
              ContainsRegex("unedited_test.cpp:[0-9]+: .*runtime_error': failed: x != 1 ... at$"));
  EXPECT_THAT(failure(2), HasSubstr("threw 'std::domain_error': value ... is too even"));
  EXPECT_THAT(failure(3), HasSubstr("called 'abort': three:"));
  EXPECT_THAT(failure(4), AllOf(HasSubstr("called 'reject', which at"), HasSubstr("rejected: four")));
  EXPECT_THAT(failure(5), HasSubstr("five"));
  EXPECT_THAT(failure(6), HasSubstr("invalid_argument"));
}

class Registry {
 public:
  static Registry& instance() {
    if (only == nullptr) only = std::make_unique<Registry>();
    return *only;
  }
  static std::shared_ptr<const Ints> weights() {
    static const auto shared = std::make_shared<const Ints>(Ints{3, 1, 4});
    return shared;
  }
  [[nodiscard]] int offset(size_t i) const { return offsets[i % offsets.size()] + secret(); }

  Ints offsets = {1};

 private:
  static int secret() {
    static const int value = std::stoi("40");
    return value;
  }
  static inline std::unique_ptr<Registry> only;
};

INLAY_ENTRY_POINT void registered(Out out) {
  parallel_for(out.size(),
               [&](size_t i) { out[i] = Registry::instance().offset(i) * (*Registry::weights())[i % 3]; });
}

TEST(Statics, ASingletonIsReadAtEachLaunch) {
  Ints out(4);
  launch<registered>(out);
  EXPECT_EQ(out, (Ints{123, 41, 164, 123}));
  Registry::instance().offsets = {10, 20};
  expectSameOutput<registered>(100);
}

template <int kStep>
const int& rounded(size_t i) {
  constexpr int kLength = 50;
  static const double scale = std::sqrt(4.0 * kStep * kStep);
  static const auto table = [] {
    std::array<int, kLength> values{};
    for (int k = 0; k < kLength; ++k) values[k] = static_cast<int>(scale * k);
    return values;
  }();
  return [&]() -> const int& { return table[i % kLength]; }();
}

INLAY_ENTRY_POINT void fromTables(Out out) {
  static int half = static_cast<int>(std::cbrt(28.0));
  parallel_for(out.size(), [&](size_t i) {
    const int& first = rounded<2>(i);
    out[i] = rounded<3>(i + 1) + first + half;
  });
}

TEST(Statics, AConstantIsComputedOnFirstUse) { expectSameOutput<fromTables>(200); }

std::atomic<long> calls;
struct Statistics {
  static inline thread_local std::array<double, 4> byKind;
};
struct Timer {
  explicit Timer(const std::string& /*name*/, int /*level*/ = 0) {}
  ~Timer() { calls += std::chrono::steady_clock::now().time_since_epoch().count() % 2; }
};
template <int kColour>
struct Zone {
  Zone() { ++calls; }
};

INLAY_ENTRY_POINT void profiled(Out out) {
  const Zone<3> zone;
  (void)zone;
  parallel_for(out.size(), [&](size_t i) {
    int steps = 0;
    const Timer timer("body " + std::to_string(i), ++steps);
    calls.fetch_add(++steps, std::memory_order_relaxed);
    Statistics::byKind[steps++] +=
        std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
    for (int k = 0; k < 3; ++k, ++calls) out[i] += steps;
  });
}

TEST(Ignore, DropsCountersAndTimersButNotTheEffectsOfTheirOperands) { expectSameOutput<profiled>(10); }

struct Scope {
  explicit Scope(int depth) : depth(depth), started(std::clock()) {}
  ~Scope() { std::cout.flush(); }
  int depth;
  int* log = nullptr;
  std::clock_t started;
};
void enter(Scope& scope, int depth) { scope.depth = depth + 100; }
void leave(Scope& scope) { *scope.log += scope.depth + static_cast<int>(scope.started); }

INLAY_ENTRY_POINT int scoped(int depth) {
  int log = 0;
  {
    Scope scope(depth);
    scope.log = &log;
  }
  return log;
}

TEST(Replace, NamesAConstructorAndADestructor) { EXPECT_EQ(launch<scoped>(5), 105); }
// NOLINTEND(*-macro-parentheses, *-exception-baseclass, *-throwing-destructor)
