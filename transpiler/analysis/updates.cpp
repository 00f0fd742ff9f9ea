#include "analysis/updates.hpp"

#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

const Stmt* onlyStatement(const Block& block) {
  Block code = block;
  std::erase_if(code, isComment);
  if (code.size() != 1) return nullptr;
  return code[0]->is(StmtKind::Scope) ? onlyStatement(code[0]->body) : code[0];
}

/// Each value of the type `from` is one of `to`.
bool keepsValue(const Type* from, const Type* to) {
  if (!from->isArithmetic() || from->is(TypeKind::Floating) != to->is(TypeKind::Floating)) return false;
  if (to->is(TypeKind::Bool) || from->is(TypeKind::Bool)) return from->is(TypeKind::Bool);
  return from->isSigned == to->isSigned ? from->count <= to->count : to->isSigned && from->count < to->count;
}

/// Without what only passes the value on.
Expr* plain(Expr* expr) {
  while (expr->is(ExprKind::Load) || expr->is(ExprKind::Temporary) ||
         (expr->isCast(CastKind::Convert) && keepsValue(expr->operand()->type, expr->type)))
    expr = expr->operand();
  return expr;
}

bool haveSameValue(Expr* left, Expr* right) { return isSameExpression(*plain(left), *plain(right)); }

/// `ifTrue` or `ifFalse`, whichever is the greater or the lesser.
struct Extreme {
  Expr* ifTrue;
  Expr* ifFalse;  // also if either is a NaN, unless it `prefersNumbers`
  bool isMaximum;
  bool isStrict;  // of two that are equal, it is `ifFalse`
  bool prefersNumbers = false;
};

std::optional<Extreme> choiceBy(const Expr& test, Expr* ifTrue, Expr* ifFalse) {
  if (!test.is(ExprKind::Binary) || test.op < Operator::Less || test.op > Operator::GreaterEqual)
    return std::nullopt;
  const bool isGreater = test.op == Operator::Greater || test.op == Operator::GreaterEqual;
  for (const std::size_t side : {0, 1}) {
    if (haveSameValue(test.operand(side), ifTrue) && haveSameValue(test.operand(1 - side), ifFalse))
      return Extreme{ifTrue, ifFalse, isGreater == (side == 0),
                     test.op == Operator::Less || test.op == Operator::Greater};
  }
  return std::nullopt;
}

std::optional<Extreme> choiceIn(Expr* value);

std::optional<Extreme> choiceIn(const Function& function) {
  Block code = function.body;
  std::erase_if(code, isComment);
  const auto returned = [](const Block& block) {
    const Stmt* stmt = onlyStatement(block);
    return stmt != nullptr && stmt->is(StmtKind::Return) ? stmt->expr : nullptr;
  };
  if (Expr* value = returned(code)) return value->function != &function ? choiceIn(value) : std::nullopt;
  if (code.empty() || !code[0]->is(StmtKind::If)) return std::nullopt;
  Expr* ifTrue = returned(code[0]->body);
  Expr* ifFalse = returned(code[0]->orElse.empty() ? Block(code.begin() + 1, code.end()) : code[0]->orElse);
  return ifTrue != nullptr && ifFalse != nullptr ? choiceBy(*code[0]->expr, ifTrue, ifFalse) : std::nullopt;
}

std::optional<Extreme> choiceIn(Expr* value) {
  value = plain(value);
  if (value->is(ExprKind::Conditional))
    return choiceBy(*value->operand(0), value->operand(1), value->operand(2));
  if (value->function == nullptr || value->operands.size() != 2) return std::nullopt;
  const Function& callee = *value->function;
  if (callee.intrinsic) {
    const std::string& name = callee.intrinsic->text;
    if (!callee.intrinsic->isBuiltin || (!name.starts_with("fmax") && !name.starts_with("fmin")))
      return std::nullopt;
    return Extreme{value->operand(0), value->operand(1), name.starts_with("fmax"), false, true};
  }
  // Only a function that calls no other of the user's, so that this cannot go round a cycle.
  if (anyExpr(callee.body,
              [](const Expr* expr) { return expr->is(ExprKind::Call) && !expr->function->isLibrary(); }))
    return std::nullopt;
  std::optional<Extreme> choice = choiceIn(callee);
  if (!choice) return std::nullopt;
  const Variable* first = plain(choice->ifTrue)->variable;
  const Variable* second = plain(choice->ifFalse)->variable;
  if (!std::ranges::is_permutation(callee.parameters, std::vector{first, second})) return std::nullopt;
  choice->ifTrue = value->operand(first == callee.parameters[0] ? 0 : 1);
  choice->ifFalse = value->operand(first == callee.parameters[0] ? 1 : 0);
  return choice;
}

std::optional<Update> byChoice(Expr* place, const std::optional<Extreme>& choice) {
  if (!choice) return std::nullopt;
  const bool isKeptByDefault = haveSameValue(choice->ifFalse, place);
  Expr* operand = plain(isKeptByDefault ? choice->ifTrue : choice->ifFalse);
  if ((!isKeptByDefault && !haveSameValue(choice->ifTrue, place)) || !keepsValue(operand->type, place->type))
    return std::nullopt;
  using enum Combination;
  const bool isFloating = place->type->is(TypeKind::Floating);
  // C leaves open which zero fmin and fmax yield.
  const Tie tie = !isFloating || choice->prefersNumbers ? Tie::Harmless
                  : choice->isStrict == isKeptByDefault ? Tie::KeepsOld
                                                        : Tie::TakesNew;
  if (!isFloating || (isKeptByDefault && !choice->prefersNumbers))
    return Update{choice->isMaximum ? Max : Min, place, operand, false, false, tie};
  return Update{choice->isMaximum ? FMax : FMin, place, operand, false, !choice->prefersNumbers, tie};
}

