#include "frontend/import/reduction_uses.hpp"

#include "analysis/updates.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay::frontend {
namespace {

const Expr* unconverted(const Expr* value) {
  while (value->isCast(CastKind::Convert)) value = value->operand();
  return value;
}

bool mayHaveEffects(const Expr* part) {
  const auto isWritable = [](const Variable* parameter) {
    const Type* type = parameter->type;
    return (type->isReference() || type->is(TypeKind::Pointer)) && !type->element->isConst;
  };
  return part->is(ExprKind::Assign) || part->is(ExprKind::Increment) ||
         (part->function != nullptr && !part->function->isLibrary() &&
          std::ranges::any_of(part->function->parameters, isWritable));
}

class ReductionMatcher {
 public:
  ReductionMatcher(const Block& iteration, const Variable* variable, Operator join,
                   const std::function<void(Function&)>& define)
      : iteration_(iteration), variable_(variable), join_(join), define_(define) {}

  ReductionUse run() {
    if (isOnlyIn(iteration_, &ReductionMatcher::isUpdate)) return ReductionUse::Updates;
    return isOnlyIn(iteration_, &ReductionMatcher::setsFlag) ? ReductionUse::SetsFlag : ReductionUse::Other;
  }

 private:
  int usesIn(const Expr* code) const {
    int count = 0;
    forEachExpr(code, [&](const Expr* part) { count += part->variable == variable_ ? 1 : 0; });
    return count;
  }

  bool isOnlyIn(const Block& code, bool (ReductionMatcher::*fits)(const Stmt&, const Expr&)) {
    return std::ranges::all_of(code, [&](const Stmt* stmt) {
      const Expr* change = assignmentIn(*stmt);
      if (change != nullptr && change->operand()->variable == variable_ && (this->*fits)(*stmt, *change))
        return true;
      return usesIn(stmt->expr) + usesIn(stmt->step) == 0 && isOnlyIn(stmt->body, fits) &&
             isOnlyIn(stmt->orElse, fits);
    });
  }

  bool setsFlag(const Stmt& stmt, const Expr& change) {
    if (stmt.expr != &change || change.op != Operator::None) return false;
    const std::optional<Int> value = constantValue(change.operand(1));
    if (!flag_) flag_ = value;
    return value && value == flag_;
  }

  bool isUpdate(const Stmt& stmt, const Expr& change) {
    using enum Operator;
    if (join_ == Multiply) return stmt.expr == &change && multiplies(change);
    if ((join_ == And || join_ == Or) && change.op == None) return stmt.expr == &change && joinsTruths(stmt);
    if (isComparison(join_) && change.op == None) defineChoice(unconverted(change.operand(1)));
    const std::optional<Update> update = matchFormOfUpdate(stmt);
    if (!update || update->takesNan || usesIn(update->condition) != 0 ||
        usesIn(update->operand) != (update->oldValue != nullptr ? 1 : 0))
      return false;
    const bool isBool = variable_->type->is(TypeKind::Bool);
    switch (update->combination) {
      case Combination::Add: return join_ == Add;
      case Combination::And: return join_ == BitAnd || (isBool && join_ == And);
      case Combination::Or: return join_ == BitOr || (isBool && join_ == Or);
      case Combination::Xor: return join_ == BitXor;
      case Combination::Min:
      case Combination::FMin: return join_ == Less;
      case Combination::Max:
      case Combination::FMax: return join_ == Greater;
    }
    return false;
  }

  /// A function that may be a minimum or maximum, and what that passes its work on to.
  void defineChoice(const Expr* value) {
    while (value->is(ExprKind::Load)) value = value->operand();
    Function* callee = value->function;
    if (callee == nullptr || callee->kind != FunctionKind::Free || callee->isDefined) return;
    define_(*callee);
    forEachExpr(callee->body, [&](const Expr* call) {
      if (call->function != nullptr && call->function->isLibrary()) defineChoice(call);
    });
  }

  /// The variable is one operand in a chain of the clause's operator, and is not used otherwise.
  bool isTerm(const Expr* value) const {
    value = unconverted(value);
    if (value->is(ExprKind::Load)) return value->operand()->variable == variable_;
    return value->op == join_ && usesIn(value) == 1 && keepsFractions(value) &&
           (isTerm(value->operand(0)) || isTerm(value->operand(1)));
  }

  bool keepsFractions(const Expr* value) const {
    return variable_->type->is(TypeKind::Floating) || !value->type->is(TypeKind::Floating);
  }

  bool multiplies(const Expr& change) const {
    if (change.op == Operator::None) return isTerm(change.operand(1));
    return change.op == join_ && usesIn(change.operand(1)) == 0 && keepsFractions(change.operand(1));
  }

  /// Joining makes a number 0 or 1, and so must each iteration. The variable also decides what is evaluated.
  bool joinsTruths(const Stmt& stmt) const {
    const bool isAlwaysRun =
        std::ranges::count(iteration_, &stmt) != 0 && ownJumps(iteration_, StmtKind::Continue).empty();
    const Expr* value = stmt.expr->operand(1);
    return (variable_->type->is(TypeKind::Bool) || isAlwaysRun) && isTerm(value) &&
           !anyExpr(value, mayHaveEffects);
  }

  const Block& iteration_;
  const Variable* variable_;
  Operator join_;
  const std::function<void(Function&)>& define_;
  std::optional<Int> flag_;
};

}  // namespace

ReductionUse findReductionUse(const Block& iteration, const Variable* variable, Operator join,
                              const std::function<void(Function&)>& define) {
  return ReductionMatcher(iteration, variable, join, define).run();
}

}  // namespace inlay::frontend
