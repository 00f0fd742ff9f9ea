#include "schedule/unroll_loops.hpp"

#include "analysis/inlined_sizes.hpp"
#include "ir/evaluate.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

constexpr std::size_t kLargestArray = 128;  // in bytes: 32 registers
constexpr Int kMostIterations = 32;
constexpr std::size_t kLargestUnrolled = 16000;  // in nodes

/// Of `for (T i = constant; i < constant; ++i)`, or the like.
std::optional<Int> iterationsOf(const Stmt& counter, const Stmt& loop) {
  const auto isCounter = [&](const Expr* side) {
    if (side->isCast(CastKind::Convert)) side = side->operand();
    return side->is(ExprKind::Load) && side->operand()->variable == counter.variable;
  };
  if (!counter.is(StmtKind::Declare) || loop.expr == nullptr || loop.step == nullptr ||
      !isComparison(loop.expr->op) || !isCounter(loop.expr->operand()) ||
      !loop.step->is(ExprKind::Increment) || loop.step->operand()->variable != counter.variable ||
      !isOnlyRead(loop.body, counter.variable))
    return std::nullopt;
  const std::optional<Int> first = constantValue(counter.expr);
  const std::optional<Int> bound = constantValue(loop.expr->operand(1));
  if (!first || !bound) return std::nullopt;
  return (*bound > *first ? *bound - *first : *first - *bound) +
         (loop.expr->op == Operator::LessEqual || loop.expr->op == Operator::GreaterEqual ? 1 : 0);
}

bool indexesSmallLocal(const Expr* expr, const Variable* counter) {
  if (!expr->is(ExprKind::Index) || !expr->operand()->isPlace || !mentions(expr->operand(1), counter))
    return false;
  const Expr* whole = expr->operand();
  while (whole->is(ExprKind::Member) || (whole->is(ExprKind::Index) && whole->operand()->isPlace))
    whole = whole->operand();
  const Variable* variable = whole->variable;
  const bool isLocal = variable != nullptr && !variable->type->isReference()
                           ? variable->storage == Storage::Local
                           : whole->regions.isWithin({Region::Local});
  return isLocal && layoutOf(whole->type).size <= kLargestArray;
}

}  // namespace

void unrollLoopsOverArrays(const CallGraph& graph) {
  std::vector<Function*> candidates;
  std::ranges::copy_if(graph.functions(), std::back_inserter(candidates), [&](const Function* function) {
    return graph.followsPointers(function) && contains(function->body, StmtKind::Loop);
  });
  if (candidates.empty()) return;
  const InlinedSizes sizes(graph);
  for (Function* function : candidates) {
    // Inner loops come first, so that their copies count.
    std::map<const Stmt*, std::size_t> copies;
    const std::function<std::size_t(const Block&)> unrolledSize = [&](const Block& block) {
      std::size_t size = 0;
      for (const Stmt* stmt : block)
        size += sizes.of(stmt->expr) + unrolledSize(stmt->orElse) +
                unrolledSize(stmt->body) * (copies.contains(stmt) ? copies[stmt] : 1);
      return size;
    };
    forEachBlock(function->body, [&](Block& block) {
      for (std::size_t i = 1; i < block.size(); ++i) {
        Stmt& loop = *block[i];
        const std::optional<Int> count =
            loop.is(StmtKind::Loop) && loop.text.empty() ? iterationsOf(*block[i - 1], loop) : std::nullopt;
        if (!count || *count > kMostIterations || unrolledSize(loop.body) * *count > kLargestUnrolled ||
            !anyExpr(loop.body,
                     [&](const Expr* expr) { return indexesSmallLocal(expr, block[i - 1]->variable); }))
          continue;
        loop.text = "#pragma unroll";
        copies[&loop] = *count;
      }
    });
  }
}

}  // namespace inlay
