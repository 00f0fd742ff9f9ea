#include "analysis/equality.hpp"

#include <cmath>
#include <unordered_map>

#include "analysis/inequalities.hpp"
#include "ir/evaluate.hpp"

namespace inlay {
namespace {

using enum Term::Kind;

constexpr std::size_t kMostQuestions = 40'000;

/// Exact up to 2^64, which is all that it is compared with.
struct Range {
  long double low = -HUGE_VALL;
  long double high = HUGE_VALL;

  [[nodiscard]] bool contains(Range other) const { return low <= other.low && other.high <= high; }
};

Range rangeOf(const Type* type) {
  if (type->is(TypeKind::Enum)) return rangeOf(type->enumeration->underlying);
  if (!type->isIntegral()) return {};
  const long double values = std::ldexp(1.0L, type->is(TypeKind::Bool) ? 1 : static_cast<int>(type->count));
  return type->isSigned ? Range{-values / 2, values / 2 - 1} : Range{0, values - 1};
}

/// A symbol: a term that is no sum, nor a product of integers.
struct Atom {
  Term head;  // without its operands
  std::vector<Polynomial> operands;
  // If there is a modulus, the operand plus the multiple of it that brings it to `lowest` or just above.
  Int modulus = 0;
  Int lowest = 0;

  auto operator<=>(const Atom&) const = default;
};

/// Brings terms to polynomials, case by case: each condition that the earlier ones leave open is taken to
/// hold in one round, and to fail in a later one.
class Prover {
 public:
  bool provesEqual(const Term* one, const Term* other) {
    do {
      const Polynomial left = formOf(one);
      const Polynomial difference = left - formOf(other);
      // Floating-point numbers that compare equal may still be zeros of different signs.
      if (difference != 0 && (one->isFloating() || !isZero(difference, false))) return false;
    } while (nextCase() && questions_ < kMostQuestions);
    return questions_ < kMostQuestions;
  }

 private:
  struct Answer {
    bool holds;
    bool isOpen;  // the opposite is still to be tried
  };

  bool nextCase() {
    while (!answers_.empty() && !answers_.back().isOpen) answers_.pop_back();
    if (answers_.empty()) return false;
    answers_.back() = {false, false};
    asked_ = 0;
    facts_.clear();
    forms_.clear();
    return true;
  }

  /// What the symbols' ranges and values say.
  [[nodiscard]] std::set<Inequality> factsWith(const Inequality& claim) const {
    // Only what shares symbols with the claim, directly or not, can contradict it.
    std::set<Inequality> all = {claim};
    std::set<Polynomial::Symbol> symbols = claim.value.symbols();
    const auto isLiteral = [&](Polynomial::Symbol symbol) {
      return atoms_[symbol].first.head.is(Constant) && atoms_[symbol].first.modulus == 0;
    };
    for (std::size_t before = 0; before != all.size();) {
      before = all.size();
      for (const Inequality& fact : facts_) {
        std::set<Polynomial::Symbol> own = fact.value.symbols();
        if (std::ranges::none_of(own,
                                 [&](auto symbol) { return symbols.contains(symbol) || isLiteral(symbol); }))
          continue;
        all.insert(fact);
        symbols.merge(own);
      }
    }
    for (const Polynomial::Symbol symbol : symbols) {
      const auto& [atom, range] = atoms_[symbol];
      const Polynomial value = Polynomial::of(symbol);
      if (std::isfinite(range.low)) all.insert({value - static_cast<Int>(range.low)});
      if (std::isfinite(range.high)) all.insert({static_cast<Int>(range.high) - value});
      if (!isLiteral(symbol)) continue;
      all.insert({atom.head.floating() > 0 ? value : 0 - value, atom.head.floating() != 0});
      for (const Polynomial::Symbol less : symbols) {
        if (isLiteral(less) && atoms_[less].first.head.floating() < atom.head.floating())
          all.insert({value - Polynomial::of(less), true});
      }
    }
    return all;
  }

  bool isPositive(const Polynomial& value, bool isFloating) {
    if (const std::optional<Int> constant = value.constant()) return *constant > 0;
    const Inequality yes = isFloating ? Inequality{value, true} : Inequality{value - 1};
    const Inequality no{0 - value};
    if (facts_.contains(yes) || facts_.contains(no)) return facts_.contains(yes);
    if (asked_ == answers_.size()) {
      const bool mayHold = ++questions_ < kMostQuestions && !areContradictory(factsWith(yes));
      answers_.push_back({mayHold, mayHold && !areContradictory(factsWith(no))});
    }
    const bool holds = answers_[asked_++].holds;
    facts_.insert(holds ? yes : no);
    return holds;
  }

