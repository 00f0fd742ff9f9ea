#include "simplify/fixed_allocations.hpp"

#include "analysis/call_graph.hpp"
#include "check/helper_calls.hpp"
#include "ir/evaluate.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

class Placer {
 public:
  Placer(Program& program, const Variable& heap) : program_(program), heap_(heap) {}

  void place(const Block& block) {
    for (Stmt* stmt : block) {
      if (stmt->is(StmtKind::Declare) && stmt->variable->type->isConst &&
          stmt->variable->type->isIntegral()) {
        if (const std::optional<Int> number = known(stmt->expr)) numbers_[stmt->variable] = *number;
      }
      if (stmt->isLoop()) continue;
      if (stmt->expr != nullptr) forEachExpr(stmt->expr, [&](Expr*& expr) { place(expr); });
      place(stmt->body);
      place(stmt->orElse);
    }
  }

  Block rooms;

 private:
  std::optional<Int> known(const Expr* number) const {
    return constantValue(number, [&](const Expr& part) -> std::optional<Int> {
      const auto found = numbers_.find(part.is(ExprKind::Load) ? part.operand()->variable : nullptr);
      return found != numbers_.end() ? std::optional(found->second) : std::nullopt;
    });
  }

  void place(Expr*& expr) {
    if (!allocates(expr) || expr->operands.size() != 2 || expr->operand()->variable != &heap_) return;
    const std::optional<Int> count = known(expr->operand(1));
    const Layout element = layoutOf(expr->type->element);
    if (!count || *count * element.size > heap_.type->count || element.alignment > heap_.alignment) return;
    Variable* room = program_.add(heap_);
    room->name = "room";
    room->isHeap = false;
    room->type = program_.arrayOf(heap_.type->element, heap_.alignment + *count * element.size);
    rooms.push_back(program_.declare(room));
    expr = callHelper(program_, "inlay_place<$>", Effect::Allocates, expr->type,
                      {program_.place(room), expr->operand(1)});
  }

  Program& program_;
  const Variable& heap_;
  std::map<const Variable*, Int> numbers_;
};

}  // namespace

void placeFixedAllocations(Program& program, const Kernels& kernels) {
  const CallGraph graph(kernels);
  for (Function* function : graph.functions()) {
    const bool jumpsBack = anyStmt(
        function->body, [](const Stmt* stmt) { return stmt->label != nullptr && stmt->label->mayJumpBack; });
    forEachBlock(function->body, [&](Block& block) {
      const auto declaration = std::ranges::find_if(
          block, [](const Stmt* stmt) { return stmt->is(StmtKind::Declare) && stmt->variable->isHeap; });
      if (declaration == block.end()) return;
      const Variable* heap = (*declaration)->variable;
      const Block rest(declaration + 2, block.end());  // after the statement that clears it
      Placer placer(program, *heap);
      if (!jumpsBack) placer.place(rest);
      block.insert(mentions(rest, heap) ? declaration : block.erase(declaration, declaration + 2),
                   placer.rooms.begin(), placer.rooms.end());
    });
  }
}

}  // namespace inlay