/// `operand` has the type in which the operator computes.
std::optional<Update> byOperator(Operator op, Expr* place, Expr* operand) {
  const Type* type = place->type;
  const bool adds = op == Operator::Add || op == Operator::Subtract;
  // An integer would lose a fraction at each step, and a bool all but its lowest bit.
  if (operand != nullptr && operand->type->is(TypeKind::Floating) && !type->is(TypeKind::Floating))
    return std::nullopt;
  if (type->is(TypeKind::Bool) && (adds || !plain(operand)->type->is(TypeKind::Bool))) return std::nullopt;
  if (adds) return Update{Combination::Add, place, operand, op == Operator::Subtract};
  if (op == Operator::BitAnd) return Update{Combination::And, place, operand};
  if (op == Operator::BitOr) return Update{Combination::Or, place, operand};
  if (op == Operator::BitXor) return Update{Combination::Xor, place, operand};
  return std::nullopt;
}

std::optional<Update> byValue(Expr* place, Expr* value) {
  const bool wraps = value->isCast(CastKind::Convert) && value->type->isIntegral() &&
                     value->operand()->type->is(TypeKind::Integer);
  Expr* result = wraps ? value->operand() : value;
  if (!result->is(ExprKind::Binary)) return byChoice(place, choiceIn(value));
  // Only the place's own bits of an integer sum are kept, whatever its sign.
  const auto isOld = [&](Expr* operand) {
    const bool widens =
        wraps && operand->isCast(CastKind::Convert) && operand->type->count >= place->type->count;
    return haveSameValue(widens ? operand->operand() : operand, place);
  };
  if (isOld(result->operand(0))) return byOperator(result->op, place, result->operand(1));
  if (isOld(result->operand(1)) && result->op != Operator::Subtract)
    return byOperator(result->op, place, result->operand(0));
  Expr* first = result;
  while (first->is(ExprKind::Binary) && (first->op == Operator::Add || first->op == Operator::Subtract))
    first = first->operand();
  std::optional<Update> sum = isOld(first) ? byOperator(Operator::Add, place, result) : std::nullopt;
  if (sum) sum->oldValue = first;
  return sum;
}

std::optional<Update> byTest(Expr* place, Expr* test, Expr* value) {
  const bool hasCondition = test->is(ExprKind::Logical) && test->op == Operator::And;
  std::optional<Update> update =
      byChoice(place, choiceBy(hasCondition ? *test->operand(1) : *test, value, place));
  if (update && hasCondition) update->condition = test->operand();
  return update;
}

}  // namespace

bool isSameExpression(const Expr& left, const Expr& right) {
  const auto meaning = [](const Expr& expr) {
    // Each call of a built-in function has a declaration of its own.
    const bool isBuiltin = expr.is(ExprKind::Intrinsic) && expr.function->intrinsic->isBuiltin;
    return std::tuple(expr.kind, expr.type->unqualified, expr.op, expr.cast, expr.variable, expr.field,
                      isBuiltin ? nullptr : expr.function,
                      isBuiltin ? expr.function->intrinsic->text : expr.text, expr.integer, expr.floating);
  };
  return meaning(left) == meaning(right) &&
         std::ranges::equal(left.operands, right.operands,
                            [](const Expr* a, const Expr* b) { return isSameExpression(*a, *b); });
}

Expr* assignmentIn(const Stmt& stmt) {
  const Stmt* inner = stmt.is(StmtKind::If) && stmt.orElse.empty() ? onlyStatement(stmt.body) : &stmt;
  if (inner == nullptr || !inner->is(StmtKind::Expression)) return nullptr;
  return inner->expr->is(ExprKind::Assign) || inner->expr->is(ExprKind::Increment) ? inner->expr : nullptr;
}

std::optional<Update> matchFormOfUpdate(const Stmt& stmt) {
  const Expr* change = assignmentIn(stmt);
  if (change == nullptr) return std::nullopt;
  Expr* place = change->operand();
  if (!place->type->isArithmetic() || place->type->count > 64 || place->type->isVolatile ||
      (place->field != nullptr && (place->field->bitWidth || place->field->parent->packing != 0)))
    return std::nullopt;
  if (change->op != Operator::None) {
    if (stmt.is(StmtKind::If)) return std::nullopt;
    if (change->is(ExprKind::Assign)) return byOperator(change->op, place, change->operand(1));
    const bool adds = change->op == Operator::PreIncrement || change->op == Operator::PostIncrement;
    return byOperator(adds ? Operator::Add : Operator::Subtract, place, nullptr);
  }
  return stmt.is(StmtKind::If) ? byTest(place, stmt.expr, change->operand(1))
                               : byValue(place, change->operand(1));
}

std::optional<Update> matchUpdate(const Stmt& stmt, Function& function, Summaries& summaries) {
  const std::optional<Update> update = matchFormOfUpdate(stmt);
  const Expr* change = assignmentIn(stmt);
  if (!update || change->op != Operator::None) return update;
  const Expr* place = update->place;
  // The place is written twice, and so may the operand be.
  Usage usage(function, &summaries);
  const auto changesNothing = [&](const Expr* expr) {
    const Effects effects = usage.effects(expr);
    return effects.writes.empty() && !effects.writesMemory;
  };
  const bool isOperandRepeated =
      stmt.is(StmtKind::If) || plain(change->operand(1))->is(ExprKind::Conditional);
  const bool isSafe =
      changesNothing(update->operand) ||
      (!isOperandRepeated && !usage.effects(update->operand).sharesDataWith(usage.effects(place)));
  return changesNothing(place) && isSafe ? update : std::nullopt;
}

}  // namespace inlay