  bool isZero(Polynomial value, bool isFloating) {
    if (const Atom* atom = atomOf(value); atom != nullptr && atom->head.op == Operator::BitOr)
      return std::ranges::all_of(std::vector(atom->operands),
                                 [&](const Polynomial& part) { return isZero(part, false); });
    value = unwrapped(value);
    return !isPositive(value, isFloating) && !isPositive(0 - value, isFloating);
  }

  Polynomial symbolFor(Atom atom, Range range) {
    atom.head.operands.clear();
    const auto [entry, isNew] = symbols_.try_emplace(atom, atoms_.size());
    if (isNew) atoms_.emplace_back(std::move(atom), range);
    return Polynomial::of(entry->second);
  }

  [[nodiscard]] const Atom* atomOf(const Polynomial& value) const {
    const std::optional<Polynomial::Symbol> symbol = value.symbol();
    return symbol ? &atoms_[*symbol].first : nullptr;
  }

  [[nodiscard]] Range rangeOfSum(const Polynomial& value) const {
    Range sum{0, 0};
    for (const auto& [factors, coefficient] : value.terms()) {
      Range product{static_cast<long double>(coefficient), static_cast<long double>(coefficient)};
      for (const Polynomial::Symbol factor : factors) {
        const auto [low, high] = atoms_[factor].second;
        if (!std::isfinite(low) || !std::isfinite(high)) return {};
        std::tie(product.low, product.high) =
            std::minmax({product.low * low, product.low * high, product.high * low, product.high * high});
      }
      sum = {sum.low + product.low, sum.high + product.high};
    }
    return sum;
  }

  /// Keeps `value` if the result would be too large to compute with.
  template <class Replace>
  static Polynomial substituted(const Polynomial& value, const Replace& replace) {
    Polynomial sum;
    for (const auto& [factors, coefficient] : value.terms()) {
      Polynomial product = coefficient;
      for (const Polynomial::Symbol factor : factors) {
        const Polynomial next = replace(factor);
        if (product != 1 && product != -1 && (!product.isSmall() || !next.isSmall())) return value;
        product = product * next;
      }
      sum = sum + product;
    }
    return sum;
  }

  Polynomial residue(const Polynomial& value, Int modulus, Int lowest) {
    const Range range{static_cast<long double>(lowest), static_cast<long double>(lowest + modulus - 1)};
    if (range.contains(rangeOfSum(value))) return value;
    if (const std::optional<Int> constant = value.constant())
      return lowest + ((*constant - lowest) % modulus + modulus) % modulus;
    const auto unreduced = [&](Polynomial::Symbol symbol) {
      const Atom& atom = atoms_[symbol].first;
      return atom.modulus != 0 && atom.modulus % modulus == 0 ? atom.operands[0] : Polynomial::of(symbol);
    };
    Polynomial congruent = value;
    for (Polynomial before; before != congruent;) congruent = substituted(before = congruent, unreduced);
    return range.contains(rangeOfSum(congruent)) ? congruent
                                                 : symbolFor({{}, {congruent}, modulus, lowest}, range);
  }

  Polynomial wrapped(const Polynomial& value, const Type* type) {
    const auto [low, high] = rangeOf(type);
    return std::isfinite(low) ? residue(value, static_cast<Int>(high - low + 1), static_cast<Int>(low))
                              : value;
  }

  /// Tells apart the few ways in which each sum in it may have wrapped.
  Polynomial unwrapped(const Polynomial& value) {
    return substituted(value, [&](Polynomial::Symbol symbol) {
      const Atom atom = atoms_[symbol].first;
      const Range range = atom.modulus != 0 ? rangeOfSum(atom.operands[0]) : Range();
      const auto reach = static_cast<long double>(4 * atom.modulus);
      if (!Range{-reach, reach}.contains(range)) return Polynomial::of(symbol);
      Polynomial exact = atom.operands[0] - 5 * atom.modulus;
      for (int turn = 0; turn < 10 && isPositive(atom.lowest - exact, false); ++turn)
        exact = exact + atom.modulus;
      return exact;
    });
  }

  /// They are associative and commutative, so an atom lists its operands in order.
  Polynomial bitwise(const Term& term, const Polynomial& left, const Polynomial& right) {
    const std::optional<Int> mask = right.constant();
    if (const std::optional<Int> first = left.constant(); first && mask)
      return applyOperator(term.op, *first, *mask, term.type).value_or(0);
    if (term.op == Operator::BitAnd && mask && *mask >= 0 && (*mask & (*mask + 1)) == 0)
      return residue(left, *mask + 1, 0);
    const Term head{.kind = Operation, .op = term.op};
    std::set<Polynomial> operands;
    for (const Polynomial& side : {left, right}) {
      const Atom* atom = atomOf(side);
      for (const Polynomial& operand :
           atom != nullptr && atom->head == head ? atom->operands : std::vector{side}) {
        if (!operands.insert(operand).second && term.op == Operator::BitXor) operands.erase(operand);
      }
    }
    Range range{0, 0};
    for (const Polynomial& operand : operands) {
      const Range own = rangeOfSum(operand);
      while (range.high < own.high || -range.high - 1 > own.low) range.high = 2 * range.high + 1;
      if (own.low < 0) range.low = -1;
    }
    if (range.low < 0) range.low = -range.high - 1;
    return symbolFor({head, {operands.begin(), operands.end()}}, range);
  }

