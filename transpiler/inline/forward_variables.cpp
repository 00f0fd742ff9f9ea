#include "inline/forward_variables.hpp"

#include <span>
#include <unordered_set>

#include "ir/clone.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

// Beyond this many nodes, a named variable reads better.
constexpr std::size_t kLargestMovedExpression = 60;
constexpr std::size_t kLargestReceiver = 500;  // or a long sum would be searched again for each term
constexpr std::size_t kLongestPath = 8;        // in members

int usesIn(const Expr* root, const Variable* variable) {
  int uses = 0;
  forEachExpr(root, [&](const Expr* expr) { uses += expr->variable == variable ? 1 : 0; });
  return uses;
}

int usesIn(Stmt* stmt, const Variable* variable) {
  int uses = 0;
  forEachRoot(Block{stmt}, [&](const Expr* root) { uses += usesIn(root, variable); });
  return uses;
}

/// A name, a number or a short path: writing it twice costs nothing.
bool isCheap(const Expr* expr, bool allowsIndex) {
  const auto operandsAre = [&](bool inner) {
    return std::ranges::all_of(expr->operands, [&](const Expr* operand) { return isCheap(operand, inner); });
  };
  switch (expr->kind) {
    case ExprKind::Literal:
    case ExprKind::Variable:
    case ExprKind::String:
    case ExprKind::Zero: return true;
    case ExprKind::Index:
    case ExprKind::Deref: return allowsIndex && operandsAre(expr->is(ExprKind::Deref));
    case ExprKind::AddressOf: return operandsAre(true);
    case ExprKind::Member:
    case ExprKind::Load: return operandsAre(allowsIndex);
    case ExprKind::Aggregate: return expr->operands.empty();
    case ExprKind::Unary: return expr->operand()->is(ExprKind::Literal);
    case ExprKind::Cast:
      if (expr->cast == CastKind::Convert && !expr->operand()->is(ExprKind::Literal)) {
        return expr->type->isIntegral() && expr->operand()->type->isIntegral() && operandsAre(allowsIndex);
      }
      return expr->cast != CastKind::Bits && expr->cast < CastKind::ToSet &&
             operandsAre(allowsIndex || expr->cast == CastKind::Decay);
    default: return false;
  }
}

bool isAlwaysEvaluated(const Expr* expr, const Variable* variable) {
  if (expr->variable == variable) return true;
  const bool isGuard = expr->is(ExprKind::Logical) || expr->is(ExprKind::Conditional);
  return std::ranges::any_of(std::span(expr->operands).first(isGuard ? 1 : expr->operands.size()),
                             [&](const Expr* operand) { return isAlwaysEvaluated(operand, variable); });
}

bool mayBeUndefined(const Expr& expr) {
  return (expr.op >= Operator::Divide && expr.op <= Operator::ShiftRight) || expr.is(ExprKind::Index);
}

class Forwarder {
 public:
  Forwarder(Program& program, Usage& usage, Block& block, Forwarding mode)
      : program_(program),
        usage_(usage),
        block_(block),
        isOneExpression_(mode == Forwarding::OneExpression),
        mayJumpBack_(hasBackwardLabel(block)) {}

  bool run() {
    bool changed = false;
    // From the last, so that a chain of variables collapses in one go.
    for (std::size_t i = block_.size(); i-- > 0;) {
      if (block_[i]->is(StmtKind::Declare)) changed |= forward(i);
    }
    return changed;
  }

 private:
  /// The effects that may come before a use of `variable` in `expr`. An operator acts after its operands.
  Effects effectsBefore(const Expr* expr, const Variable* variable) {
    std::unordered_set<const Expr*> holders;
    const auto hasUse = [&](const Expr* part) { return holders.contains(part); };
    forEachExpr(expr, [&](const Expr* part) {
      if (part->variable == variable || std::ranges::any_of(part->operands, hasUse)) holders.insert(part);
    });
    Effects effects;
    while (expr != nullptr) {
      const bool isEndOfPath = std::ranges::count_if(expr->operands, hasUse) != 1;
      const Expr* next = isEndOfPath ? nullptr : *std::ranges::find_if(expr->operands, hasUse);
      for (const Expr* operand : expr->operands) {
        if (operand != next) effects.add(usage_.effects(operand));
      }
      expr = next;
    }
    return effects;
  }

  void erase(std::size_t position) {
    const auto next = block_.erase(block_.begin() + static_cast<std::ptrdiff_t>(position));
    if (next != block_.end())
      (*next)->isTrailing = false;  // or it would seem to be about the statement before
  }

