#include "resumable/find_self_calls.hpp"

#include <llvm/ADT/SetVector.h>

#include "inline/split_statements.hpp"
#include "inline/tidy.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

class Finder {
 public:
  Finder(Program& program, Summaries& summaries, Function& function, const Function& original)
      : program_(program), summaries_(summaries), function_(function), original_(original) {}

  std::optional<SelfCalls> run() {
    // A variable that a call only borrows is still one that the next level must not share.
    summaries_.assumeWorst(original_);
    separateReturns(function_.body);
    isolateCalls();
    Block inScope;
    findCalls(function_.body, inScope);
    findVariables();
    if (hasStrayCall_ || !canShareVariables()) return std::nullopt;
    return SelfCalls{calls_, perLevel_};
  }

 private:
  bool isSelfCall(const Expr* expr) const { return expr != nullptr && expr->function == &original_; }
  bool isOnlySelfCall(const Stmt* stmt) const {
    return isSelfCall(stmt->expr) &&
           (stmt->is(StmtKind::Expression) || stmt->is(StmtKind::Declare) || stmt->is(StmtKind::Return));
  }

  /// `return c ? f(a) : f(b);` becomes two returns, which leave no work behind.
  void separateReturns(const Block& block) {
    forEachStmt(block, [&](Stmt* stmt) {
      const Expr* choice = stmt->is(StmtKind::Return) ? stmt->expr : nullptr;
      if (choice == nullptr || !choice->is(ExprKind::Conditional) || hasTemporary(choice) ||
          hasCleanup(choice) || !anyExpr(choice, [&](const Expr* expr) { return isSelfCall(expr); }))
        return;
      const auto returning = [&](Expr* value) {
        Stmt* own =
            program_.statement(value->is(ExprKind::Fail) ? StmtKind::Expression : StmtKind::Return, value);
        own->location = stmt->location;
        return own;
      };
      stmt->body = {returning(choice->operand(1))};
      stmt->orElse = {returning(choice->operand(2))};
      stmt->kind = StmtKind::If;
      stmt->expr = choice->operand(0);
    });
  }

  /// Gives each call a statement of its own, by wrapping it in a function and inlining that.
  void isolateCalls() {
    Usage usage(function_, &summaries_);
    std::set<const Function*> wrappers;
    const auto wrap = [&](Expr*& call) {
      if (!isSelfCall(call)) return;
      Function* wrapper = program_.nativeFunction("inner", function_.result);
      wrapper->body = {call->type->is(TypeKind::Void) ? program_.evaluate(call)
                                                      : program_.statement(StmtKind::Return, call)};
      wrappers.insert(wrapper);
      call = program_.call(wrapper, {}, call->location);
    };
    forEachStmt(function_.body, [&](Stmt* stmt) {
      forEachExpr(stmt->step, wrap);
      if (!isOnlySelfCall(stmt)) return forEachExpr(stmt->expr, wrap);
      for (Expr*& argument : stmt->expr->operands) forEachExpr(argument, wrap);
    });
    const auto isWrapped = [&](const Expr* call) { return wrappers.contains(call->function); };
    // One round for each call that is an argument of another.
    for (std::size_t round = 0; round < wrappers.size() && anyExpr(function_.body, isWrapped); ++round)
      splitStatements(program_, usage, function_, [&](const Expr& call) { return isWrapped(&call); });
    hasStrayCall_ = anyExpr(function_.body, isWrapped);
    // Tidying must not put the calls back.
    forEachStmt(function_.body, [&](const Stmt* stmt) {
      if (stmt->variable != nullptr && isOnlySelfCall(stmt)) stmt->variable->isIncidental = false;
    });
    if (!wrappers.empty() && !hasStrayCall_) tidy(program_, summaries_, function_);
  }

  /// The jump back from a call must skip no declaration, so all that are in scope count.
  void findCalls(const Block& block, Block& inScope) {
    const std::size_t outer = inScope.size();
    for (Stmt* stmt : block) {
      const auto hasCall = [&](const Expr* root) {
        return anyExpr(root, [&](const Expr* expr) { return isSelfCall(expr); });
      };
      if (stmt->is(StmtKind::Declare)) inScope.push_back(stmt);
      if (isOnlySelfCall(stmt)) {
        calls_.push_back(stmt);
        declarations_.insert(inScope.begin(), inScope.end());
        hasStrayCall_ |= std::ranges::any_of(stmt->expr->operands, hasCall);
      } else {
        hasStrayCall_ |= hasCall(stmt->expr) || hasCall(stmt->step);
      }
      findCalls(stmt->body, inScope);
      findCalls(stmt->orElse, inScope);
    }
    inScope.resize(outer);
  }

  static bool passesOn(const Expr* argument, const Variable* parameter) {
    return (argument->is(ExprKind::Load) && !parameter->type->isReference() ? argument->operand() : argument)
               ->variable == parameter;
  }

  void findVariables() {
    Usage usage(function_, &summaries_);
    for (std::size_t i = 0; i < function_.parameters.size(); ++i) {
      Variable* parameter = function_.parameters[i];
      const Usage::Facts& facts = usage.of(parameter);
      const auto isKept = [&](const Stmt* call) { return passesOn(call->expr->operand(i), parameter); };
      if (!std::ranges::all_of(calls_, isKept) ||
          (!parameter->type->isReference() && (facts.isModified || facts.escapes)))
        perLevel_.push_back(parameter);
    }
    for (const Stmt* declaration : declarations_) perLevel_.push_back(declaration->variable);
  }

  bool canShareVariables() {
    Usage usage(function_, &summaries_);
    const auto canMove = [&](const Variable* variable) {
      const Type* type = variable->type;
      return type->isReference() || (isSimple(type) && !type->is(TypeKind::Array) && !type->isVolatile &&
                                     !usage.of(variable).escapes);
    };
    const auto refersToTemporary = [](const Expr* value) {
      return hasCleanup(value) || ((value->isPlace || holdsPointers(value->type)) && hasTemporary(value));
    };
    const auto passesTemporary = [&](const Stmt* call) {
      return std::ranges::any_of(call->expr->operands, refersToTemporary);
    };
    return std::ranges::all_of(perLevel_, canMove) && std::ranges::none_of(calls_, passesTemporary) &&
           std::ranges::none_of(declarations_, refersToTemporary, &Stmt::expr);
  }

  Program& program_;
  Summaries& summaries_;
  Function& function_;
  const Function& original_;
  Block calls_;
  bool hasStrayCall_ = false;  // one that is not a whole statement
  llvm::SetVector<const Stmt*> declarations_;
  std::vector<Variable*> perLevel_;
};

}  // namespace

std::optional<SelfCalls> findSelfCalls(Program& program, Summaries& summaries, Function& copy,
                                       const Function& original) {
  return Finder(program, summaries, copy, original).run();
}

}  // namespace inlay