  bool isNan(const Polynomial& value) {
    const Atom* atom = atomOf(value);
    if (value == 0) return false;
    if (atom != nullptr && atom->head.is(Constant)) return std::isnan(atom->head.floating());
    if (atom != nullptr && atom->head.name == "abs") return isNan(Polynomial(atom->operands[0]));
    return isPositive(symbolFor({{.kind = Applied, .name = "isnan"}, {value}}, {0, 1}), false);
  }

  bool compares(Operator op, const Polynomial& left, const Polynomial& right, bool isFloating) {
    using enum Operator;
    if (isFloating && (isNan(left) || isNan(right))) return op == NotEqual;
    if (op == Equal || op == NotEqual) return isZero(left - right, isFloating) == (op == Equal);
    const Polynomial excess = op == Greater || op == LessEqual ? left - right : right - left;
    return isPositive(unwrapped(excess), isFloating) == (op == Greater || op == Less);
  }

  std::optional<Polynomial> operate(const Term& term, const Polynomial& left, const Polynomial& right) {
    using enum Operator;
    if (isComparison(term.op)) return compares(term.op, left, right, term.operands[0]->isFloating()) ? 1 : 0;
    if (term.op == Add || term.op == Subtract) return term.op == Add ? left + right : left - right;
    if (term.isFloating()) return std::nullopt;  // a product rounds otherwise when it is regrouped
    if (term.op == BitAnd || term.op == BitOr || term.op == BitXor) return bitwise(term, left, right);
    if (term.op == Multiply && left.isSmall() && right.isSmall()) return left * right;
    const Int constant = right.constant().value_or(0);
    if (term.op == Remainder && constant > 0 && rangeOfSum(left).low >= 0) return residue(left, constant, 0);
    return std::nullopt;
  }

  /// If it is more than an atom of its operands.
  std::optional<Polynomial> simplify(const Term& term, const std::vector<Polynomial>& operands) {
    if (term.is(Constant))
      return !term.isFloating() || term.integer == 0 ? std::optional<Polynomial>(term.integer) : std::nullopt;
    if (term.is(Operation)) return operate(term, operands[0], operands[1]);
    const Atom* inner = operands.size() == 1 ? atomOf(operands[0]) : nullptr;
    const auto isMagnitude = [&](const auto& part) {
      return part.second > 0 && part.first.size() == 1 && atoms_[part.first[0]].first.head.name == "abs";
    };
    if (term.name == "abs" && std::ranges::all_of(operands[0].terms(), isMagnitude)) return operands[0];
    if (!term.is(Convert) || term.isFloating() != term.operands[0]->isFloating()) return std::nullopt;
    const Type* from = inner != nullptr && term.isFloating() ? inner->head.type : term.operands[0]->type;
    const bool rounds =
        term.isFloating() && std::min(from->count, term.operands[0]->type->count) > term.type->count;
    return rounds ? std::nullopt : std::optional(operands[0]);
  }

  Polynomial formOf(const Term* term) {
    if (const auto known = forms_.find(term); known != forms_.end()) return known->second;
    if (term->is(Choice))
      return forms_[term] = formOf(term->operands[formOf(term->operands[0]) != 0 ? 1 : 2]);
    std::vector<Polynomial> operands;
    operands.reserve(term->operands.size());
    for (const Term* operand : term->operands) operands.push_back(formOf(operand));
    if (term->kind >= Given) return symbolFor({*term, operands}, {});
    const std::optional<Polynomial> simple = simplify(*term, operands);
    const Polynomial form =
        simple ? wrapped(*simple, term->type) : symbolFor({*term, operands}, rangeOf(term->type));
    return forms_[term] = term->type->is(TypeKind::Bool) ? Polynomial(isPositive(form, false) ? 1 : 0) : form;
  }

  std::vector<std::pair<Atom, Range>> atoms_;
  std::map<Atom, Polynomial::Symbol> symbols_;
  std::vector<Answer> answers_;
  std::size_t questions_ = 0;
  // Of the present case.
  std::size_t asked_ = 0;
  std::set<Inequality> facts_;
  std::unordered_map<const Term*, Polynomial> forms_;
};

}  // namespace

bool areAlwaysEqual(const Term* one, const Term* other) { return Prover().provesEqual(one, other); }

}  // namespace inlay
