// Specialised kernels of classes whose closed set is slow to compile, so they have only one entry point.
#include <algorithm>
#include <ranges>

#include "specializing.hpp"

/// Other ways to get to each part.
struct Walked : Term {
  enum class Way : unsigned char { Backwards, Viewed, Found, Swapped, Counted, Listed, AtLeastOnce, Bounded };
  Walked(Way way, std::vector<TermPtr> parts) : way(way), parts(std::move(parts)) {}
  [[nodiscard]] int at(int x) const override {
    std::size_t next = 0;
    switch (way) {
      case Way::Backwards:
        // NOLINTNEXTLINE(modernize-loop-convert): that is the next way
        for (auto part = parts.rbegin(); part != parts.rend(); ++part) x = (*part)->at(x) % 101;
        break;
      case Way::Viewed:
        for (const TermPtr& part : parts | std::views::reverse) x = part->at(x) % 103;
        break;
      case Way::Found: {
        const auto odd =
            std::ranges::find_if(parts, [&](const TermPtr& part) { return part->at(x) % 2 != 0; });
        return odd != parts.end() ? (*odd)->at(x + 1) : 0;
      }
      case Way::Swapped: {
        const Term* first = parts[0].get();
        const Term* second = parts[1].get();
        if (x % 3 == 0) std::swap(first, second);
        return first->at(x) - 2 * second->at(x);
      }
      case Way::Counted: {
        auto take = [this, next](int at) mutable { return parts[next++]->at(at); };
        const int first = take(x);
        return first - take(x + 1);
      }
      case Way::Listed:
        for (const Term* part : {parts[1].get(), parts[0].get()}) x = part->at(x) % 107;
        break;
      case Way::AtLeastOnce: do { x = parts[next]->at(x) % 109;
        } while (++next < parts.size());
        break;
      case Way::Bounded:
        while (next < parts.size() && x < 30) x = parts[next++]->at(x);
        break;
    }
    return x;
  }
  Way way;
  std::vector<TermPtr> parts;
};

struct Defaulted : Term {
  explicit Defaulted(TermPtr inner) : inner(std::move(inner)) {}
  [[nodiscard]] int at(int x) const override {
    const Offset fallback(7);
    const Term* chosen = x % 2 == 0 ? inner.get() : &fallback;
    return chosen->at(x);
  }
  TermPtr inner;
};

struct Squared : Term {
  explicit Squared(TermPtr inner) : inner(std::move(inner)) {}
  [[nodiscard]] int at(int x) const override {
    last = inner->at(x);
    return last * last;
  }
  TermPtr inner;
  mutable int last = 0;
};

TEST(Specialize, FollowsIteratorsAndLocalPointers) {
  for (int number = 0; number <= static_cast<int>(Walked::Way::Bounded); ++number) {
    const auto way = static_cast<Walked::Way>(number);
    const std::vector<TermPtr> parts = {make<Walked>(way, offsets(3)), tree(1), make<Offset>(9)};
    EXPECT_THAT(expectSame(Walked(way, parts)), AllOf(Not(HasSubstr("switch")), Not(HasSubstr("frames"))))
        << number;
  }
}

TEST(Specialize, NarrowsASetThatALocalJoins) {
  EXPECT_THAT(expectSame(Defaulted(make<Squared>(tree(1)))),
              AllOf(HasSubstr("case Kind::Offset"), Not(HasSubstr("case Kind::Total"))));
}
