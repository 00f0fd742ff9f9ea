#include "check/reductions.hpp"

#include <span>

#include "analysis/associativity.hpp"
#include "analysis/call_graph.hpp"
#include "check/helper_calls.hpp"
#include "ir/clone.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

using glue::Grouping;

bool asks(const Expr* expr) { return expr->function != nullptr && expr->function->role == Role::IsGrouping; }

/// The first function with this role among `function` and its callees, through inlay's own code.
Function* find(Function& function, Role role) {
  if (function.role == role) return &function;
  Function* found = nullptr;
  forEachExpr(function, [&](const Expr* expr) {
    if (found == nullptr && expr->is(ExprKind::Call) && expr->function->isNative &&
        expr->function->kind == FunctionKind::Free)
      found = find(*expr->function, role);
  });
  return found;
}

/// The user's own operation, if it is that.
const Function& operationOf(Function& apply) {
  const CallGraph graph({&apply});
  const auto outermost =
      std::ranges::find_if_not(graph.functions().rbegin(), graph.functions().rend(), &Function::isLibrary);
  return outermost != graph.functions().rend() ? **outermost : apply;
}

void findNumbers(Program& program, Expr* place, std::vector<Expr*>& numbers) {
  const Type* type = place->type;
  if (type->is(TypeKind::Floating)) return numbers.push_back(program.load(place));
  for (std::size_t i = 0; type->is(TypeKind::Array) && i < type->count; ++i)
    findNumbers(program, program.index(clone(program, place), program.number(i)), numbers);
  if (type->record == nullptr) return;
  for (const Base& base : type->record->bases)
    findNumbers(program, program.cast(CastKind::ToBase, clone(program, place), program.typeOf(base.record)),
                numbers);
  for (Field* field : type->record->fields)
    findNumbers(program, program.member(clone(program, place), field), numbers);
}

void rejectNan(Program& program, Function& join, Location location) {
  std::vector<Expr*> numbers;
  for (Variable* operand : std::span(join.parameters).last(2))
    findNumbers(program, program.place(operand), numbers);
  for (Expr* number : numbers) {
    Expr* test = callHelper(program, "inlay_number<@>", Effect::Marks, number->type, {number});
    test->location = location;
    test->text =
        "a NaN makes this reduction depend on how its operands are grouped; use std::fmax or std::fmin, "
        "which skip it";
    join.body.insert(join.body.begin(), program.evaluate(test));
  }
}

/// Leaves its last statement, if that is needed.
void checkConversion(Program& program, Function& both) {
  Stmt* test = both.body.back();
  both.body.pop_back();
  const Location location = operationOf(both).location;
  both.body = mayDependOnConversion(program, both) ? Block{test} : Block();
  forEachExpr(both.body, [&](Expr* expr) {
    if (!expr->is(ExprKind::Fail)) return;
    expr->location = location;
    expr->text =
        "an element does not fit the type of this reduction's initial value; give that the elements' type, "
        "or use a parallel_reduce";
  });
}

}  // namespace

void groupReductions(Program& program, const Kernels& kernels, Diagnostics& diagnostics) {
  const CallGraph graph(kernels);
  std::map<const Function*, Grouping> groupings;  // by the Join
  for (Function* function : graph.functions()) {
    if (function->role == Role::Converts && !diagnostics.failed()) checkConversion(program, *function);
    const Function* join = function->role == Role::Vouches ? find(*function, Role::Join) : nullptr;
    if (join != nullptr) groupings[join] = Grouping::Any;
  }
  for (Function* function : graph.functions()) {
    if (!anyExpr(function->body, asks)) continue;
    Function* join = find(*function, Role::Join);
    if (join != nullptr && !groupings.contains(join)) {
      Function* apply = find(*join, Role::Apply);
      const Grouping grouping = diagnostics.failed() ? Grouping::Any : findGrouping(program, *apply);
      groupings[join] = grouping;
      const Diagnostic remark = graph.explain(
          {operationOf(*apply).location,
           "inlay cannot prove that this reduction's operation is associative, so one thread joins the "
           "values in their order",
           {{{},
             "compute each value in the body of a parallel_reduce, and only add or compare in the operation; "
             "if any grouping will do, pass inlay::associative to a parallel_reduce"}}},
          join);
      if (grouping == Grouping::InOrder) diagnostics.remark(remark);
      if (grouping == Grouping::WithoutNan) rejectNan(program, *join, remark.location);
    }
    forEachBlock(function->body, [&](Block& block) {
      for (Stmt*& stmt : block) {
        if (!stmt->is(StmtKind::If) || !asks(stmt->expr)) continue;
        const bool isChosen = constantValue(stmt->expr->operand()) == static_cast<Int>(groupings[join]);
        stmt = program.scope(isChosen ? stmt->body : stmt->orElse);
      }
      dropUnreachable(block);
    });
  }
}

}  // namespace inlay
