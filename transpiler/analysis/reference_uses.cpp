#include "analysis/reference_uses.hpp"

#include "ir/evaluate.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

class UseFinder {
 public:
  explicit UseFinder(const Variable& reference) : reference_(reference) {}

  void visit(const Block& block, bool isSure) {
    for (Stmt* stmt : block) {
      const bool returnsIt =
          stmt->is(StmtKind::Return) && stmt->expr != nullptr && stmt->expr->variable == &reference_;
      if (stmt->expr != nullptr && !returnsIt) visit(stmt->expr, stmt->is(StmtKind::Expression), isSure);
      if (stmt->step != nullptr) visit(stmt->step, true, false);
      visit(stmt->body, isSure && stmt->is(StmtKind::Scope));
      visit(stmt->orElse, false);
      mayHaveLeft_ |= stmt->is(StmtKind::Return) || stmt->is(StmtKind::Goto);
    }
  }

  std::optional<Bytes> used = Bytes();

 private:
  void visit(Expr* expr, bool isDiscarded, bool isSure) {
    if (expr->variable == &reference_) used.reset();
    const bool isGuard = expr->is(ExprKind::Conditional) || expr->is(ExprKind::Logical);
    for (std::size_t i = 0; i < expr->operands.size(); ++i) {
      const PartOf part(expr->operands[i]);
      if ((*part.whole)->variable != &reference_) {
        visit(expr->operand(i), isDiscarded && expr->is(ExprKind::Comma), isSure && (!isGuard || i == 0));
        continue;
      }
      const std::optional<Bytes> bytes = expr->isPlace && !isDiscarded ? std::nullopt : usedBy(*expr, i);
      if (!bytes) used.reset();
      if (bytes && used && isSure && !mayHaveLeft_) *used |= part.inWhole(*bytes);
    }
  }

  static std::optional<Bytes> usedBy(const Expr& user, std::size_t position) {
    if (user.is(ExprKind::Call)) return bytesSurelyUsed(*user.function, *user.function->parameters[position]);
    if (!user.is(ExprKind::Load) && !user.is(ExprKind::Assign) && !user.is(ExprKind::Increment))
      return std::nullopt;
    return allBytesOf(user.operand(position)->type);
  }

  const Variable& reference_;
  bool mayHaveLeft_ = false;
};

}  // namespace

PartOf::PartOf(Expr*& place) : whole(&place) {
  for (;; whole = (*whole)->operands.data()) {
    const Expr& step = **whole;
    const std::optional<Int> index =
        step.is(ExprKind::Index) && step.operand()->isPlace ? constantValue(step.operand(1)) : std::nullopt;
    if (step.is(ExprKind::Member) && !step.field->bitWidth) {
      offset += layoutOf(*step.field->parent).fieldBits.at(step.field) / 8;
    } else if (index && *index >= 0 && *index < Int{step.operand()->type->count}) {
      offset += static_cast<std::size_t>(*index) * layoutOf(step.type).size;
    } else {
      return;
    }
  }
}

Bytes allBytesOf(const Type* type) { return ~(Bytes().set() << layoutOf(type).size); }

std::optional<Bytes> bytesSurelyUsed(Function& callee, const Variable& reference) {
  if (callee.initializer != nullptr) return std::nullopt;
  UseFinder finder(reference);
  finder.visit(callee.body, true);
  return finder.used;
}

}  // namespace inlay