  bool drop(std::size_t position) {
    Stmt& declaration = *block_[position];
    if (!isSimple(declaration.variable->type)) return false;
    if (usage_.effects(declaration.expr).isPure()) {
      usage_.count(declaration.expr, -1);
      erase(position);
    } else {
      declaration = *program_.evaluate(declaration.expr);
    }
    return true;
  }

  bool forward(std::size_t position) {
    Stmt& declaration = *block_[position];
    Variable* variable = declaration.variable;
    const Usage::Facts facts = usage_.of(variable);
    if (facts.uses == 0) return drop(position);
    const bool isReference = variable->type->isReference();
    if (!variable->isIncidental || variable->type->isVolatile || variable->alignment != 0 ||
        !isSimple(variable->type) || variable->type->is(TypeKind::Array) ||
        declaration.expr->is(ExprKind::Uninitialized) || mentions(declaration.expr, variable)) {
      return false;
    }
    const bool holdsTemporary =
        isReference && declaration.expr->is(ExprKind::Temporary) && isSimple(declaration.expr->type);
    const bool isStable = isReference || (!facts.isModified && !facts.escapes);
    if ((isStable || (isOneExpression_ && facts.uses == 1)) && (!holdsTemporary || isOneExpression_) &&
        substitute(position, facts.uses, isStable))
      return true;
    if (!holdsTemporary) return false;
    variable->type = variable->type->element;
    declaration.expr = declaration.expr->operand();
    forward(position);
    return true;
  }

  bool substitute(std::size_t position, int uses, bool isStable) {
    Variable* variable = block_[position]->variable;
    Expr* value = block_[position]->expr;
    const bool isReference = variable->type->isReference();
    const Effects own = usage_.effects(value);
    const bool isRepeatable =
        isStable && own.isPure() && isCheap(value, isReference || isOneExpression_ || uses == 1);
    if (!isRepeatable &&
        (uses > 1 || mayJumpBack_ ||
         (!isOneExpression_ && (hasCleanup(value) || isLargerThan(value, kLargestMovedExpression)))))
      return false;

    // The statements from here to the last use must not disturb the value, nor it them.
    const bool isConstant = own.isPure() && own.reads.empty() && !own.readsMemory;
    std::size_t end = position + 1;
    for (int remaining = uses; end < block_.size() && (remaining > 0 || mayJumpBack_); ++end) {
      Stmt* stmt = block_[end];
      const int here = usesIn(stmt, variable);
      if (here > 0 && !isRepeatable && !isOneExpression_ && isLargerThan(stmt->expr, kLargestReceiver))
        return false;
      remaining -= here;
      const bool isEvaluatedOnce = here > 0 && remaining == 0 && !stmt->isLoop() && !mayJumpBack_ &&
                                   usesIn(stmt->expr, variable) == here;
      if (here > 0 && !isRepeatable &&
          (!isEvaluatedOnce || (!own.isPure() && !isAlwaysEvaluated(stmt->expr, variable))))
        return false;
      const bool isStraight = stmt->is(StmtKind::Declare) || stmt->is(StmtKind::Comment) ||
                              (stmt->is(StmtKind::Expression) && fallsThrough(*stmt));
      if (here == 0 && !own.isPure() && !isStraight) return false;
      if (!isConstant &&
          own.conflictsWith(isEvaluatedOnce ? effectsBefore(stmt->expr, variable) : usage_.effects(*stmt)))
        return false;
    }

    if (isReference && makesLongPath(variable, value, position + 1, end)) return false;
    if (isConstant && drawsWarning(variable, value, position + 1, end)) return false;
    adoptName(*variable, value);
    const bool readsInPlace =
        isStable && !isReference && value->is(ExprKind::Load) && mayStandForCopy(*value->operand());
    Expr* replacement = isReference ? value : readsInPlace ? value->operand() : program_.temporary(value);
    forEachExpr(range(position + 1, end), [&](Expr*& expr) {
      if (expr->variable != variable) return;
      expr = uses == 1 ? replacement : clone(program_, replacement);
      usage_.count(expr, 1);
    });
    usage_.count(value, -1);
    erase(position);
    return true;
  }

  /// Through a deep composition, each use would spell the whole way from its root.
  bool makesLongPath(const Variable* variable, const Expr* value, std::size_t first, std::size_t end) const {
    const auto follow = [](const Expr* path) {
      std::size_t length = 0;
      for (; path->is(ExprKind::Member); path = path->operand()) ++length;
      return std::pair(length, path->variable);
    };
    const std::size_t own = follow(value).first;
    return own > 0 && anyExpr(range(first, end), [&](const Expr* expr) {
             const auto [length, root] = follow(expr);
             return root == variable && own + length > kLongestPath;
           });
  }

