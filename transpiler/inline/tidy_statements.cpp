#include "inline/tidy_statements.hpp"

#include <span>
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

bool declaresAny(const Block& block, const auto& test) {
  return std::ranges::any_of(block,
                             [&](const Stmt* stmt) { return stmt->is(StmtKind::Declare) && test(*stmt); });
}

/// Declares something that is not confined to the header of a loop.
bool hasOpenDeclaration(const Block& block) {
  for (std::size_t i = 0; i < block.size(); ++i) {
    if (!block[i]->is(StmtKind::Declare)) continue;
    if (i + 1 == block.size() || headerLength(block, i + 1) != 1 || block[i]->variable->isIncidental ||
        !isSimple(block[i]->variable->type))
      return true;
  }
  return false;
}

class StatementTidier {
 public:
  StatementTidier(Program& program, Usage& usage, Function& function) : program_(program), usage_(usage) {
    forEachStmt(function.body, [&](const Stmt* stmt) {
      if (stmt->is(StmtKind::Goto)) ++jumps_[stmt->label];
    });
  }

  bool changed = false;

  void visit(Block& block) {
    Block out;
    for (Stmt* stmt : block) visit(stmt, out);
    changed |= dropUnreachable(out);
    const auto isTarget = [](const Stmt* stmt) { return isJumpTarget(*stmt); };
    hasJumpTargets_ = std::ranges::any_of(out, isTarget);
    block = unwrapScopes(out);
    leaveEarly(block);
    hasJumpTargets_ = std::ranges::any_of(block, isTarget);
    mergeDeclarations(block);
    // An inlined body may have shrunk to nothing.
    while (!block.empty() && isComment(block.back()) && !block.back()->isWritten) block.pop_back();
  }

  void dropFinal(Block& block, StmtKind kind, const Label* label = nullptr) {
    const auto last = std::ranges::find_if_not(block.rbegin(), block.rend(), isComment);
    if (last == block.rend()) return;
    Stmt& stmt = **last;
    if (stmt.is(StmtKind::If) || stmt.is(StmtKind::Scope)) {
      dropFinal(stmt.body, kind, label);
      dropFinal(stmt.orElse, kind, label);
    } else if (stmt.is(kind) && stmt.expr == nullptr && stmt.label == label) {
      block.erase(std::next(last).base());
      changed = true;
    }
  }

 private:
  /// Appends statements that do what evaluating `expr` does, without computing its value.
  void discard(Expr* expr, Block& out) {
    if (usage_.effects(expr).isPure()) return;
    const bool isDivisible = !hasCleanup(expr) && (expr->isPlace || isSimple(expr->type));
    const auto branch = [&](std::size_t position) {
      Block block;
      discard(expr->operand(position), block);
      return block;
    };
    if (isDivisible && expr->is(ExprKind::Conditional))
      return out.push_back(program_.branch(expr->operand(), branch(1), branch(2)));
    if (isDivisible && expr->is(ExprKind::Logical)) {
      return out.push_back(program_.branch(
          expr->op == Operator::And ? expr->operand() : program_.negation(expr->operand()), branch(1)));
    }
    const bool acts =
        expr->is(ExprKind::Assign) || expr->is(ExprKind::Increment) || expr->is(ExprKind::Fail) ||
        expr->is(ExprKind::ConstructAt) ||
        (expr->is(ExprKind::Destroy) && needsDestruction(expr->operand()->type)) ||
        (expr->function != nullptr && (!expr->function->intrinsic || !expr->function->intrinsic->isPure())) ||
        (expr->is(ExprKind::Load) && expr->operand()->type->isVolatile);
    // One operand may have stored the address of a temporary that a later one uses.
    const bool staysWhole = expr->operands.size() > 1 && (!isDivisible || hasTemporary(expr));
    if (acts || staysWhole || expr->operands.empty() || (!expr->isPlace && !isSimple(expr->type)))
      return out.push_back(program_.evaluate(expr));
    for (Expr* operand : expr->operands) discard(operand, out);
  }

