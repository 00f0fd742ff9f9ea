// Closed sets, and the object graphs that they make possible.
#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <utility>

#include "compare.hpp"

using std::make_shared;
using std::make_unique;

constexpr int kMillion = 1'000'000;
constexpr int kRecursionLimit = 20;

namespace terms {

struct Term {
  virtual ~Term() = default;
  virtual int value() const = 0;
  virtual bool is(const Term* other) const { return this == other; }
};

using Shared = std::shared_ptr<Term>;
using Terms = std::vector<Shared>;

struct Number : Term {
  explicit Number(int number) : number(number) {}
  int value() const override { return number; }
  int number;
};

struct Answer : Term {
  int value() const override { return 42; }
};

struct Negation : Term {
  explicit Negation(Shared operand) : operand(std::move(operand)) {}
  int value() const override { return -operand->value(); }
  Shared operand;
};

struct Sum : Term {
  explicit Sum(Terms parts) : parts(std::move(parts)) {}
  int value() const override {
    int total = 0;
    for (const Shared& part : parts) total += part ? part->value() : 1000;
    return total;
  }
  Terms parts;
};

/// Owns one child and borrows the other.
struct Choice : Term {
  Choice(std::unique_ptr<Term> first, const Term& second) : first(std::move(first)), second(second) {}
  int value() const override { return first->value() > 0 ? first->value() : second.value(); }
  std::unique_ptr<Term> first;
  const Term& second;
};

struct Stranger : Term {
  int value() const override { return 13; }
};

struct DoubledNumber : Number {
  using Number::Number;
  int value() const override { return 2 * number; }
};

Shared number(int value) { return make_shared<Number>(value); }
Shared negation(Shared operand) { return make_shared<Negation>(std::move(operand)); }
Shared sum(Terms parts) { return make_shared<Sum>(std::move(parts)); }

Terms assortment() {
  return {number(3), make_shared<Answer>(), nullptr, negation(number(5)),
          sum({number(1), nullptr, sum({}), negation(make_shared<Answer>())})};
}

template <class Pointer>
int valueOr(const Pointer& term) {
  return term == nullptr ? -1 : term->value();
}

INLAY_ENTRY_POINT int evaluate(const Term& term) { return term.value(); }
INLAY_ENTRY_POINT int evaluateRaw(const Term* term) { return valueOr(term); }
INLAY_ENTRY_POINT int evaluateShared(const Shared& term) { return valueOr(term); }

INLAY_ENTRY_POINT void evaluateAll(const Terms& terms, Out out) {
  parallel_for(terms.size(), [&](std::size_t i) { out[i] = valueOr(terms[i]); });
}

TEST(Sets, OneKernelTakesEachClassAndNull) {
  for (const Shared& term : assortment()) {
    if (term) {
      EXPECT_SAME_RESULT(evaluate, *term);
    }
    EXPECT_SAME_RESULT(evaluateRaw, term.get());
    EXPECT_SAME_RESULT(evaluateShared, term);
  }
  const Answer answer;
  EXPECT_EQ(launch<evaluate>(Choice(make_unique<Number>(7), answer)), 7);
  EXPECT_EQ(launch<evaluate>(Choice(make_unique<Number>(-7), answer)), 42);
}

struct Lone {
  Shared term;
};

INLAY_ENTRY_POINT int evaluateLone(const Lone& lone) { return valueOr(lone.term); }

TEST(Sets, AListOfOneClassMayBeNull) {
  EXPECT_EQ(launch<evaluateLone>(Lone{number(4)}), 4);
  EXPECT_EQ(launch<evaluateLone>(Lone{}), -1);
  EXPECT_THAT(errorOf([] { launch<evaluateLone>(Lone{make_shared<Answer>()}); }), HasSubstr("Answer"));
}

INLAY_ENTRY_POINT int callLone(const Lone& lone) { return lone.term->value(); }

TEST(Sets, ACallThroughNullFailsInAListOfOneClass) {
  EXPECT_EQ(launch<callLone>(Lone{number(4)}), 4);
  EXPECT_THAT(errorOf([] { launch<callLone>(Lone{}); }),
              AllOf(HasSubstr("null"), HasSubstr("graphs_test.cpp:")));
}

TEST(Sets, ACallThroughNullFailsAndLeavesTheDeviceUsable) {
  EXPECT_THAT(errorOf([] { launch<evaluate>(Negation(nullptr)); }),
              AllOf(HasSubstr("null"), HasSubstr("graphs_test.cpp:")));
  EXPECT_EQ(launch<evaluate>(Negation(number(2))), -2);
}

TEST(Sets, AClassOutsideTheSetIsNamedWithItsPath) {
  const Terms terms = {number(1), sum({number(2), number(3), negation(make_shared<Stranger>())})};
  Ints out(2, -77);
  EXPECT_THAT(errorOf([&] { launch<evaluateAll>(terms, out); }),
              AllOf(HasSubstr("Stranger"), HasSubstr("terms[1].parts[2].operand")));
  EXPECT_EQ(out, Ints(2, -77));
}

TEST(Sets, AClassDerivedFromAMemberOfTheSetIsOutsideIt) {
  EXPECT_THAT(errorOf([] { launch<evaluate>(DoubledNumber(1)); }), HasSubstr("DoubledNumber"));
}

struct Weighted {
  std::int8_t weight;
  Shared term;
};

struct Containers {
  Terms shared;
  std::vector<std::unique_ptr<const Term>> unique;
  std::vector<const Term*> borrowed;
  std::span<const Shared> view;
  std::array<Shared, 2> fixed;
  const Term* builtIn[2] = {};
  const Term* const* raw = nullptr;
  int rawCount = 0;
  std::vector<Terms> nested;
  std::vector<Weighted> weighted;
  std::vector<Number> byValue;
  std::pair<Shared, int> pair;
};

INLAY_ENTRY_POINT void readContainers(const Containers& all, Out out) {
  int next = 0;
  const auto read = [&](const auto& range) {
    for (const auto& term : range) out[next++] = valueOr(term);
  };
  read(all.shared);
  read(all.unique);
  read(all.borrowed);
  read(all.view);
  read(all.fixed);
  read(all.builtIn);
  for (int i = 0; i < all.rawCount; ++i) out[next++] = valueOr(all.raw[i]);
  for (const Terms& row : all.nested) read(row);
  for (const Weighted& item : all.weighted) out[next++] = item.weight * valueOr(item.term);
  for (const Term& term : all.byValue) out[next++] = term.value();
  out[next] = valueOr(all.pair.first) + all.pair.second;
}

TEST(Containers, OfEveryKindHoldMixedClassesAndNull) {
  const Terms terms = assortment();
  Containers all;
  expectSameOutput<readContainers>(8, all);

  all.shared = terms;
  all.unique.push_back(make_unique<Answer>());
  all.unique.emplace_back();
  all.unique.push_back(make_unique<Negation>(terms[4]));
  all.byValue = {Number(8), Number(9)};
  all.borrowed = {terms[3].get(), nullptr, all.unique[2].get(), &all.byValue[1]};
  all.view = std::span(all.shared).subspan(1, 3);
  all.fixed = {terms[4], nullptr};
  all.builtIn[1] = terms[0].get();
  const Term* const raw[] = {terms[1].get(), nullptr, terms[4].get()};
  all.raw = raw;
  all.rawCount = 3;
  all.nested = {{}, terms, {number(6)}};
  all.weighted = {{2, terms[0]}, {-3, terms[3]}, {5, nullptr}};
  all.pair = {terms[1], 100};
  expectSameOutput<readContainers>(40, all);
}

INLAY_ENTRY_POINT int sumOfRaw(const Term* const* terms, int count) {
  int total = 0;
  for (int i = 0; i < count; ++i) total += valueOr(terms[i]);
  return total;
}

TEST(Containers, AParameterMayBeAnArrayOfRawPointers) {
  std::vector<const Term*> raw;
  const Terms terms = assortment();
  for (const Shared& term : terms) raw.push_back(term.get());
  EXPECT_SAME_RESULT(sumOfRaw, raw.data(), 5);
  EXPECT_EQ(launch<sumOfRaw>(nullptr, 0), 0);
}

INLAY_ENTRY_POINT void compareAll(const Terms& terms, const Term& chosen, Out out) {
  parallel_for(terms.size(), terms.size(), [&](std::size_t i, std::size_t j) {
    const Shared& a = terms[i];
    const Shared& b = terms[j];
    out[i * terms.size() + j] = (a == b) + 2 * (a.get() != b.get()) + 4 * (a && a->is(b.get())) +
                                8 * (a.get() == &chosen) + 16 * chosen.is(b.get());
  });
}

TEST(Identity, IsKeptForSharedObjectsAndForEmptyOnes) {
  const Shared one = number(1);
  const Shared answer = make_shared<Answer>();
  const Terms terms = {one, number(1), answer, make_shared<Answer>(), nullptr, one, answer, nullptr};
  expectSameOutput<compareAll>(64, terms, *one);
  expectSameOutput<compareAll>(64, terms, *answer);
}

INLAY_ENTRY_POINT int findByValue(const std::vector<Number>& numbers, const Term* term) {
  for (const Number& candidate : numbers) {
    if (&candidate == term) return candidate.number;
  }
  return -1;
}

TEST(Identity, IsKeptForAnElementOfAnArrayOfObjects) {
  const std::vector<Number> numbers = {Number(5), Number(6), Number(7)};
  const Number other(6);
  EXPECT_EQ(launch<findByValue>(numbers, &numbers[1]), 6);
  EXPECT_EQ(launch<findByValue>(numbers, &other), -1);
}

INLAY_ENTRY_POINT int descend(const Term& top) {
  int levels = 0;
  for (const auto* at = dynamic_cast<const Sum*>(&top); at != nullptr; ++levels) {
    if (at->parts[0] != at->parts[1]) return -1;
    at = dynamic_cast<const Sum*>(at->parts[levels % 2].get());
  }
  return levels;
}

TEST(Identity, AnObjectWithManyPathsIsUploadedOnce) {
  Shared top = number(1);
  for (int level = 0; level < 200; ++level) top = sum({top, top});
  EXPECT_EQ(launch<descend>(*top), 200);
}

struct Best {
  Shared term;
  int value = -1000;
};

Best better(const Best& best, const Shared& term) {
  return term && term->value() > best.value ? Best{term, term->value()} : best;
}

INLAY_ENTRY_POINT void juggle(const Terms& terms, Out out) {
  Best best;
  for (const Shared& term : terms) best = better(best, term);
  out[0] = best.term->value();

  Shared a = terms[0];
  Shared b = terms[1];
  std::swap(a, b);
  out[1] = a->value() - b->value();
  const Shared moved = std::move(a);
  out[2] = valueOr(a) + moved->value();  // NOLINT(bugprone-use-after-move): it is null, as on the host
  b.reset();
  out[3] = valueOr(b);

  std::array<const Term*, 4> sorted = {terms[0].get(), terms[1].get(), terms[3].get(), terms[4].get()};
  for (auto* at = sorted.begin(); at != sorted.end(); ++at) {
    std::iter_swap(at, std::min_element(at, sorted.end(), [](const Term* x, const Term* y) {
                     return x->value() < y->value();
                   }));
  }
  for (std::size_t i = 0; i < sorted.size(); ++i) out[4 + i] = sorted[i]->value();
  out[8] = static_cast<int>(std::ranges::find(terms, best.term) - terms.begin());
  out[9] = static_cast<int>(std::ranges::count(terms, Shared()));
}

TEST(Pointers, AreCopiedMovedSortedAndKeptInLocalStructs) { expectSameOutput<juggle>(10, assortment()); }

INLAY_ENTRY_POINT void classify(const Terms& terms, Out out) {
  parallel_for(terms.size(), [&](std::size_t i) {
    if (const std::shared_ptr<Negation> found = std::dynamic_pointer_cast<Negation>(terms[i])) {
      out[i] = 100 + found->operand->value() + (found == terms[i]);
    } else if (dynamic_cast<const Number*>(terms[i].get()) != nullptr) {
      out[i] = 200 + std::static_pointer_cast<Number>(terms[i])->number;
    } else {
      out[i] = dynamic_cast<const Stranger*>(terms[i].get()) != nullptr ? 1 : 0;
    }
  });
}

INLAY_ENTRY_POINT int asNumber(const Term& term) { return dynamic_cast<const Number&>(term).number; }

TEST(Casts, FindTheLiveClass) { expectSameOutput<classify>(5, assortment()); }

TEST(Casts, OfAReferenceFailForAnotherClass) {
  EXPECT_EQ(launch<asNumber>(Number(3)), 3);
  EXPECT_THAT(errorOf([] { launch<asNumber>(Answer()); }), HasSubstr("graphs_test.cpp:"));
}

/// Made only on the device, so it need not be in the set.
struct Successor : Term {
  explicit Successor(const Term* before) : before(before) {}
  int value() const override { return before->value() + 1; }
  const Term* before;
};

INLAY_ENTRY_POINT void mixWithLocals(const Terms& terms, Out out) {
  parallel_for(terms.size(), [&](std::size_t i) {
    const Number fallback(static_cast<int>(i));
    const Term* term = terms[i] ? terms[i].get() : &fallback;
    const Successor next(term);
    const Negation negated(terms[0]);
    const Term* const options[] = {term, &next, &negated};
    for (std::size_t k = 0; k < 3; ++k) {
      const Term* chosen = options[(i + k) % 3];
      out[3 * i + k] = 4 * chosen->value() + 2 * chosen->is(terms[i].get()) + (chosen == &fallback);
    }
  });
}

TEST(Pointers, LeadToHostObjectsAndLocalOnesAlike) { expectSameOutput<mixWithLocals>(15, assortment()); }

INLAY_ENTRY_POINT void subtractLargest(const Terms& terms, Out out) {
  const Term* largest = inlay::parallel_reduce(
      terms.size(), static_cast<const Term*>(nullptr), [&](std::size_t i) { return terms[i].get(); },
      [](const Term* a, const Term* b) { return valueOr(b) > valueOr(a) ? b : a; });
  parallel_for(terms.size(), [&](std::size_t i) { out[i] = valueOr(terms[i]) - largest->value(); });
}

TEST(Pointers, PassFromOneParallelLoopToTheNext) { expectSameOutput<subtractLargest>(5, assortment()); }

INLAY_ENTRY_POINT int changeCopy(const Term& term) {
  Number copy = dynamic_cast<const Number&>(term);
  copy.number += 10;
  const Term* const both[] = {&term, &copy};
  return 100 * both[copy.number % 2]->value() + both[1 - copy.number % 2]->value() + copy.is(&term);
}

TEST(Pointers, ACopyOfAHostObjectIsAnotherObject) {
  EXPECT_EQ(launch<changeCopy>(Number(1)), 1101);
  EXPECT_EQ(launch<changeCopy>(Number(2)), 212);
}

Shared current;

INLAY_ENTRY_POINT int evaluateCurrent() { return valueOr(current); }

TEST(Pointers, AGlobalIsReadAtEachLaunch) {
  for (const Shared& term : assortment()) {
    current = term;
    EXPECT_EQ(launch<evaluateCurrent>(), evaluateCurrent());
  }
}

struct Scale {
  virtual ~Scale() = default;
  virtual int of(const Term& term) const = 0;
};

struct Times : Scale {
  explicit Times(int factor) : factor(factor) {}
  int of(const Term& term) const override { return factor * term.value(); }
  int factor;
};

struct Mixed {
  std::shared_ptr<Scale> scale;
  Shared fixed;
  Shared any;
};

INLAY_ENTRY_POINT int mix(const Mixed& mixed) {
  return mixed.scale->of(*mixed.any) + 1000 * mixed.scale->of(*mixed.fixed);
}

INLAY_ENTRY_POINT int pick(const Mixed& mixed, bool isFixed) {
  return (isFixed ? mixed.fixed : mixed.any)->value();
}

INLAY_ENTRY_POINT bool isSame(const Mixed& mixed) { return mixed.fixed == mixed.any; }

TEST(SingleBindings, WorkBesideSets) {
  const Mixed mixed = {make_shared<Times>(3), number(2), negation(number(5))};
  EXPECT_EQ(launch<mix>(mixed), 5985);
  EXPECT_EQ(launch<pick>(mixed, true), 2);
  EXPECT_EQ(launch<pick>(mixed, false), -5);
  EXPECT_THAT(errorOf([&] { launch<mix>(Mixed{mixed.scale, mixed.any, mixed.any}); }),
              AllOf(HasSubstr("mixed.fixed"), HasSubstr("Negation")));
}

TEST(SingleBindings, ShareAnObjectWithASet) {
  const Shared two = number(2);
  EXPECT_EQ(launch<mix>(Mixed{make_shared<Times>(3), two, two}), 6006);
  EXPECT_TRUE(launch<isSame>(Mixed{nullptr, two, two}));
  EXPECT_FALSE(launch<isSame>(Mixed{nullptr, two, number(2)}));
}

Shared nested(int depth) { return depth == 0 ? number(1) : negation(nested(depth - 1)); }

TEST(Recursion, StopsAtTheLimitAndLeavesTheDeviceUsable) {
  EXPECT_SAME_RESULT(evaluate, *nested(kRecursionLimit - 1));
  Terms terms(3000, number(1));
  terms[2345] = nested(kRecursionLimit + 1);
  Ints out(terms.size());
  EXPECT_THAT(errorOf([&] { launch<evaluateAll>(terms, out); }),
              AllOf(HasSubstr("recursion_limit"), HasSubstr("Negation::value")));
  terms[2345] = nested(kRecursionLimit - 1);
  expectSameOutput<evaluateAll>(terms.size(), terms);
}

TEST(Recursion, RoundACycleIsAnError) {
  const auto loop = make_shared<Negation>(nullptr);
  loop->operand = sum({loop});
  EXPECT_THAT(errorOf([&] { launch<evaluate>(*loop); }), HasSubstr("recursion_limit"));
  loop->operand = nullptr;
}

int triangle(int n) { return n == 0 ? 0 : n + triangle(n - 1); }

INLAY_ENTRY_POINT int plainRecursion(int n) { return triangle(n); }

TEST(Recursion, OfAPlainFunctionHasTheSameLimit) {
  EXPECT_SAME_RESULT(plainRecursion, kRecursionLimit - 1);
  EXPECT_THAT(errorOf([] { launch<plainRecursion>(kRecursionLimit); }), HasSubstr("recursion_limit"));
  EXPECT_THAT(errorOf([] { launch<plainRecursion>(kMillion); }), HasSubstr("recursion_limit"));
}

TEST(Resident, KeepsItsUploadUntilRefreshed) {
  const auto leaf = make_shared<Number>(1);
  Sum top({leaf, negation(leaf), leaf});
  inlay::Resident<Term> resident(top);
  EXPECT_EQ(launch<evaluate>(resident), 1);
  leaf->number = 5;
  top.parts.push_back(make_shared<Answer>());
  EXPECT_EQ(launch<evaluate>(resident), 1);
  EXPECT_EQ(launch<evaluate>(top), 47);
  resident.refresh();
  EXPECT_EQ(launch<evaluate>(resident), 47);
  EXPECT_EQ(launch<evaluateRaw>(resident), 47);
}

INLAY_ENTRY_POINT int indexIn(const Sum& top, const Term* part) {
  const auto isPart = [&](const Shared& candidate) { return candidate.get() == part; };
  return static_cast<int>(std::ranges::find_if(top.parts, isPart) - top.parts.begin());
}

TEST(Resident, IsWhereOtherArgumentsPoint) {
  const Sum top(assortment());
  const inlay::Resident resident(top);
  for (int i = 0; i < 5; ++i) EXPECT_EQ(launch<indexIn>(resident, top.parts[i].get()), i);
  const Answer other;
  EXPECT_EQ(launch<indexIn>(resident, &other), 5);
}

TEST(Size, AMillionObjects) {
  const Shared answer = make_shared<Answer>();
  Terms terms;
  for (int i = 0; i < kMillion; ++i) terms.push_back(i % 7 == 0 ? negation(answer) : number(i));
  expectSameOutput<evaluateAll>(terms.size(), terms);
}

}  // namespace terms
