// Functions of one integer that are built from others, for the tests of inlay::specialize.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <variant>
#include <vector>

struct Term {
  virtual ~Term() = default;
  [[nodiscard]] virtual int at(int x) const = 0;
};
using TermPtr = std::shared_ptr<const Term>;

template <class T, class... Arguments>
TermPtr make(Arguments... arguments) {
  return std::make_shared<T>(std::move(arguments)...);
}

struct Scaled : Term {
  explicit Scaled(float by) : by(by) {}
  [[nodiscard]] int at(int x) const override { return static_cast<int>(by * static_cast<float>(x)); }
  float by;
};

struct Offset : Term {
  explicit Offset(int by) : by(by) {}
  [[nodiscard]] int at(int x) const override { return x + by; }
  int by;
};

struct Sum : Term {
  Sum(TermPtr left, TermPtr right) : left(std::move(left)), right(std::move(right)) {}
  [[nodiscard]] int at(int x) const override { return (left->at(x) + right->at(x + 1)) % 1009; }
  TermPtr left, right;
};

struct Either : Term {
  Either(TermPtr even, TermPtr odd) : even(std::move(even)), odd(std::move(odd)) {}
  [[nodiscard]] int at(int x) const override { return 1 + (x % 2 == 0 ? even : odd)->at(x / 2 + 7); }
  TermPtr even, odd;
};

struct Branching : Term {
  Branching(TermPtr low, TermPtr high) : low(std::move(low)), high(std::move(high)) {}
  [[nodiscard]] int at(int x) const override {
    if (x % 3 == 0) return low->at(x + 1) + 1;
    return high->at(x + 2) + 2;
  }
  TermPtr low, high;
};

struct Picked : Term {
  explicit Picked(std::vector<TermPtr> parts) : parts(std::move(parts)) {}
  [[nodiscard]] int at(int x) const override {
    const Term& part = *parts[x % parts.size()];
    return part.at(x);
  }
  std::vector<TermPtr> parts;
};

struct Total : Term {
  explicit Total(std::vector<TermPtr> parts) : parts(std::move(parts)) {}
  [[nodiscard]] int at(int x) const override {
    int total = 0;
    for (const TermPtr& part : parts) {
      if (part == nullptr) continue;
      const int value = part->at(x);
      if (value % 5 == 0) continue;
      if (value == 13) break;
      total = (total + value) % 1009;
    }
    return total;
  }
  std::vector<TermPtr> parts;
};

struct Folded : Term {
  explicit Folded(std::vector<TermPtr> parts) : parts(std::move(parts)) {}
  [[nodiscard]] int at(int x) const override {
    return std::accumulate(parts.begin(), parts.end(), 0,
                           [&](int sum, const TermPtr& part) { return sum + part->at(x) * weight(); });
  }
  [[nodiscard]] int weight() const { return static_cast<int>(parts.size()); }
  std::vector<TermPtr> parts;
};

enum class Mode : unsigned char { Plain, Negated, Squared };

inline int applied(Mode mode, int value) {
  switch (mode) {
    case Mode::Plain: return value;
    case Mode::Negated: return -value;
    case Mode::Squared: break;
  }
  return value * value;
}

struct Optional : Term {
  Optional(TermPtr inner, Mode mode, bool isShifted)
      : inner(std::move(inner)), mode(mode), isShifted(isShifted) {}
  [[nodiscard]] int at(int x) const override {
    if (isShifted) x += 4242;
    return applied(mode, inner != nullptr ? inner->at(x) : x);
  }
  TermPtr inner;
  Mode mode;
  bool isShifted : 1;
};

struct Link : Term {
  explicit Link(int gain) : gain(gain) {}
  [[nodiscard]] int at(int x) const override { return x <= 0 ? gain : gain + 2 * next->at(x - 1) % 1009; }
  int gain;
  const Term* next = nullptr;
};

struct Checked : Term {
  explicit Checked(int most) : most(most) {}
  [[nodiscard]] int at(int x) const override {
    if (x > most) throw std::range_error("too large");
    return x;
  }
  static constexpr int kLine = __LINE__ - 3;
  int most;
};

struct Mixed : Term {
  [[nodiscard]] int at(int x) const override {
    const auto found = table.find(x % 4);
    const int base = std::visit([&](auto value) { return static_cast<int>(value * 2); }, number);
    return shape(x) + base + extra.value_or(3) + (found != table.end() ? found->second : 0) +
           (divisor != 0 ? x / divisor : 0);
  }
  std::function<int(int)> shape;
  std::variant<int, float> number;
  std::optional<int> extra;
  std::map<int, int> table;
  int divisor = 0;
};
