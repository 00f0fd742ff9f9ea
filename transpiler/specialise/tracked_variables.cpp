#include "specialise/tracked_variables.hpp"

#include "analysis/effects.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

/// Finds the variables that something may come to point to.
class AliasFinder {
 public:
  AliasFinder(Function& function, const Addresses& addresses) : addresses_(addresses) {
    forEachStmt(function.body, [&](const Stmt* stmt) {
      if (stmt->expr != nullptr) visit(*stmt->expr, stmt->is(StmtKind::Expression));
      if (stmt->step != nullptr) visit(*stmt->step, true);
    });
  }

  std::set<const Variable*> aliased;

 private:
  /// If `isHarmless`, a place is at most read or assigned.
  void visit(const Expr& expr, bool isHarmless) {
    if (expr.variable != nullptr && !isHarmless) aliased.insert(expr.variable);
    const bool changes = expr.is(ExprKind::Assign) || expr.is(ExprKind::Increment);
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
      const Expr& operand = *expr.operand(i);
      if (changes && i == 0) {
        visit(operand, (isHarmless || !expr.isPlace) && wholeVariableOf(operand) != nullptr);
      } else if (expr.is(ExprKind::Call)) {
        const Exposure exposure = addresses_.ofTarget(expr.function->parameters[i]);
        visit(operand, !exposure.mayChange() && !exposure.isReturned);
      } else {
        visit(operand, expr.is(ExprKind::Load) ||
                           (expr.is(ExprKind::Cast) && expr.type->is(TypeKind::Void)) ||
                           (expr.is(ExprKind::Comma) && i == 0) || (isHarmless && selectsOwnPart(expr)));
      }
    }
  }

  const Addresses& addresses_;
};

}  // namespace

bool isUnstructured(const Block& block) {
  const auto hidesCase = [](const Stmt* stmt) {
    return !stmt->is(StmtKind::Case) && !stmt->is(StmtKind::Label) && isJumpTarget(*stmt);
  };
  return hasBackwardLabel(block) || anyStmt(block, [&](const Stmt* stmt) {
           return stmt->is(StmtKind::Switch) && std::ranges::any_of(stmt->body, hidesCase);
         });
}

TrackedVariables findTrackedVariables(Function& function, const Addresses& addresses) {
  const AddressFlow flow = addresses.flowIn(function);
  const AliasFinder finder(function, addresses);
  const bool isStructured = !isUnstructured(function.body);
  TrackedVariables tracked;
  const auto consider = [&](Variable* variable) {
    const Type* type = variable->type;
    if (type->isReference() || type->is(TypeKind::Floating) ||
        (type->is(TypeKind::Array) && !holdsPointers(type)) || type->isVolatile || !isSimple(type))
      return;
    const Exposure exposure = flow.of({variable});
    const bool isConstant =
        !exposure.isWritten && (!exposure.isStored || (type->isConst && !hasMutableMembers(type->record)));
    if (isConstant || (isStructured && !finder.aliased.contains(variable)))
      tracked.emplace(variable, tracked.size());
  };
  std::ranges::for_each(function.parameters, consider);
  forEachStmt(function.body, [&](const Stmt* stmt) {
    if (stmt->is(StmtKind::Declare)) consider(stmt->variable);
  });
  return tracked;
}

}  // namespace inlay
