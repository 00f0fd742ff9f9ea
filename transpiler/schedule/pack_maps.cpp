#include "schedule/pack_maps.hpp"

#include <span>
#include <utility>

#include "analysis/call_graph.hpp"
#include "analysis/effects.hpp"
#include "ir/spans.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

// In nodes. CUDA repeats the body for each element of a pack.
constexpr std::size_t kLargestBody = 300;

bool isNumber(const Type* type) {
  return (type->is(TypeKind::Integer) || type->is(TypeKind::Floating)) && type->count <= 64 &&
         !type->isVolatile;
}

bool isShort(const Kernel& kernel) {
  const CallGraph graph({kernel.function});
  std::size_t size = 0;
  graph.forEachExpr([&](const Expr*) { ++size; });
  return size <= kLargestBody && std::ranges::none_of(graph.functions(), [&](const Function* function) {
           return graph.isRecursive(function) || contains(function->body, StmtKind::Loop) ||
                  contains(function->body, StmtKind::DoWhile);
         });
}

/// The places of all that reads the iteration's element, if it is of one span and the index has no other use.
std::vector<Expr**> elementReads(const Stmt& loop, Usage& usage) {
  std::vector<Expr**> reads;
  std::set<const Variable*> spans;
  forEachExpr(loop.body, [&](Expr*& expr) {
    const Variable* span = expr->is(ExprKind::Load) ? spanAt(expr->operand(), loop.variable) : nullptr;
    if (span == nullptr) return;
    spans.insert(span);
    reads.push_back(&expr);
  });
  const bool fit = spans.size() == 1 && (*spans.begin())->storage == Storage::Parameter &&
                   isNumber((*reads.front())->operand()->type) &&
                   std::cmp_equal(usage.of(loop.variable).uses, reads.size() + 1);
  return fit ? reads : std::vector<Expr**>();
}

void pack(Program& program, Usage& usage, Stmt& loop) {
  const Stmt& last = *loop.body.back();
  const Variable* out = spanSetBy(last, loop.variable);
  if (out == nullptr || out != spanOf(loop.expr, 1) || !isNumber(last.expr->operand()->type)) return;
  Effects others = usage.effects(last.expr->operand(1));
  for (const Stmt* stmt : std::span(loop.body).first(loop.body.size() - 1)) others.add(usage.effects(*stmt));
  const std::vector<Expr**> reads = elementReads(loop, usage);
  if (others.writesMemory || reads.empty() || contains(loop.body, StmtKind::Continue)) return;

  loop.schedule = Schedule::Packed;
  const auto named = std::ranges::find_if(loop.body, [&](const Stmt* stmt) {
    return reads.size() == 1 && stmt->is(StmtKind::Declare) && stmt->expr == *reads.front();
  });
  if (named != loop.body.end()) {
    std::rotate(loop.body.begin(), named, named + 1);
    return;
  }
  Variable* value = program.add(
      Variable{.name = "value", .type = program.unqualified((*reads.front())->type), .inlineDepth = 1});
  Stmt* declaration = program.declare(value, *reads.front());
  for (Expr** read : reads) *read = program.value(value);
  loop.body.insert(loop.body.begin(), declaration);
}

}  // namespace

void packMap(Program& program, Kernel& kernel) {
  if (kernel.entry->role != Role::Algorithm || !kernel.repeatsSerialCode() || !isShort(kernel)) return;
  Summaries summaries;
  Usage usage(*kernel.function, &summaries);
  for (Stmt* stmt : kernel.function->body) {
    if (stmt->is(StmtKind::ParallelFor) && !stmt->body.empty()) pack(program, usage, *stmt);
    // It reads a whole pack before it writes any of it.
    if (stmt->schedule == Schedule::Packed) kernel.independence.unordered = UINT64_MAX;
  }
}

}  // namespace inlay