  void visit(Stmt* stmt, Block& out) {
    const std::size_t before = out.size();
    const bool isKnown = stmt->expr != nullptr && constantValue(stmt->expr) && !isJumpTarget(*stmt);
    const Int value = isKnown ? constantValue(stmt->expr).value_or(0) : 0;
    switch (stmt->kind) {
      case StmtKind::Expression:
        discard(stmt->expr, out);
        changed |= out.size() != before + 1 || out.back()->expr != stmt->expr ||
                   !out.back()->is(StmtKind::Expression);
        return;
      case StmtKind::If:
        if (isKnown) return replace(program_.scope(value != 0 ? stmt->body : stmt->orElse), out);
        if (!hasStatements(stmt->body) && !hasStatements(stmt->orElse))
          return replace(program_.evaluate(stmt->expr), out);
        if (!hasStatements(stmt->body))
          return replace(program_.branch(program_.negation(stmt->expr), stmt->orElse), out);
        break;
      case StmtKind::DoWhile:
        if (isKnown && value == 0 && ownJumps(stmt->body, StmtKind::Break).empty() &&
            ownJumps(stmt->body, StmtKind::Continue).empty()) {
          return replace(program_.scope(stmt->body), out);
        }
        break;
      case StmtKind::Loop:
      case StmtKind::ParallelFor:
        if (isKnown && value <= 0) return replace(program_.scope({}), out);
        dropFinal(stmt->body, StmtKind::Continue);
        if (stmt->is(StmtKind::Loop)) restoreHeader(*stmt);
        break;
      case StmtKind::Declare:
        // nvcc warns of copying what was never set, which a constructor that sets nothing does.
        if (const Usage::Facts& facts = usage_.of(stmt->variable);
            stmt->variable->isIncidental && stmt->expr->is(ExprKind::Uninitialized) && facts.isRead &&
            !facts.isModified && !facts.escapes) {
          stmt->expr->kind = ExprKind::Zero;
        }
        break;
      case StmtKind::Switch:
        switchOnEnum(*stmt);
        dropCasesThatFailAlike(stmt->body);
        endCasesInsideBraces(stmt->body);
        break;
      case StmtKind::Label:
        if (jumps_[stmt->label] == 0) return replace(program_.scope({}), out);
        dropFinal(out, StmtKind::Goto, stmt->label);
        break;
      case StmtKind::Comment:
        if (!out.empty() && isComment(out.back()) && !stmt->isWritten && out.back()->text == stmt->text)
          return;
        break;
      default: break;
    }
    out.push_back(stmt);
  }

  void replace(Stmt* replacement, Block& out) {
    changed = true;
    out.push_back(replacement);
  }

  void restoreHeader(Stmt& loop) {
    Block steps;
    if (loop.step != nullptr) discard(loop.step, steps);
    if (steps.empty()) loop.step = nullptr;
    if (steps.size() == 1 && steps[0]->is(StmtKind::Expression)) loop.step = steps[0]->expr;
    if (loop.expr != nullptr && constantValue(loop.expr) == 1) loop.expr = nullptr;
    const auto first = std::ranges::find_if_not(loop.body, isComment);
    if (loop.expr != nullptr || first == loop.body.end()) return;
    const Stmt& exit = **first;
    if (!exit.is(StmtKind::If) || !exit.orElse.empty() || exit.body.size() != 1 ||
        !exit.body[0]->is(StmtKind::Break) || exit.body[0]->location.inUserCode())
      return;
    loop.expr = program_.negation(exit.expr);
    loop.body.erase(first);
    changed = true;
  }

  // An unscoped enum is promoted to int, which would need a cast on every case.
  static void switchOnEnum(Stmt& choice) {
    const auto enumIn = [](const Expr* value) {
      return value->isCast(CastKind::Convert) && value->isImplicit ? value->operand()->type->enumeration
                                                                   : nullptr;
    };
    const Enum* enumeration = enumIn(choice.expr);
    const auto differs = [&](const Stmt* stmt) {
      return stmt->is(StmtKind::Case) ? stmt->expr != nullptr && enumIn(stmt->expr) != enumeration
                                      : !stmt->is(StmtKind::Label) && isJumpTarget(*stmt);
    };
    if (enumeration == nullptr || std::ranges::any_of(choice.body, differs)) return;
    choice.expr = choice.expr->operand();
    for (Stmt* stmt : choice.body) {
      if (stmt->is(StmtKind::Case) && stmt->expr != nullptr) stmt->expr = stmt->expr->operand();
    }
  }

