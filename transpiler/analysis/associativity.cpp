#include "analysis/associativity.hpp"

#include <array>
#include <cmath>
#include <random>
#include <utility>

#include "analysis/call_graph.hpp"
#include "analysis/interpreter.hpp"
#include "analysis/updates.hpp"
#include "ir/evaluate.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

using glue::Grouping;

constexpr int kSamples = 2100;
constexpr int kFewestSamples = 30;
constexpr std::size_t kSteps = 1'500'000;  // after which no further sample starts
constexpr std::size_t kStepsOfSample = 200'000;

/// Small numbers find ties, large ones narrow types, the code's own constants its thresholds, and multiples
/// of one of them its tolerances.
enum class Family : std::uint8_t { Tiny, Signed, Medium, Extreme, Constants, Multiples, WithNan, Count };

/// It asks whether a number is a NaN or an infinity.
bool classifies(const Expr& expr) {
  if (expr.is(ExprKind::Binary))
    return isComparison(expr.op) && isSameExpression(*expr.operand(0), *expr.operand(1));
  const std::string name = expr.is(ExprKind::Intrinsic) ? expr.function->intrinsic->text : "";
  return name == "isnan" || name == "isinf" || name == "isfinite";
}

class Inventor {
 public:
  explicit Inventor(Function& apply) {
    CallGraph({&apply}).forEachExpr([&](const Expr* expr) {
      expectsNonNumbers |= classifies(*expr);
      const bool isOfCode = expr->is(ExprKind::Literal) && (expr->integer != 0 || expr->floating != 0);
      if (isOfCode && std::ranges::none_of(
                          constants_, [&](const Expr* known) { return isSameExpression(*known, *expr); }))
        constants_.push_back(expr);
    });
  }

  void invent(int sample, Cell& cell, const Type* type) {
    const auto [round, kind] = std::div(sample, static_cast<int>(Family::Count));
    const auto family = static_cast<Family>(kind);
    const bool isFloating = type->is(TypeKind::Floating);
    if (!isFloating && !type->isIntegral() && !type->is(TypeKind::Enum) && !type->is(TypeKind::Selector))
      return;
    const Int sign = below(2) == 0 ? 1 : -1;
    Int integer = below(4) * (family == Family::Tiny || !(type->isSigned || isFloating) ? 1 : sign);
    auto floating = static_cast<double>(integer);
    if (family == Family::Medium || family == Family::Extreme) {
      const Int bits = family == Family::Medium ? 10 : 1 + below(std::clamp<std::size_t>(type->count, 8, 64));
      integer = sign * (random_() >> (64 - bits));
      if (family == Family::Extreme && below(4) == 0) integer = sign * (Int{1} << (bits - 1));
      floating = static_cast<double>(integer) / 7;
    } else if (family == Family::Constants && !constants_.empty() && below(3) != 0) {
      const Expr& constant = *constants_[below(constants_.size())];
      const bool isFraction = constant.type->is(TypeKind::Floating);
      floating = (isFraction ? constant.floating : static_cast<double>(constant.integer)) *
                 static_cast<double>(sign * below(5)) / 2;
      integer = isFraction ? static_cast<Int>(std::fmin(std::fabs(floating), 0x1p62))
                           : sign * constant.integer + integer / 3;
    } else if (family == Family::Multiples && !constants_.empty()) {
      const Expr& unit = *constants_[round % constants_.size()];
      // A tolerance shows in values that rise or fall by a little less than it.
      if (std::exchange(lastSample_, sample) != sample) steps_ = 0;
      const Int direction = Int{round / constants_.size() % 3} - 1;
      steps_ += below(isFloating ? 8 : 4);
      const Int times = direction != 0 ? direction * steps_ : below(16);
      const bool isFraction = unit.type->is(TypeKind::Floating);
      const double size = isFraction ? unit.floating : static_cast<double>(unit.integer);
      // A relative one is added to 1, or already has been.
      floating = static_cast<double>(round / constants_.size() % 2) +
                 (isFraction && size != 1 && std::abs(size - 1) < 0.2 ? size - 1 : size) * 0.3 *
                     static_cast<double>(times);
      if (!isFraction) integer = unit.integer * times * 3 / 10;
    } else if (family == Family::WithNan && isFloating && !cell.isGiven && below(3) == 0) {
      floating = expectsNonNumbers && below(2) == 0 ? static_cast<double>(sign) * INFINITY : NAN;
      ++nans;
    }
    if (isFloating) {
      cell.floating = type->count == 32 ? static_cast<float>(floating) : floating;
    } else {
      cell.integer = type->is(TypeKind::Selector)
                         ? integer
                         : wrapTo(type, type->is(TypeKind::Bool) ? below(2) : integer);
    }
  }

