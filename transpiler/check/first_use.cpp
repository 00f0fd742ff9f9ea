#include "check/first_use.hpp"

#include "analysis/call_graph.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

using Fields = std::set<const Field*>;

/// Adds the members that it reads. False if it depends on anything but the object, or does anything.
bool readsOnlyState(const Expr& test, const Variable* self, Fields& state) {
  using enum ExprKind;
  if (test.is(Variable)) return test.variable == self || test.variable->storage == Storage::Constant;
  if (test.is(Assign) || test.is(Increment) || test.is(Error) || test.is(Intrinsic)) return false;
  if (test.is(Member) && test.field->location.inUserCode()) state.insert(test.field);
  if (test.is(Member) && test.field->isMutable) state.insert(test.field);
  if (test.is(Call) && !test.function->isLibrary()) {
    forEachExpr(test.function->body, [&](const Expr* inner) {
      if (inner->is(Member)) state.insert(inner->field);
    });
  }
  return std::ranges::all_of(test.operands,
                             [&](const Expr* operand) { return readsOnlyState(*operand, self, state); });
}

bool isPartOf(const Expr* place, const Fields& state) {
  for (; place->is(ExprKind::Member) || (place->isPlace && place->is(ExprKind::Cast));
       place = place->operand()) {
    if (state.contains(place->field)) return true;
  }
  return false;
}

bool assigns(const Expr* expr, const Fields& state) {
  return (expr->is(ExprKind::Assign) || expr->is(ExprKind::Increment)) && isPartOf(expr->operand(), state);
}

/// Also in what it calls, or by passing a member to that.
bool changes(const Block& code, const Fields& state, std::set<const Function*>& seen) {
  return anyExpr(code, [&](const Expr* expr) {
    if (expr->function == nullptr) return assigns(expr, state);
    const std::vector<Variable*>& parameters = expr->function->parameters;
    for (std::size_t i = 0; i < std::min(parameters.size(), expr->operands.size()); ++i) {
      const Type* type = parameters[i]->type;
      if (type->isReference() && !type->element->isConst && isPartOf(expr->operand(i), state)) return true;
    }
    return seen.insert(expr->function).second && changes(expr->function->body, state, seen);
  });
}

void findIn(Block& block, const Variable* self, std::vector<FirstUse>& found) {
  for (std::size_t i = 0; i < block.size(); ++i) {
    Stmt& stmt = *block[i];
    Fields state;
    if (stmt.is(StmtKind::If) && readsOnlyState(*stmt.expr, self, state) && !state.empty()) {
      const auto setsUp = [&](const Block& code) {
        std::set<const Function*> seen;
        return changes(code, state, seen);
      };
      const Location location = stmt.expr->location;
      const bool leaves = !fallsThrough(stmt.body);
      const bool isMutable = std::ranges::any_of(state, &Field::isMutable);
      if (setsUp(stmt.body) || (isMutable && !leaves && stmt.orElse.empty())) {
        found.emplace_back(stmt.body, 0, location, state);
        continue;
      }
      if (setsUp(stmt.orElse)) {
        found.emplace_back(stmt.orElse, 0, location, state);
        continue;
      }
      if (leaves && setsUp({block.begin() + static_cast<std::ptrdiff_t>(i) + 1, block.end()}))
        return void(found.emplace_back(block, i + 1, location, state));
    }
    findIn(stmt.body, self, found);
    findIn(stmt.orElse, self, found);
  }
}

}  // namespace

void FirstUse::cut(Program& program) {
  original_ = *block_;
  block_->resize(first_);
  block_->push_back(program.evaluate(program.failure(std::string(kFirstUse), location_)));
}

void FirstUse::restore() { *block_ = original_; }

bool FirstUse::isContested(const Kernels& kernels) const {
  return std::ranges::any_of(kernels, [&](const Kernel& kernel) {
    return std::ranges::find_first_of(state_, kernel.contested) != state_.end();
  });
}

bool FirstUse::isDecidedOnDevice(const Kernels& kernels) const {
  const CallGraph graph(kernels);
  return std::ranges::any_of(graph.functions(), [&](const Function* function) {
    return function->kind != FunctionKind::Constructor &&
           anyExpr(function->origin->body, [&](const Expr* expr) { return assigns(expr, state_); });
  });
}

std::vector<FirstUse> findFirstUses(const Kernels& kernels) {
  std::vector<FirstUse> found;
  std::set<const Function*> seen;
  const CallGraph graph(kernels);
  for (const Function* function : graph.functions()) {
    Function& imported = *function->origin;
    if (imported.kind == FunctionKind::Method && !imported.isNative && seen.insert(&imported).second &&
        !isJumpTarget(imported.body))
      findIn(imported.body, imported.parameters[0], found);
  }
  return found;
}

}  // namespace inlay