  /// `case 1: {...} break;` reads better as `case 1: {... break;}`.
  static void endCasesInsideBraces(Block& cases) {
    for (std::size_t i = cases.size(); i-- > 2;) {
      if (!cases[i]->is(StmtKind::Break) || !cases[i - 1]->is(StmtKind::Scope) ||
          !cases[i - 2]->is(StmtKind::Case))
        continue;
      cases[i - 1]->body.push_back(cases[i]);
      cases.erase(cases.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }

  /// std::visit has a case for each of eleven alternatives, however few there are.
  static void dropCasesThatFailAlike(Block& cases) {
    const auto failureAt = [&](std::size_t i) {
      const bool fails = i + 1 < cases.size() && cases[i]->is(StmtKind::Case) &&
                         cases[i + 1]->is(StmtKind::Expression) && cases[i + 1]->expr->is(ExprKind::Fail);
      return fails && !cases[i]->location.inUserCode() ? cases[i + 1]->expr->text : "";
    };
    const auto fallback = std::ranges::find_if(cases, isDefaultCase);
    const std::string failure = failureAt(fallback - cases.begin());
    for (std::size_t i = cases.size(); !failure.empty() && i-- > 1;) {
      if (failureAt(i) != failure || cases[i]->expr == nullptr || fallsThrough(*cases[i - 1])) continue;
      cases.erase(cases.begin() + static_cast<std::ptrdiff_t>(i),
                  cases.begin() + static_cast<std::ptrdiff_t>(i) + 2);
    }
  }

  /// Whether a jump to after `position` could skip a declaration there.
  bool isCrossed(const Block& block, Block::const_iterator position) const {
    if (!hasJumpTargets_) return false;
    const std::span upToHere(block.begin(), position + 1);
    return std::any_of(position + 1, block.end(), [&](const Stmt* later) {
      if (!later->is(StmtKind::Label) || later->label->mayJumpBack) return isJumpTarget(*later);
      return anyStmt(Block(upToHere.begin(), upToHere.end()),
                     [&](const Stmt* stmt) { return stmt->label == later->label; });
    });
  }

  Block unwrapScopes(const Block& block) {
    Block out;
    for (auto position = block.begin(); position != block.end(); ++position) {
      const Stmt& scope = **position;
      bool staysWrapped = !scope.is(StmtKind::Scope);
      if (!staysWrapped && block.size() > 1 && hasOpenDeclaration(scope.body)) {
        const bool isLast = std::all_of(position + 1, block.end(), isComment);
        const bool endsSomething =
            declaresAny(scope.body, [](const Stmt& stmt) { return needsDestruction(stmt.variable->type); });
        staysWrapped = scope.isWritten || isCrossed(block, position) || (endsSomething && !isLast);
      }
      if (staysWrapped) {
        out.push_back(*position);
      } else {
        append(out, scope.body);
        changed = true;
      }
    }
    return out;
  }

  /// `if (x < 0) break; ...` reads better than `if (!(x < 0)) {...} break;`.
  void leaveEarly(Block& block) {
    if (block.size() < 2 || !block.back()->is(StmtKind::Break) || hasJumpTargets_) return;
    Stmt& last = *block.end()[-2];
    if (!last.is(StmtKind::If) || !last.orElse.empty() || last.body.size() < 2 ||
        last.expr->op != Operator::Not ||
        (!last.expr->operand()->is(ExprKind::Binary) && !last.expr->operand()->is(ExprKind::Logical)))
      return;
    last.expr = last.expr->operand();
    block.insert(block.end() - 1,
                 program_.scope(std::exchange(last.body, {program_.statement(StmtKind::Break)})));
    changed = true;
  }

  void mergeDeclarations(Block& block) {
    for (std::size_t i = 0; i + 1 < block.size(); ++i) {
      Stmt& declaration = *block[i];
      if (!declaration.is(StmtKind::Declare) || !declaration.expr->is(ExprKind::Uninitialized) ||
          !isSimple(declaration.variable->type))
        continue;
      const auto next =
          std::find_if_not(block.begin() + static_cast<std::ptrdiff_t>(i) + 1, block.end(), isComment);
      if (next == block.end() || !(*next)->is(StmtKind::Expression) || isCrossed(block, next)) continue;
      const Expr& assignment = *(*next)->expr;
      if (!assignment.is(ExprKind::Assign) || assignment.op != Operator::None ||
          assignment.operand()->variable != declaration.variable ||
          mentions(assignment.operand(1), declaration.variable)) {
        continue;
      }
      declaration.expr = assignment.operand(1);
      *next = &declaration;
      block.erase(block.begin() + static_cast<std::ptrdiff_t>(i));
      changed = true;
    }
  }

  Program& program_;
  Usage& usage_;
  std::map<const Label*, int> jumps_;
  bool hasJumpTargets_ = false;  // in the present block
};

}  // namespace

bool simplifyStatements(Program& program, Usage& usage, Function& function) {
  StatementTidier simplifier(program, usage, function);
  forEachBlock(function.body, [&](Block& block) { simplifier.visit(block); });
  simplifier.dropFinal(function.body, StmtKind::Return);
  return simplifier.changed;
}

}  // namespace inlay