  std::size_t nans = 0;  // so far
  bool expectsNonNumbers = false;

 private:
  Int below(std::size_t limit) { return random_() % limit; }

  std::mt19937_64 random_{1};  // NOLINT: the output must be the same on every run
  std::vector<const Expr*> constants_;
  int lastSample_ = 0;
  Int steps_ = 0;
};

bool holdsFloats(const Type* type) {
  type = type->withoutArrays();
  if (type->record == nullptr) return type->is(TypeKind::Floating) && type->count == 32;
  return std::ranges::any_of(type->record->fields, holdsFloats, &Field::type);
}

bool agree(const Cell& one, const Cell& other, const Type* type, long double tolerance) {
  const auto part = [](const auto& parts, const auto& key) {
    return parts.contains(key) ? parts.at(key) : Cell();
  };
  if (type->is(TypeKind::Floating)) {
    return one.floating == other.floating || (std::isnan(one.floating) && std::isnan(other.floating)) ||
           std::abs(one.floating - other.floating) <= tolerance;
  }
  for (std::size_t i = 0; type->is(TypeKind::Array) && i < type->count; ++i) {
    if (!agree(part(one.elements, Int{i}), part(other.elements, Int{i}), type->element, tolerance))
      return false;
  }
  if (type->record == nullptr) return one.integer == other.integer && isSamePlace(one.target, other.target);
  return std::ranges::all_of(type->record->bases,
                             [&](const Base& base) {
                               const Type inner{.kind = TypeKind::Record, .record = base.record};
                               return agree(one, other, &inner, tolerance);
                             }) &&
         std::ranges::all_of(type->record->fields, [&](const Field* field) {
           return agree(part(one.members, field->origin), part(other.members, field->origin), field->type,
                        tolerance);
         });
}

/// Whether the groupings of a few values give what folding them in order does: as they are, and seeded.
std::pair<bool, bool> trySample(Interpreter& interpreter, const Function& apply) {
  const Type* type = apply.result;
  Cell& operation = interpreter.invented(apply.parameters[0]->type->element, true);
  const auto invent = [&]() -> const Cell& { return interpreter.invented(type, false); };
  const Cell& init = invent();
  const Cell& a = invent();
  const Cell& b = invent();
  const Cell& c = invent();
  const auto plain = [&](const Cell& left, const Cell& right) {
    return interpreter.call(apply, {&operation, &interpreter.copyOf(left), &interpreter.copyOf(right)});
  };
  const auto seeded = [&](const Cell& one, const Cell& next) { return plain(plain(init, one), next); };
  const Cell inOrder = plain(plain(plain(init, a), b), c);
  const auto holds = [&](const auto& join) {
    try {
      const std::array groupings = {join(join(init, a), join(b, c)), join(init, join(join(a, b), c)),
                                    join(init, join(a, join(b, c)))};
      return std::ranges::all_of(groupings, [&](const Cell& grouped) {
        return agree(inOrder, grouped, type, interpreter.magnitude() * 1e-15);
      });
    } catch (const Interpreter::Failed&) {
      return false;  // it checks its operands, and a partial result is not what it expects
    }
  };
  if (!holds(plain)) return {false, holds(seeded)};
  try {
    return {true, holds(seeded)};
  } catch (const Interpreter::Undefined&) {
    return {true, false};
  }
}

