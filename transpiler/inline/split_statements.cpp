#include "inline/split_statements.hpp"

#include <cctype>
#include <span>
#include <unordered_set>

#include "inline/inline_body.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

bool isGuard(const Expr* expr) { return expr->is(ExprKind::Logical) || expr->is(ExprKind::Conditional); }
bool isTemporary(const Expr* expr) { return expr->is(ExprKind::Temporary); }
bool isComplexValue(const Expr* expr) { return !expr->isPlace && !isSimple(expr->type); }

bool isComplexTemporary(const Expr* expr) { return isTemporary(expr) && isComplexValue(expr->operand()); }

/// Such an operand makes no object that ends with the statement.
bool goesStraightToPlace(const Expr* operand, const Expr* parent) {
  if (parent->is(ExprKind::Assign)) return operand->is(ExprKind::Load);
  return parent->is(ExprKind::ConstructAt) &&
         (operand->function != nullptr || operand->is(ExprKind::Load) || operand->operands.empty());
}

/// Says what a spilled value is.
std::string nameFor(const Expr* expr) {
  if (expr->variable != nullptr)
    return expr->variable->name + (expr->variable->name.ends_with('_') ? "value" : "_value");
  if (expr->is(ExprKind::Load)) return nameFor(expr->operand());
  if (expr->is(ExprKind::Member)) return expr->field->name;
  if (expr->is(ExprKind::Index)) return "element";
  if (expr->is(ExprKind::Intrinsic) && expr->function->intrinsic->effect == Effect::Marks)
    return nameFor(expr->operand());
  if (expr->type->record != nullptr && !expr->isPlace) return lowerFirst(expr->type->record->name);
  if (expr->function != nullptr && expr->function->symbol.empty()) return expr->function->name;
  return expr->operands.size() == 1 ? nameFor(expr->operand()) : "value";
}

class Splitter {
 public:
  Splitter(Program& program, Usage& usage, const Function& function,
           const std::function<bool(const Expr&)>& isWanted, WantedCalls fate)
      : program_(program), usage_(usage), function_(function), isWanted_(isWanted), fate_(fate) {}

  void visit(Block& block) {
    Block out;
    for (Stmt* stmt : block) {
      visit(stmt->body);
      visit(stmt->orElse);
      split(*stmt, out);
    }
    block = std::move(out);
  }

 private:
  /// The operands in the order in which they run. Nested braces are looked through, as arrays are not values.
  static void collectSlots(Expr& expr, std::vector<Expr**>& slots) {
    for (Expr*& operand : expr.operands) {
      if (expr.is(ExprKind::Aggregate) && operand->is(ExprKind::Aggregate)) {
        collectSlots(*operand, slots);
      } else {
        slots.push_back(&operand);
      }
    }
    if (expr.is(ExprKind::Assign) || (expr.runsRightToLeft && slots.size() > 1))
      std::swap(slots[0], slots[1]);
  }

  /// How many of the leading arguments must be evaluated ahead, to fix their order.
  std::size_t unordered(Expr& expr) {
    // C++17 orders shifts, subscripts and assignments, but nvcc warns of them and GCC gets some wrong.
    const bool isUnordered = expr.function != nullptr || expr.is(ExprKind::Binary) ||
                             expr.is(ExprKind::Index) || expr.is(ExprKind::Assign);
    if (!isUnordered || expr.operands.size() < 2 || !hasWrites_.contains(&expr)) return 0;
    std::vector<Expr**> slots;
    collectSlots(expr, slots);
    Effects later;
    for (std::size_t i = slots.size(); i-- > 0;) {
      const Effects own = usage_.effects(*slots[i]);
      if (own.sharesDataWith(later)) return i + 1;
      later.add(own);
    }
    return 0;
  }

  /// Notes the nodes that hold something which needs a statement.
  bool mark(Expr* expr) {
    bool isMarked = false;
    for (Expr* operand : expr->operands) {
      isMarked |= mark(operand);
      const bool acts =
          operand->function != nullptr || operand->is(ExprKind::Assign) || operand->is(ExprKind::Increment);
      if (hasWrites_.contains(operand) || (acts && !usage_.effects(operand).isPure()))
        hasWrites_.insert(expr);
    }
    for (std::size_t i = 0; i < expr->operands.size() && !isGuard(expr) && !isWanted_(*expr); ++i) {
      if (needsLvalue(*expr, i)) isMarked |= markTemporaries(expr->operand(i));
    }
    const bool holdsLeftOver = expr->is(ExprKind::Comma) && expr->operand()->isCast(CastKind::Convert) &&
                               expr->operand()->isImplicit;
    if (isMarked || holdsLeftOver || isWanted_(*expr) || unordered(*expr) > 0) marked_.insert(expr);
    return marked_.contains(expr);
  }

