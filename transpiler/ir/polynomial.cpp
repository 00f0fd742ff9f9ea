#include "ir/polynomial.hpp"

#include <iterator>
#include <numeric>

#include "support/text.hpp"

namespace inlay {

Polynomial Polynomial::of(Symbol symbol) {
  Polynomial result;
  result.add({symbol}, 1);
  return result;
}

void Polynomial::add(Factors factors, Int coefficient) {
  std::ranges::sort(factors);
  const auto term = terms_.try_emplace(std::move(factors)).first;
  term->second += coefficient;
  if (term->second == 0) terms_.erase(term);
}

std::set<Polynomial::Symbol> Polynomial::symbols() const {
  std::set<Symbol> all;
  for (const auto& [factors, coefficient] : terms_) all.insert(factors.begin(), factors.end());
  return all;
}

Int Polynomial::constantTerm() const {
  const auto term = terms_.find({});
  return term != terms_.end() ? term->second : 0;
}

std::optional<Int> Polynomial::constant() const {
  return terms_.empty() || terms_.rbegin()->first.empty() ? std::optional(constantTerm()) : std::nullopt;
}

std::optional<Polynomial::Symbol> Polynomial::symbol() const {
  if (terms_.size() != 1) return std::nullopt;
  const auto& [factors, coefficient] = *terms_.begin();
  return factors.size() == 1 && coefficient == 1 ? std::optional(factors[0]) : std::nullopt;
}

bool Polynomial::isSmall() const {
  constexpr Int kLargest = Int{1} << 44;
  return terms_.size() <= 48 && std::ranges::all_of(terms_, [&](const auto& term) {
           return term.first.size() <= 6 && kLargest > std::max(term.second, -term.second);
         });
}

Polynomial Polynomial::withGreaterTermsOf(const Polynomial& other) const {
  Polynomial result = *this;
  for (const Polynomial excess = other - *this; const auto& [factors, coefficient] : excess.terms_)
    result.add(factors, std::max<Int>(coefficient, 0));
  return result;
}

Polynomial::Division Polynomial::dividedBy(const Polynomial& divisor) const {
  const auto highest = [](const Polynomial& polynomial) {
    return *std::ranges::max_element(
        polynomial.terms_, {}, [](const auto& term) { return std::pair(term.first.size(), term.first); });
  };
  Division result;
  Polynomial rest = *this;
  while (!divisor.terms_.empty() && !rest.terms_.empty() && rest.isSmall()) {
    const auto [leading, unit] = highest(divisor);
    const auto [factors, coefficient] = highest(rest);
    Polynomial term;
    if (coefficient % unit != 0 || !std::ranges::includes(factors, leading)) {
      result.remainder.add(factors, coefficient);
      rest.terms_.erase(factors);
      continue;
    }
    Factors others;
    std::ranges::set_difference(factors, leading, std::back_inserter(others));
    term.add(std::move(others), coefficient / unit);
    result.quotient = result.quotient + term;
    rest = rest - term * divisor;
  }
  result.remainder = result.remainder + rest;
  return result;
}

Polynomial operator+(Polynomial left, const Polynomial& right) {
  for (const auto& [factors, coefficient] : right.terms_) left.add(factors, coefficient);
  return left;
}

Polynomial operator-(Polynomial left, const Polynomial& right) {
  for (const auto& [factors, coefficient] : right.terms_) left.add(factors, -coefficient);
  return left;
}

Polynomial operator*(const Polynomial& left, const Polynomial& right) {
  Polynomial product;
  for (const auto& [first, a] : left.terms_) {
    for (const auto& [second, b] : right.terms_) {
      Polynomial::Factors factors = first;
      factors.insert(factors.end(), second.begin(), second.end());
      product.add(std::move(factors), a * b);
    }
  }
  return product;
}

std::string spell(const Condition& condition, const std::function<std::string(Polynomial::Symbol)>& nameOf) {
  const auto inequality = [&](const Polynomial& value) {
    std::int64_t unit = 0;
    for (const auto& [factors, coefficient] : value.terms())
      unit = std::gcd(unit, static_cast<std::int64_t>(coefficient));
    std::vector<std::string> greater;
    std::vector<std::string> lesser;
    for (const auto& [factors, coefficient] : value.terms()) {
      const Int times = (coefficient < 0 ? -coefficient : coefficient) / unit;
      std::vector<std::string> product;
      if (times != 1 || factors.empty()) product.push_back(decimal(times));
      std::ranges::transform(factors, std::back_inserter(product), nameOf);
      (coefficient < 0 ? lesser : greater).push_back(join(product, " * "));
    }
    return join(greater, " + ") + " >= " + (lesser.empty() ? "0" : join(lesser, " + "));
  };
  std::vector<std::string> alternatives;
  for (const std::set<Polynomial>& all : condition) {
    std::vector<std::string> parts;
    std::ranges::transform(all, std::back_inserter(parts), inequality);
    alternatives.push_back(condition.size() > 1 && all.size() > 1 ? "(" + join(parts, " && ") + ")"
                                                                  : join(parts, " && "));
  }
  return condition.size() > 1 ? "(" + join(alternatives, " || ") + ")" : alternatives.at(0);
}

}  // namespace inlay