/// Little is known of a branch of the user's that hardly any sample has taken, unless it only fails.
bool missesBranch(Function& apply, const std::multiset<std::pair<const Expr*, bool>>& outcomes) {
  const auto fails = [](const Expr* expr) { return expr->is(ExprKind::Fail); };
  const auto isOneSided = [&](const Expr* condition) {
    const auto [fewer, more] =
        std::minmax({outcomes.count({condition, true}), outcomes.count({condition, false})});
    return condition->location.inUserCode() && more != 0 && fewer <= more / 200;
  };
  return std::ranges::any_of(CallGraph({&apply}).functions(), [&](const Function* function) {
    return anyStmt(function->body,
                   [&](const Stmt* stmt) {
                     return stmt->is(StmtKind::If) && isOneSided(stmt->expr) && !anyExpr(stmt->body, fails) &&
                            !anyExpr(stmt->orElse, fails);
                   }) ||
           anyExpr(function->body, [&](const Expr* expr) {
             return expr->is(ExprKind::Conditional) && isOneSided(expr->operand()) && !anyExpr(expr, fails);
           });
  });
}

}  // namespace

bool dependsOnConversion(Function& both) {
  Inventor inventor(both);
  const Type* result = both.parameters[1]->type->element;
  std::size_t stepsLeft = kSteps;
  for (int sample = 0; sample < kSamples && stepsLeft > kStepsOfSample; ++sample) {
    Interpreter interpreter([&](Cell& cell, const Type* type) { inventor.invent(sample, cell, type); }, true,
                            stepsLeft);
    try {
      std::vector<Cell*> cells;
      cells.reserve(both.parameters.size());
      for (const Variable* parameter : both.parameters)
        cells.push_back(&interpreter.invented(parameter->type->element, cells.empty()));
      const long double before = std::abs(cells[1]->floating);
      interpreter.call(both, cells);
      const long double magnitude = std::fmax(before, std::abs(cells[1]->floating));
      if (!agree(*cells[1], *cells[3], result, magnitude * 1e-5)) return true;
    } catch (const Interpreter::Undefined&) {  // NOLINT(bugprone-empty-catch): no program has these values
    } catch (const Interpreter::Unsupported&) {
      return true;
    }
  }
  return false;
}

Associativity findAssociativity(Function& apply) {
  Inventor inventor(apply);
  std::set<Grouping> allowed = {Grouping::Any, Grouping::Seeded, Grouping::WithoutNan, Grouping::InOrder};
  if (inventor.expectsNonNumbers) allowed.erase(Grouping::WithoutNan);
  std::multiset<std::pair<const Expr*, bool>> outcomes;
  int tried = 0;
  std::size_t steps = 0;
  for (int sample = 0; sample < kSamples && allowed.size() > 1 && (steps < kSteps || tried < kFewestSamples);
       ++sample) {
    const std::size_t nans = inventor.nans;
    std::size_t stepsLeft = kStepsOfSample;
    Interpreter interpreter([&](Cell& cell, const Type* type) { inventor.invent(sample, cell, type); },
                            !holdsFloats(apply.result), stepsLeft);
    try {
      const auto [isPlain, isSeeded] = trySample(interpreter, apply);
      if (!isPlain) allowed.erase(Grouping::Any);
      if (!isPlain && inventor.nans == nans) allowed.erase(Grouping::WithoutNan);
      if (!isSeeded) allowed.erase(Grouping::Seeded);
      outcomes.merge(interpreter.outcomes);
      ++tried;
    } catch (const Interpreter::Undefined&) {  // NOLINT(bugprone-empty-catch): no program has these values
    } catch (const Interpreter::Unsupported&) {
      return {Grouping::InOrder, false};
    }
    steps += kStepsOfSample - stepsLeft;
  }
  const bool isTried = (tried >= kFewestSamples && !missesBranch(apply, outcomes)) || allowed.size() == 1;
  return {isTried ? *allowed.begin() : Grouping::InOrder, isTried};
}

}  // namespace inlay
