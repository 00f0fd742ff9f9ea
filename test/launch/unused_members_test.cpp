// An inherited member may hold anything in the objects of a class whose code never uses it.
#include "compare.hpp"

struct Scheme {
  virtual int step(int x) const = 0;
};

struct Euler : Scheme {
  int step(int x) const override { return x + by; }
  int by = 3;
};

struct Foreign : Scheme {
  int step(int x) const override { return -x; }
};

struct Model {
  virtual int next(int x) const { return stepTwice(x); }
  virtual int test() const { return hasScheme() ? 1 : 2; }
  virtual int copy(int x) const { return x; }
  int stepTwice(int x) const { return scheme->step(scheme->step(x)); }
  bool hasScheme() const { return scheme != nullptr; }
  const Scheme* scheme = nullptr;
};

// These two share each body with Model.
struct Stepped : Model {};
struct Twin : Model {};

struct Exact : Model {
  int next(int x) const override { return 2 * x; }
  int test() const override { return 3; }
};

struct AlsoExact : Exact {};

struct Refined : Exact {
  // NOLINTNEXTLINE(bugprone-parent-virtual-call): it goes back to the body that uses the member
  int next(int x) const override { return Model::next(x) + 1; }
};

struct Copying : Exact {
  int copy(int x) const override { return Model(*this).stepTwice(x); }
};

const Euler euler;
const Foreign foreign;

template <class Class>
Class with(const Scheme* scheme) {
  Class model;
  model.scheme = scheme;
  return model;
}

template <auto entry>
void expectRefusal(const auto&... arguments) {
  EXPECT_THAT(errorOf([&] { launch<entry>(arguments...); }), HasSubstr(".scheme is "));
}

INLAY_ENTRY_POINT int next(const Model& model, int x) { return model.next(x); }

TEST(UnusedMembers, MayBeNullOrOfAnyClass) {
  EXPECT_SAME_RESULT(next, with<Stepped>(&euler), 5);
  EXPECT_SAME_RESULT(next, with<Refined>(&euler), 5);
  EXPECT_SAME_RESULT(next, with<Exact>(nullptr), 5);
  EXPECT_SAME_RESULT(next, with<Exact>(&foreign), 5);
  EXPECT_SAME_RESULT(next, with<AlsoExact>(nullptr), 5);
}

TEST(UnusedMembers, AreCheckedInEachClassThatUsesThem) {
  expectRefusal<next>(with<Model>(nullptr), 5);
  expectRefusal<next>(with<Stepped>(nullptr), 5);
  expectRefusal<next>(with<Twin>(&foreign), 5);
  expectRefusal<next>(with<Refined>(nullptr), 5);
}

INLAY_ENTRY_POINT int apart(const Model& stepped, const Model& exact) { return exact.next(stepped.next(1)); }

TEST(UnusedMembers, WithSingleBindings) {
  EXPECT_SAME_RESULT(apart, with<Stepped>(&euler), with<Exact>(nullptr));
  expectRefusal<apart>(with<Stepped>(nullptr), with<Exact>(&euler));
}

INLAY_ENTRY_POINT int direct(const Model& model) { return model.next(1) + model.stepTwice(2); }

TEST(UnusedMembers, AreUsedByAFunctionThatAnyClassRuns) {
  EXPECT_SAME_RESULT(direct, with<Exact>(&euler));
  expectRefusal<direct>(with<Exact>(nullptr));
}

INLAY_ENTRY_POINT int copied(const Model& model) { return model.copy(model.next(1)); }

TEST(UnusedMembers, AreUsedByACopyOfTheBase) {
  EXPECT_SAME_RESULT(copied, with<Copying>(&euler));
  expectRefusal<copied>(with<Copying>(nullptr));
}

struct Unset {
  const Scheme* get() const { return scheme; }
  const Scheme* scheme = nullptr;
};

INLAY_ENTRY_POINT int tested(const Model& model) { return model.test(); }
INLAY_ENTRY_POINT int guarded(const Model& model) { return model.hasScheme() ? 1 : 2; }
INLAY_ENTRY_POINT int unset(const Unset& holder) { return holder.get() != nullptr ? 1 : 2; }

TEST(UnusedMembers, AreUsedByATestThatIsFoldedAway) {
  EXPECT_SAME_RESULT(tested, with<Twin>(&euler));
  EXPECT_SAME_RESULT(tested, with<Exact>(nullptr));
  expectRefusal<tested>(with<Twin>(nullptr));
  EXPECT_SAME_RESULT(guarded, with<Stepped>(&euler));
  expectRefusal<guarded>(with<Stepped>(nullptr));
  EXPECT_SAME_RESULT(unset, Unset());
  expectRefusal<unset>(Unset{&euler});
}

struct Sample {
  int count = 1;
  int sum = 2;
};

struct NamedSample : Sample {
  std::string name;
};

INLAY_ENTRY_POINT Sample sliced(const std::vector<NamedSample>& all, std::span<Sample> out) {
  out[0] = static_cast<const Sample&>(all[0]);
  return static_cast<const Sample&>(all[1]);
}

TEST(UnusedMembers, AreInACopyOfAPlainBase) {
  std::vector<Sample> out = {{0, 0}};
  EXPECT_EQ(launch<sliced>(std::vector<NamedSample>(2), out).sum, 2);
  EXPECT_EQ(out[0].count + 10 * out[0].sum, 21);
}

struct Tally {
  int count;
};

struct NamedTally : Tally {
  std::string name;
};

INLAY_ENTRY_POINT void restart(NamedTally& tally) { new (static_cast<Tally*>(&tally)) Tally{7}; }

TEST(UnusedMembers, AreInAPlainBaseThatIsMadeAnew) {
  NamedTally tally{};
  launch<restart>(tally);
  EXPECT_EQ(tally.count, 7);
}