  [[nodiscard]] Block range(std::size_t first, std::size_t end) const {
    return {block_.begin() + static_cast<std::ptrdiff_t>(first),
            block_.begin() + static_cast<std::ptrdiff_t>(end)};
  }

  /// A constant argument may make an operation undefined that a test keeps from running, and nvcc would warn.
  bool drawsWarning(const Variable* variable, const Expr* value, std::size_t first, std::size_t end) {
    if (value->is(ExprKind::Temporary)) value = value->operand();
    const bool isArray = value->isCast(CastKind::Decay);
    if (value->isPlace || (!value->type->isArithmetic() && !isArray)) return false;
    return anyExpr(range(first, end), [&](const Expr* expr) {
      if (isArray) {
        const bool moves = (expr->is(ExprKind::Binary) || expr->is(ExprKind::Index)) &&
                           expr->operand()->is(ExprKind::Load) &&
                           expr->operand()->operand()->variable == variable;
        const std::optional<Int> offset = moves ? constantValue(expr->operand(1)) : std::nullopt;
        return offset && (*offset < 0 || expr->op == Operator::Subtract ||
                          *offset + (expr->isPlace ? 1 : 0) > Int{value->operand()->type->count});
      }
      if (!mayBeUndefined(*expr) || !mentions(expr->operand(1), variable)) return false;
      Expr trial = *expr;
      forEachExpr(trial.operands[1] = clone(program_, expr->operand(1)), [&](Expr*& part) {
        if (part->is(ExprKind::Load) && part->operand()->variable == variable) part = clone(program_, value);
      });
      return isEvidentlyUndefined(&trial);
    });
  }

  /// The index of a parallel loop is named by the user's lambda.
  static void adoptName(const Variable& variable, const Expr* value) {
    Variable* source = value->is(ExprKind::Load) ? value->operand()->variable : nullptr;
    if (source == nullptr || !source->isIncidental || source->location.inUserCode() ||
        !variable.location.inUserCode() || variable.inlinedFrom == nullptr || variable.name == "unnamed")
      return;
    source->name = variable.name;
    source->location = variable.location;
    source->inlineDepth = variable.inlineDepth;
  }

  Program& program_;
  Usage& usage_;
  Block& block_;
  bool isOneExpression_;
  bool mayJumpBack_;
};

}  // namespace

bool forwardVariables(Program& program, Usage& usage, Block& block, Forwarding mode) {
  return Forwarder(program, usage, block, mode).run();
}

bool splitRecords(Program& program, Usage& usage, Block& block) {
  bool changed = false;
  for (std::size_t i = 0; i < block.size(); ++i) {
    const Variable* whole = block[i]->is(StmtKind::Declare) ? block[i]->variable : nullptr;
    const Record* record = whole != nullptr ? whole->type->record : nullptr;
    const Expr* value = block[i]->expr;
    if (record == nullptr || record->is(RecordKind::Union) || record->intrinsic || !record->bases.empty() ||
        !value->is(ExprKind::Aggregate) || !isSimple(whole->type) || mentions(value, whole) ||
        hasCleanup(value)) {
      continue;
    }
    const bool isSmall = std::ranges::all_of(value->operands, [](const Expr* part) {
      return !part->type->is(TypeKind::Array) && isCheap(part, true);
    });
    const bool isWorthIt =
        record->is(RecordKind::Closure) ||
        (whole->isIncidental && !usage.of(whole).escapes && (isSmall || record->fields.size() == 1));
    if (!isWorthIt ||
        std::ranges::any_of(record->fields, [](const Field* field) { return field->bitWidth.has_value(); }))
      continue;
    const Block rest(block.begin() + static_cast<std::ptrdiff_t>(i) + 1, block.end());
    const auto isMember = [&](const Expr* expr) {
      return expr->is(ExprKind::Member) && expr->operand()->variable == whole;
    };
    int balance = 0;
    forEachExpr(rest, [&](const Expr* expr) {
      balance += static_cast<int>(expr->variable == whole) - static_cast<int>(isMember(expr));
    });
    if (balance != 0) continue;

    std::map<const Field*, Variable*> parts;
    block.resize(i);
    for (std::size_t position = 0; position < record->fields.size(); ++position) {
      const Field* field = record->fields[position];
      Variable* part = parts[field] =
          program.incidental(record->is(RecordKind::Closure) ? field->name : whole->name + "_" + field->name,
                             field->type, whole->location);
      part->inlineDepth = whole->inlineDepth + 1;
      block.push_back(program.declare(part, value->operand(position)));
    }
    forEachExpr(rest, [&](Expr*& expr) {
      if (isMember(expr)) expr = program.place(parts.at(expr->field), expr->location);
    });
    i = block.size() - 1;
    append(block, rest);
    changed = true;
  }
  return changed;
}

}  // namespace inlay
