#include "schedule/count_loops.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/effects.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

/// Follows an expression back to a parameter, through locals, getters, casts and small offsets.
class Tracer {
 public:
  explicit Tracer(Function& kernel) : kernel_(kernel), usage_(kernel, nullptr) {
    forEachStmt(kernel.body, [&](const Stmt* stmt) {
      if (stmt->is(StmtKind::Declare) && !usage_.of(stmt->variable).isModified)
        values_[stmt->variable] = stmt->expr;
    });
  }

  std::optional<LoopCount> countOf(const Expr* expr) {
    if (const std::optional<Int> constant = constantValue(expr))
      return LoopCount{.constant = static_cast<std::size_t>(std::max<Int>(*constant, 0))};
    if (--steps_ < 0) return std::nullopt;
    switch (expr->kind) {
      case ExprKind::Variable: return ofVariable(expr->variable);
      case ExprKind::Load: return countOf(expr->operand());
      case ExprKind::Member:
        return ofPart(*expr, layoutOf(*expr->field->parent).fieldBits.at(expr->field) / 8);
      case ExprKind::Call: return ofGetter(*expr);
      case ExprKind::Cast:
        if (expr->cast == CastKind::ToBase && expr->isPlace)
          return ofPart(*expr, layoutOf(expr->operand()->type).baseOffsets.at(expr->type->record));
        if (expr->cast != CastKind::Convert || !expr->operand()->type->is(TypeKind::Integer)) break;
        return countOf(expr->operand());
      case ExprKind::Binary:
        if (expr->op != Operator::Add && expr->op != Operator::Subtract) break;
        // Too large a count costs little, and too small a one much.
        if (!constantValue(expr->operand(1)) && (expr->op == Operator::Add || expr->type->isSigned)) break;
        return countOf(expr->operand());
      default: break;
    }
    return std::nullopt;
  }

 private:
  std::optional<LoopCount> ofVariable(const Variable* variable) {
    if (const auto value = values_.find(variable); value != values_.end()) return countOf(value->second);
    const auto parameter = std::ranges::find(kernel_.parameters, variable);
    if (parameter == kernel_.parameters.end() || variable->type->isReference()) return std::nullopt;
    if (variable->type->isIntegral() && usage_.of(variable).isModified) return std::nullopt;
    return LoopCount{.parameter = static_cast<std::size_t>(parameter - kernel_.parameters.begin()),
                     .size = layoutOf(variable->type).size};
  }

  std::optional<LoopCount> ofPart(const Expr& part, std::size_t offset) {
    const std::optional<LoopCount> whole = countOf(part.operand());
    if (!whole || (part.field != nullptr && (part.field->bitWidth || part.field->type->isReference())))
      return std::nullopt;
    return LoopCount{whole->parameter, whole->offset + offset, layoutOf(part.type).size};
  }

  std::optional<LoopCount> ofGetter(const Expr& call) {
    Block code = call.function->body;
    std::erase_if(code, isComment);
    if (code.size() != 1 || !code[0]->is(StmtKind::Return)) return std::nullopt;
    for (std::size_t i = 0; i < call.operands.size(); ++i)
      values_[call.function->parameters[i]] = call.operand(i);
    return countOf(code[0]->expr);
  }

  const Function& kernel_;
  Usage usage_;
  std::map<const Variable*, const Expr*> values_;
  int steps_ = 200;  // a variable may be declared in terms of itself, and a getter may call itself
};

/// Every thread repeats the code round a parallel loop, so more threads would cost more than they gain.
bool loopsOutside(const Block& block, std::set<const Function*>& seen) {
  const auto loops = [&](const Expr* expr) {
    return expr->function != nullptr && seen.insert(expr->function).second &&
           loopsOutside(expr->function->body, seen);
  };
  return std::ranges::any_of(block, [&](const Stmt* stmt) {
    if (stmt->is(StmtKind::ParallelFor)) return false;
    return stmt->isLoop() || (stmt->expr != nullptr && anyExpr(stmt->expr, loops)) ||
           loopsOutside(stmt->body, seen) || loopsOutside(stmt->orElse, seen);
  });
}

}  // namespace

void countLoops(Kernel& kernel, const CallGraph& calls) {
  if (kernel.threads.isPerThread) return;  // whose grid is the user's
  for (Function* function : kernel.functions()) {
    if (!hasParallelLoop(*function)) continue;
    Block loops;
    for (const Function* reached : calls.reachedFrom(function)) {
      forEachStmt(reached->body, [&](Stmt* stmt) {
        if (stmt->is(StmtKind::ParallelFor)) loops.push_back(stmt);
      });
    }
    const bool isTiled = loops.size() == 2 && columnsOf(*loops[0]) == loops[1];
    std::set<const Function*> seen;
    // A block pays for its private copies however few iterations it has.
    if (!isTiled && (loops.size() != 1 || !kernel.independence.privateCopies.empty() ||
                     loopsOutside(function->body, seen)))
      continue;
    Tracer tracer(*function);
    std::vector<LoopCount> counts;
    for (const Stmt* loop : loops) {
      const std::optional<LoopCount> count = tracer.countOf(loop->expr);
      if (count && count->size <= sizeof(std::size_t)) counts.push_back(*count);
    }
    if (counts.size() != loops.size()) continue;
    if (isTiled) loops[0]->schedule = Schedule::Tiled;
    counts.back().perThread = std::max<std::size_t>(loops[0]->packWidth, 1);
    kernel.counted[function] = counts;
  }
}

}  // namespace inlay
