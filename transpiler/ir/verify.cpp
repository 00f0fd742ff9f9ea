#include "ir/verify.hpp"

#include <llvm/ADT/DenseSet.h>

#include "ir/dump.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

class Verifier {
 public:
  Verifier(const Function& function, Stage finished) : function_(function), finished_(finished) {
    visible_.insert(function.parameters.begin(), function.parameters.end());
    visible_.insert(function.self);
    forEachStmt(function.body, [&](const Stmt* stmt) {
      if (stmt->is(StmtKind::Label))
        require(labels_.insert(stmt->label).second, "a label stands twice", nullptr);
    });
  }

  void run() {
    if (function_.initializer != nullptr) checkInitializer(*function_.initializer, function_.result);
    check(function_.body, false, false);
  }

 private:
  void require(bool holds, const char* problem, const Expr* expr) const {
    if (holds) return;
    throw InternalError(problem + (" in " + quote(function_.displayName)) +
                        (expr != nullptr ? " at " + expr->location.brief() + ": " + dump(*expr) : ""));
  }

  void checkInitializer(const Expr& value, const Type* type) {
    check(value);
    if (value.is(ExprKind::String)) return;
    require(value.isPlace == type->isReference(), "a reference needs a place, and anything else a value",
            &value);
    require(isSimilar(value.type, type->withoutReference()),
            "a value does not have the type that it initialises", &value);
  }

  void checkOperands(const Expr& expr) {
    const Record* record = expr.type->record;
    const bool fillsRecord = expr.is(ExprKind::Aggregate) && record != nullptr && expr.field == nullptr &&
                             !record->is(RecordKind::Union);
    const bool isCall = expr.is(ExprKind::Call) || expr.is(ExprKind::Construct);
    if (isCall)
      require(expr.operands.size() == expr.function->parameters.size(),
              "a call has the wrong number of arguments", &expr);
    if (fillsRecord)
      require(expr.operands.size() == record->bases.size() + record->fields.size(),
              "an aggregate has the wrong number of parts", &expr);
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
      if (isCall) {
        checkInitializer(*expr.operand(i), expr.function->parameters[i]->type);
      } else if (fillsRecord && i >= record->bases.size()) {
        checkInitializer(*expr.operand(i), record->fields[i - record->bases.size()]->type);
      } else {
        check(*expr.operand(i));
      }
    }
  }

  void check(const Expr& expr) {
    require(seen_.insert(&expr).second, "a node has two parents", &expr);
    require(expr.type != nullptr && !expr.type->isReference(), "an expression has no proper type", &expr);
    checkOperands(expr);
    const Expr* first = expr.operands.empty() ? nullptr : expr.operand();
    const auto agree = [&](std::size_t a, std::size_t b) {
      return isSimilar(expr.operand(a)->type, expr.operand(b)->type);
    };
    switch (expr.kind) {
      case ExprKind::Variable:
        require(finished_ < Stage::Check || expr.variable->storage != Storage::Host,
                "a global of the host is left", &expr);
        return require(visible_.contains(expr.variable) || expr.variable->storage >= Storage::Constant,
                       "a variable is out of scope", &expr);
      case ExprKind::Member:
        return require(first->isPlace && first->type->record != nullptr &&
                           std::ranges::count(first->type->record->fields, expr.field) == 1,
                       "a member is not its object's", &expr);
      case ExprKind::Load:
      case ExprKind::AddressOf:
      case ExprKind::Increment: return require(first->isPlace, "a place is needed", &expr);
      case ExprKind::Temporary: return require(!first->isPlace, "a value is needed", &expr);
      case ExprKind::Deref:
        return require(!first->isPlace && first->type->is(TypeKind::Pointer), "a pointer is needed", &expr);
      case ExprKind::Assign:
        return require(
            first->isPlace && !expr.operand(1)->isPlace && (expr.op != Operator::None || agree(0, 1)),
            "an assignment's sides do not fit", &expr);
      case ExprKind::Conditional:
        return require(agree(1, 2) && expr.operand(1)->isPlace == expr.operand(2)->isPlace,
                       "a conditional's branches differ", &expr);
      case ExprKind::Construct:
        return require(expr.function->kind == FunctionKind::Constructor,
                       "a lowered constructor is not called", &expr);
      case ExprKind::Error:
      case ExprKind::VirtualCall:
      case ExprKind::IndirectCall:
      case ExprKind::SelectedMember: return require(false, "an unbound node is left", &expr);
      default: return;
    }
  }

  void check(const Block& block, bool canBreak, bool canContinue) {
    for (const Stmt* stmt : block) {
      if (stmt->variable != nullptr)
        require(visible_.insert(stmt->variable).second, "a variable is declared twice", stmt->expr);
      if (stmt->is(StmtKind::Declare) || (stmt->is(StmtKind::Return) && stmt->expr != nullptr)) {
        checkInitializer(*stmt->expr, stmt->variable != nullptr ? stmt->variable->type : function_.result);
      } else if (stmt->expr != nullptr) {
        check(*stmt->expr);
      }
      if (stmt->step != nullptr) check(*stmt->step);
      require(!stmt->is(StmtKind::Suspend), "a suspension is left", stmt->expr);
      require(stmt->schedule == Schedule::Strided || finished_ >= Stage::Resumable,
              "a loop has a schedule too early", stmt->expr);
      require(finished_ < Stage::Lower || stmt->variable == nullptr ||
                  !stmt->variable->type->is(TypeKind::RvalueReference),
              "an rvalue reference is left", stmt->expr);
      require((!stmt->is(StmtKind::Goto) || labels_.contains(stmt->label)) &&
                  (!stmt->is(StmtKind::Break) || canBreak) && (!stmt->is(StmtKind::Continue) || canContinue),
              "a jump has no target", nullptr);
      check(stmt->body, canBreak || stmt->isLoop() || stmt->is(StmtKind::Switch),
            canContinue || stmt->isLoop());
      check(stmt->orElse, canBreak, canContinue);
    }
    for (const Stmt* stmt : block) visible_.erase(stmt->variable);
  }

  const Function& function_;
  Stage finished_;
  llvm::DenseSet<const Variable*> visible_;
  llvm::DenseSet<const Label*> labels_;
  llvm::DenseSet<const Expr*> seen_;
};

}  // namespace

void verify(const Function& function, Stage finished) { Verifier(function, finished).run(); }

}  // namespace inlay