  bool markTemporaries(Expr* expr) {
    if (!searched_.insert(expr).second) return marked_.contains(expr);
    for (Expr* operand : std::span(expr->operands).first(isGuard(expr) ? 1 : expr->operands.size())) {
      if (markTemporaries(operand)) marked_.insert(expr);
    }
    if (isTemporary(expr)) lifted_.insert(*marked_.insert(expr).first);
    return marked_.contains(expr);
  }

  bool shouldSplit(Expr* root) { return root != nullptr && canLiftTemporaries(root) && mark(root); }

  /// For a value that later statements will use: its temporaries must not end with its own.
  Expr* detach(Expr* expr, Block& out) {
    markTemporaries(expr);
    return split(expr, out);
  }

  void declare(Variable* variable, Expr* value, Block& out) {
    const bool takesResult = isWanted_(*value) && !value->isPlace;
    Expr* rest = takesResult ? expand(*value, {.variable = variable}, out) : detach(value, out);
    if (rest != nullptr) out.push_back(program_.declare(variable, rest));
  }

  Expr* spill(Expr* expr, Block& out) {
    if (expr->operands.empty() && expr->function == nullptr && !expr->is(ExprKind::Fail)) return expr;
    if (isComplexValue(expr) && expr->is(ExprKind::Load)) return program_.load(spill(expr->operand(), out));
    Variable* variable = program_.incidental(
        nameFor(expr), expr->isPlace ? program_.referenceTo(expr->type) : expr->type, expr->location);
    declare(variable, expr, out);
    return expr->isPlace ? program_.place(variable) : program_.value(variable);
  }

  void discard(Expr* expr, Block& out, bool isWholeStatement) {
    if (!isWholeStatement) markTemporaries(expr);
    if (expr->isCast(CastKind::Convert) && expr->type->is(TypeKind::Void)) expr = expr->operand();
    Expr* rest = isWanted_(*expr) ? expand(*expr, {.isDiscarded = true}, out) : split(expr, out);
    if (rest != nullptr) out.push_back(program_.evaluate(rest));
  }

  Expr* isolate(Expr& call, Destination destination, Block& out) {
    for (Expr* operand : call.operands) {
      if (operand->isPlace || holdsPointers(operand->type) || hasCleanup(operand)) markTemporaries(operand);
    }
    splitOperands(call, out);
    if (destination.isReturned) {
      out.push_back(program_.statement(StmtKind::Return, &call));
      return nullptr;
    }
    if (destination.isDiscarded || call.type->is(TypeKind::Void)) {
      out.push_back(program_.evaluate(&call));
      return destination.isDiscarded ? nullptr : program_.nothing();
    }
    Variable* result =
        destination.variable != nullptr
            ? destination.variable
            : program_.incidental("inner", call.isPlace ? program_.referenceTo(call.type) : call.type,
                                  call.location);
    out.push_back(program_.declare(result, &call));
    return destination.variable != nullptr ? nullptr
           : call.isPlace                  ? program_.place(result)
                                           : program_.value(result);
  }

  Expr* expand(Expr& call, Destination destination, Block& out) {
    if (fate_ == WantedCalls::Isolated) return isolate(call, destination, out);
    return inlineAsStatements(program_, call, destination, out,
                              [&](Variable* parameter, std::size_t position) {
                                Expr* argument = call.operand(position);
                                if (isTemporary(argument)) {
                                  parameter->type = program_.unqualified(argument->type);
                                  argument = argument->operand();
                                  if (parameter->name == "self") parameter->name = nameFor(argument);
                                }
                                declare(parameter, argument, out);
                              });
  }

  Expr* guarded(Expr* expr, Block& out) {
    Expr* condition = detach(expr->operand(), out);
    if (expr->is(ExprKind::Logical)) {
      Variable* holds =
          program_.incidental(expr->op == Operator::And ? "both" : "either", expr->type, expr->location);
      out.push_back(program_.declare(holds, condition));
      Stmt* branch = out.emplace_back(program_.branch(
          expr->op == Operator::And ? program_.value(holds) : program_.negation(program_.value(holds)), {}));
      Expr* second = split(expr->operand(1), branch->body);
      branch->body.push_back(program_.evaluate(program_.assign(program_.place(holds), second)));
      return program_.value(holds);
    }
    const bool isVoid = expr->type->is(TypeKind::Void);
    Variable* chosen = program_.incidental(
        "chosen", expr->isPlace ? program_.pointerTo(expr->type) : expr->type, expr->location);
    if (!isVoid) out.push_back(program_.declare(chosen));
    Stmt* branch = out.emplace_back(program_.branch(condition, {}));
    for (const auto& [operand, block] :
         {std::pair{expr->operand(1), &branch->body}, {expr->operand(2), &branch->orElse}}) {
      Expr* value = split(operand, *block);
      const bool yields = !isVoid && !value->is(ExprKind::Fail);
      block->push_back(program_.evaluate(
          yields ? program_.assign(program_.place(chosen), expr->isPlace ? program_.addressOf(value) : value)
                 : value));
    }
    if (isVoid) return program_.nothing();
    return expr->isPlace ? program_.deref(program_.value(chosen)) : program_.value(chosen);
  }

