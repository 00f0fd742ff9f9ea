#include "simplify/fixed_allocations.hpp"

#include <cmath>

#include "analysis/call_graph.hpp"
#include "check/helper_calls.hpp"
#include "inline/tidy.hpp"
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

bool releases(const Expr* expr) {
  return expr->is(ExprKind::Intrinsic) && expr->function->intrinsic->effect == Effect::Releases;
}

/// Compilers make less code of `= {}` than of the loop of a `new T[n]()`.
void zeroAtDeclaration(Block& block, const Variable* room) {
  const auto declaration = std::ranges::find(block, room, &Stmt::variable);
  const auto first = std::ranges::find_if(block, [&](Stmt* stmt) { return mentions(Block{stmt}, room); });
  if (declaration == block.end() || first == block.end() || !(*first)->is(StmtKind::Loop) ||
      (*first)->body.size() != 1 || (*first)->location.file != nullptr)
    return;
  const Expr* store = (*first)->body[0]->expr;
  if (store == nullptr || !store->is(ExprKind::Assign) || !isConstantZero(store->operand(1)) ||
      std::signbit(store->operand(1)->floating))
    return;
  (*declaration)->expr->kind = ExprKind::Zero;
  block.erase(first);
}

/// Without a heap nothing is used again, so rooms that only this function frees need no header.
void dropHeaders(Program& program, Function& function, const std::set<Variable*>& rooms) {
  const auto needsHeader = [](const Expr* expr) {
    return releases(expr) &&
           (!expr->type->is(TypeKind::Void) || !expr->operand()->regions.isWithin({Region::Local}));
  };
  const CallGraph graph({&function});
  if (rooms.empty() || anyExpr(function.body, needsHeader) ||
      graph
          .reaching(
              [&](const Function& other) { return &other != &function && anyExpr(other.body, releases); })
          .contains(&function) ||
      anyExpr(function.body,
              [](const Expr* expr) { return expr->variable != nullptr && expr->variable->isHeap; }) ||
      anyExpr(function.body,
              [](const Expr* expr) { return allocates(expr) && !isSimple(expr->type->element); }))
    return;
  forEachExpr(function.body, [&](Expr*& expr) {
    if (releases(expr)) expr = program.convert(expr->operand(), program.voidType());
    Variable* room = allocates(expr) ? expr->operand()->variable : nullptr;
    if (!rooms.contains(room)) return;
    const std::size_t count = (room->type->count - room->alignment) / layoutOf(expr->type->element).size;
    room->type = program.arrayOf(expr->type->element, std::max<std::size_t>(count, 1));
    room->alignment =
        expr->type->element->count == 8 ? room->alignment : 0;  // malloc's bytes may hold anything
    expr = program.cast(CastKind::Decay, program.place(room), expr->type);
  });
  forEachStmt(function.body, [&](Stmt* stmt) {
    if (rooms.contains(stmt->variable)) stmt->expr->type = stmt->variable->type;
  });
  Summaries summaries;
  tidy(program, summaries, function);
  for (const Variable* room : rooms)
    forEachBlock(function.body, [&](Block& block) { zeroAtDeclaration(block, room); });
  tidy(program, summaries, function);
}

}  // namespace

void placeFixedAllocations(Program& program, const Kernels& kernels) {
  const CallGraph graph(kernels);
  const std::set<const Function*> globals = globalFunctionsOf(kernels);
  for (Function* function : graph.functions()) {
    const bool jumpsBack = anyStmt(
        function->body, [](const Stmt* stmt) { return stmt->label != nullptr && stmt->label->mayJumpBack; });
    std::set<Variable*> rooms;
    forEachBlock(function->body, [&](Block& block) {
      for (const Stmt* stmt : Block(block)) {
        if (!stmt->is(StmtKind::Declare) || !stmt->variable->isHeap) continue;
        const auto declaration = std::ranges::find(block, stmt);
        const Variable* heap = stmt->variable;
        const Block rest(declaration + 2, block.end());  // after the statement that clears it
        Placer placer(program, *heap);
        if (!jumpsBack) placer.place(rest);
        block.insert(mentions(rest, heap) ? declaration : block.erase(declaration, declaration + 2),
                     placer.rooms.begin(), placer.rooms.end());
        for (const Stmt* room : placer.rooms) rooms.insert(room->variable);
      }
    });
    if (globals.contains(function)) dropHeaders(program, *function, rooms);
  }
}

}  // namespace inlay
