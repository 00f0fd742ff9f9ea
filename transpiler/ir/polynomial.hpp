// Sums of products of integers that are known only by a number.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "ir/type.hpp"

namespace inlay {

class Polynomial {
 public:
  using Symbol = unsigned;
  using Factors = std::vector<Symbol>;  // sorted

  struct Division;

  Polynomial(Int constant = 0) { add({}, constant); }
  static Polynomial of(Symbol symbol);

  [[nodiscard]] const std::map<Factors, Int>& terms() const { return terms_; }
  [[nodiscard]] std::set<Symbol> symbols() const;
  [[nodiscard]] Int constantTerm() const;
  [[nodiscard]] std::optional<Int> constant() const;
  /// The symbol that it consists of, if that is all.
  [[nodiscard]] std::optional<Symbol> symbol() const;
  /// Few enough terms and factors, and small enough coefficients, that a product of two cannot overflow.
  [[nodiscard]] bool isSmall() const;

  /// Each term has the greater of its two coefficients.
  [[nodiscard]] Polynomial withGreaterTermsOf(const Polynomial& other) const;
  /// The remainder keeps each term that the divisor's highest does not divide exactly.
  [[nodiscard]] Division dividedBy(const Polynomial& divisor) const;

  template <class Rename>
  [[nodiscard]] Polynomial renamed(const Rename& rename) const {
    Polynomial result;
    for (const auto& [old, coefficient] : terms_) {
      Factors factors = old;
      for (Symbol& factor : factors) factor = rename(factor);
      result.add(std::move(factors), coefficient);
    }
    return result;
  }

  friend Polynomial operator+(Polynomial left, const Polynomial& right);
  friend Polynomial operator-(Polynomial left, const Polynomial& right);
  friend Polynomial operator*(const Polynomial& left, const Polynomial& right);
  auto operator<=>(const Polynomial&) const = default;

 private:
  void add(Factors factors, Int coefficient);

  std::map<Factors, Int> terms_;  // none is 0
};

struct Polynomial::Division {
  Polynomial quotient;
  Polynomial remainder;
};

/// Holds if, in one of the alternatives, no polynomial is negative.
using Condition = std::set<std::set<Polynomial>>;

/// As C++, such as `stride >= 2 * width`.
std::string spell(const Condition& condition, const std::function<std::string(Polynomial::Symbol)>& nameOf);

}  // namespace inlay