  /// Appends to `out` what must run first, and returns what is left of `expr`.
  Expr* split(Expr* expr, Block& out) {
    if (!marked_.contains(expr)) return expr;
    if (isWanted_(*expr)) return expand(*expr, {}, out);
    if (isGuard(expr)) {
      if (marked_.contains(expr->operand(1)) || marked_.contains(expr->operands.back()))
        return guarded(expr, out);
      expr->operands[0] = split(expr->operand(), out);
      return expr;
    }
    if (expr->is(ExprKind::Comma)) {
      discard(expr->operand(0), out, false);
      return split(expr->operand(1), out);
    }
    if (lifted_.contains(expr) ||
        (isTemporary(expr) && expr->type->record != nullptr && isWanted_(*expr->operand()))) {
      Variable* variable =
          program_.incidental(nameFor(expr->operand()), expr->operand()->type, expr->location);
      declare(variable, expr->operand(), out);
      return program_.place(variable, expr->location);
    }
    splitOperands(*expr, out);
    return expr;
  }

  void splitOperands(Expr& expr, Block& out) {
    std::vector<Expr**> slots;
    collectSlots(expr, slots);
    std::size_t spilled = unordered(expr);
    for (std::size_t i = spilled; i < slots.size(); ++i) {
      if (marked_.contains(*slots[i])) spilled = i;
    }
    for (std::size_t i = 0; i < slots.size(); ++i)
      *slots[i] = i < spilled ? spill(*slots[i], out) : split(*slots[i], out);
  }

  /// Fixes the order of arguments within one expression, through variables that are declared in `out`.
  void sequence(Expr*& root, Block& out) {
    forEachExpr(root, [&](Expr*& expr) {
      if (!expr->is(ExprKind::Call) && !expr->is(ExprKind::Intrinsic)) return;
      std::vector<Expr**> slots;
      collectSlots(*expr, slots);
      for (std::size_t i = unordered(*expr); i-- > 0;) {
        Expr*& operand = *slots[i];
        if (isComplexValue(operand) || (operand->operands.empty() && operand->function == nullptr)) continue;
        Variable* variable = program_.incidental(
            nameFor(operand), operand->isPlace ? program_.pointerTo(operand->type) : operand->type,
            operand->location);
        out.push_back(program_.declare(variable));
        Expr* saving = program_.assign(program_.place(variable),
                                       operand->isPlace ? program_.addressOf(operand) : operand);
        operand = operand->isPlace ? program_.deref(program_.value(variable)) : program_.value(variable);
        expr = program_.comma(saving, expr);
      }
    });
  }

  /// A value that has no temporaries left to destroy once `out` has run. If a jump may enter what follows,
  /// `out` also leaves no initialisation for it to skip.
  Expr* settled(Expr* root, Block& out, bool isJumpedInto = false) {
    if (!hasCleanup(root) && !isJumpedInto) return split(root, out);
    Variable* variable = program_.incidental(root->type->is(TypeKind::Bool) ? "condition" : "value",
                                             root->type, root->location);
    Block scope;
    Expr* value = split(root, scope);
    scope.push_back(program_.evaluate(program_.assign(program_.place(variable), value)));
    append(out, {program_.declare(variable), program_.scope(std::move(scope))});
    return program_.value(variable);
  }

  void splitLoop(Stmt& loop) {
    const bool testsFirst = loop.is(StmtKind::Loop);
    const bool splitsCondition = shouldSplit(loop.expr);
    const bool splitsStep = shouldSplit(loop.step);
    if (!splitsCondition && !splitsStep) return;
    Block test;
    if (splitsCondition) {
      Expr* condition = settled(std::exchange(loop.expr, nullptr), test);
      test.push_back(program_.branch(program_.negation(condition), {program_.statement(StmtKind::Break)}));
    }
    Block tail = testsFirst ? Block{} : std::exchange(test, {});
    if (splitsStep) discard(std::exchange(loop.step, nullptr), tail, true);
    Block body = test.empty() ? Block{} : Block{program_.scope(std::move(test))};
    body.push_back(program_.scope(loop.body));
    if (!tail.empty()) {
      Label* next = program_.add(Label{"next"});
      for (Stmt* jump : ownJumps(loop.body, StmtKind::Continue))
        *jump = *program_.labelled(StmtKind::Goto, next);
      append(body, {program_.labelled(StmtKind::Label, next), program_.scope(std::move(tail))});
    }
    loop.kind = StmtKind::Loop;
    loop.body = std::move(body);
  }

