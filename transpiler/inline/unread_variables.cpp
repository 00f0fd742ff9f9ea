#include "inline/unread_variables.hpp"

#include <llvm/ADT/DenseSet.h>

#include "ir/places.hpp"
#include "ir/temporaries.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

bool mayAct(const Expr* expr) {
  return expr->is(ExprKind::Assign) || expr->is(ExprKind::Increment) || expr->is(ExprKind::Fail) ||
         expr->is(ExprKind::ConstructAt) || expr->is(ExprKind::Destroy) ||
         (expr->function != nullptr && !(expr->function->intrinsic && expr->function->intrinsic->isPure())) ||
         (expr->is(ExprKind::Load) && expr->operand()->type->isVolatile) ||
         (!expr->isPlace && needsDestruction(expr->type));
}

bool discards(const Expr& expr) { return expr.isCast(CastKind::Convert) && expr.type->is(TypeKind::Void); }

/// The local that this assignment or increment changes, if it does nothing else.
const Variable* changedBy(const Expr& expr) {
  const Variable* whole =
      expr.is(ExprKind::Assign) || expr.is(ExprKind::Increment) ? wholeVariableOf(*expr.operand()) : nullptr;
  return whole != nullptr && !whole->type->isReference() ? whole : nullptr;
}

class UnreadDropper {
 public:
  UnreadDropper(Program& program, Block& body, const std::vector<Variable*>& parameters)
      : program_(program), body_(body) {
    for (const Variable* parameter : parameters) {
      if (parameter->type->record != nullptr && !parameter->type->isConst && isSimple(parameter->type) &&
          !parameter->type->isVolatile && mentions(body_, parameter))
        unread_.insert(parameter);
    }
  }

  /// False if it found none.
  bool run() {
    forEachStmt(body_, [&](const Stmt* stmt) {
      const Type* type = stmt->is(StmtKind::Declare) ? stmt->variable->type : nullptr;
      if (type != nullptr && isSimple(type) && !type->isVolatile && !hasCleanup(stmt->expr))
        unread_.insert(stmt->variable);
      if (stmt->expr != nullptr) noteReads(*stmt->expr, stmt->is(StmtKind::Expression));
      if (stmt->step != nullptr) noteReads(*stmt->step, true);
    });
    if (unread_.empty()) return false;
    forEachBlock(body_, [&](Block& block) {
      for (Stmt* stmt : block) {
        if (unread_.contains(stmt->variable)) *stmt = *program_.evaluate(stmt->expr);
        if (stmt->expr != nullptr) stmt->expr = withoutChanges(stmt->expr, stmt->is(StmtKind::Expression));
        if (stmt->step != nullptr) stmt->step = withoutChanges(stmt->step, true);
      }
      std::erase_if(block, [](const Stmt* stmt) {
        return stmt->is(StmtKind::Expression) && !anyExpr(stmt->expr, mayAct);
      });
    });
    return true;
  }

 private:
  static bool isOperandDiscarded(const Expr& expr, std::size_t position, bool isDiscarded) {
    return discards(expr) || (expr.is(ExprKind::Comma) && (position == 0 || isDiscarded));
  }

  void noteReads(const Expr& expr, bool isDiscarded) {
    if (expr.variable != nullptr) unread_.erase(expr.variable);
    for (std::size_t i = isDiscarded && changedBy(expr) != nullptr ? 1 : 0; i < expr.operands.size(); ++i)
      noteReads(*expr.operand(i), isOperandDiscarded(expr, i, isDiscarded));
  }

  Expr* withoutChanges(Expr* expr, bool isDiscarded) {
    if (isDiscarded && unread_.contains(changedBy(*expr))) {
      Expr* rest =
          expr->is(ExprKind::Assign) ? effectsOf(program_, withoutChanges(expr->operand(1), false)) : nullptr;
      return rest != nullptr ? rest : program_.nothing();
    }
    for (std::size_t i = 0; i < expr->operands.size(); ++i)
      expr->operands[i] = withoutChanges(expr->operand(i), isOperandDiscarded(*expr, i, isDiscarded));
    if (!expr->is(ExprKind::Comma)) return expr;
    return anyExpr(expr->operand(0), mayAct) ? program_.comma(expr->operand(0), expr->operand(1))
                                             : expr->operand(1);
  }

  Program& program_;
  Block& body_;
  llvm::DenseSet<const Variable*> unread_;
};

}  // namespace

Expr* effectsOf(Program& program, Expr* expr) {
  if (!anyExpr(expr, mayAct)) return nullptr;
  const bool onlyPassesOn = expr->is(ExprKind::Load) || expr->is(ExprKind::Member) ||
                            expr->is(ExprKind::Deref) || expr->is(ExprKind::AddressOf) ||
                            expr->is(ExprKind::Cast);
  if (onlyPassesOn && !mayAct(expr)) return effectsOf(program, expr->operand());
  return expr->type->is(TypeKind::Void) ? expr : program.convert(expr, program.voidType());
}

bool dropUnreadVariables(Program& program, Block& body, const std::vector<Variable*>& parameters) {
  bool hasDropped = false;
  // One may have been the only reader of another.
  while (UnreadDropper(program, body, parameters).run()) hasDropped = true;
  return hasDropped;
}

}  // namespace inlay