  void splitDeclaration(Stmt& stmt, Block& out) {
    Variable* variable = stmt.variable;
    const bool isAssignable =
        !variable->type->isReference() && !variable->type->is(TypeKind::Array) && isSimple(variable->type);
    if (mentions(stmt.expr, variable) || (hasCleanup(stmt.expr) && !isAssignable)) {
      sequence(stmt.expr, out);
      return out.push_back(&stmt);
    }
    const bool takesResult = !hasCleanup(stmt.expr) && isWanted_(*stmt.expr) && !stmt.expr->isPlace;
    stmt.expr = takesResult ? expand(*stmt.expr, {.variable = variable}, out) : settled(stmt.expr, out);
    if (stmt.expr != nullptr) out.push_back(&stmt);
  }

  void split(Stmt& stmt, Block& out) {
    Block saved;
    for (Expr** root : {&stmt.expr, &stmt.step}) {
      if (*root != nullptr && !canLiftTemporaries(*root) && mark(*root)) sequence(*root, saved);
    }
    if (stmt.is(StmtKind::Loop) || stmt.is(StmtKind::DoWhile)) splitLoop(stmt);
    if (!saved.empty()) {
      saved.push_back(&stmt);
      return append(out, stmt.is(StmtKind::Declare) ? saved : Block{program_.scope(saved)});
    }
    if (stmt.isLoop() || !shouldSplit(stmt.expr)) return out.push_back(&stmt);
    // The source has a declaration here, so no jump can cross those that join it.
    if (stmt.is(StmtKind::Declare)) return splitDeclaration(stmt, out);
    Block scope;
    if (stmt.is(StmtKind::Expression)) {
      discard(stmt.expr, scope, true);
    } else if (stmt.is(StmtKind::Return)) {
      const bool isSameKind = isWanted_(*stmt.expr) && stmt.expr->isPlace == function_.result->isReference();
      stmt.expr = isSameKind ? expand(*stmt.expr, {.isReturned = true}, scope) : split(stmt.expr, scope);
      if (stmt.expr != nullptr) scope.push_back(&stmt);
    } else {
      stmt.expr = settled(stmt.expr, scope, isJumpTarget(stmt));
      scope.push_back(&stmt);
    }
    out.push_back(program_.scope(std::move(scope)));
  }

  Program& program_;
  Usage& usage_;
  const Function& function_;
  const std::function<bool(const Expr&)>& isWanted_;
  WantedCalls fate_;
  std::unordered_set<const Expr*> marked_;
  std::unordered_set<const Expr*> lifted_;
  std::unordered_set<const Expr*> searched_;   // for temporaries
  std::unordered_set<const Expr*> hasWrites_;  // in an operand
};

}  // namespace

bool canLiftTemporaries(const Expr* expr) {
  for (std::size_t i = 0; i < expr->operands.size(); ++i) {
    const Expr* operand = expr->operand(i);
    if (isGuard(expr) && i > 0) {
      const bool mayOutliveBranch = expr->isPlace || holdsPointers(expr->type);
      if (anyExpr(operand, mayOutliveBranch ? isTemporary : isComplexTemporary)) return false;
      if (operand->isPlace && operand->field != nullptr && operand->field->bitWidth) return false;
    }
    if (isComplexValue(operand) && !isTemporary(expr) && !goesStraightToPlace(operand, expr)) return false;
    if (!canLiftTemporaries(operand)) return false;
  }
  return true;
}

void splitStatements(Program& program, Usage& usage, Function& function,
                     const std::function<bool(const Expr&)>& isWanted, WantedCalls fate) {
  Splitter(program, usage, function, isWanted, fate).visit(function.body);
}

bool inlineRepeatedly(Program& program, Summaries& summaries, Function& function,
                      const std::function<bool(const Expr&)>& isWanted) {
  const auto callees = [&] {
    std::vector<const Function*> found;
    forEachExpr(function, [&](const Expr* call) {
      if (isWanted(*call)) found.push_back(call->function);
    });
    return found;
  };
  bool hasCalls = false;
  for (std::vector<const Function*> before; std::exchange(before, callees()) != before; hasCalls = true) {
    Usage usage(function, &summaries);
    splitStatements(program, usage, function, isWanted);
  }
  return hasCalls;
}

}  // namespace inlay
