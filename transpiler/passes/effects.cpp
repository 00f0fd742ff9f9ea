#include "passes/effects.hpp"

#include "ast/walk.hpp"

namespace inlay {
namespace {

bool intersect(const std::set<const Variable*>& left, const std::set<const Variable*>& right) {
  return std::ranges::any_of(left, [&](const Variable* variable) { return right.contains(variable); });
}

bool disturbs(const Effects& writer, const Effects& other) {
  const bool usesMemory = other.readsMemory || other.writesMemory;
  return intersect(writer.writes, other.reads) || intersect(writer.writes, other.writes) ||
         (writer.writesMemory && (usesMemory || other.readsEscaped || other.writesEscaped)) ||
         (writer.writesEscaped && usesMemory);
}

bool hasMutablePart(const Record* record) {
  const auto isMutable = [](const Field* field) {
    return field->isMutable || hasMutablePart(field->type->withoutArrays()->record);
  };
  return record != nullptr && (std::ranges::any_of(record->fields, isMutable) ||
                               std::ranges::any_of(record->bases, hasMutablePart, &Base::record));
}

bool neverChanges(const Variable& variable) {
  const Type* type = variable.type->withoutArrays();
  return type->isConst && !hasMutablePart(type->record) && isSimple(type);
}

}  // namespace

bool Effects::sharesDataWith(const Effects& other) const {
  return disturbs(*this, other) || disturbs(other, *this);
}

bool Effects::conflictsWith(const Effects& other) const {
  // What comes after a check may rely on it, if only to stay within an array or not to divide by zero.
  return sharesDataWith(other) || (mayFail && (!other.isPure() || other.readsMemory || !other.reads.empty()));
}

void Effects::add(const Effects& other) {
  reads.insert(other.reads.begin(), other.reads.end());
  writes.insert(other.writes.begin(), other.writes.end());
  readsMemory |= other.readsMemory;
  writesMemory |= other.writesMemory;
  readsEscaped |= other.readsEscaped;
  writesEscaped |= other.writesEscaped;
  mayFail |= other.mayFail;
}

Summaries::Summary Summaries::of(Function& function) {
  if (function.intrinsic) return function.intrinsic->isPure ? Summary{false, false, true} : Summary{};
  // While it is being worked out, a recursive call gets the worst answer.
  if (const auto [entry, isNew] = known_.try_emplace(&function); !isNew) return entry->second;
  Usage usage(function, this);
  Effects effects;
  if (function.initializer != nullptr) effects = usage.effects(function.initializer);
  for (const Stmt* stmt : function.body) effects.add(usage.effects(*stmt));
  const auto leaks = [&](const Variable* parameter) {
    return parameter->type->isReference() && usage.of(parameter).escapes;
  };
  const auto seesAddress = [](const Expr* expr) {
    return !expr->type->is(TypeKind::Pointer) &&
           (expr->is(ExprKind::Binary) || expr->is(ExprKind::Cast) || expr->function != nullptr) &&
           std::ranges::any_of(expr->operands, [](const Expr* operand) {
             return !operand->isPlace && holdsPointers(operand->type);
           });
  };
  const bool mayKeep = std::ranges::any_of(function.parameters, leaks) &&
                       (holdsPointers(function.result) || anyExpr(function.body, seesAddress));
  const bool writes = effects.writesMemory || function.self != nullptr;
  return known_[&function] = {effects.readsMemory, writes, !writes && !mayKeep, effects.mayFail};
}

Usage::Usage(Function& function, Summaries* summaries) : summaries_(summaries) {
  if (function.initializer != nullptr) {
    walk(*function.initializer, Use::Locate, noteFacts());
    count(function.initializer, 1);
  }
  add(function.body);
}

void Usage::add(const Block& block) {
  const Visit note = noteFacts();
  for (const Stmt* stmt : block) walk(*stmt, note);
  forEachRoot(block, [&](const Expr* root) { count(root, 1); });
}

void Usage::count(const Expr* expr, int change) {
  forEachExpr(expr, [&](const Expr* part) {
    if (part->variable != nullptr) facts_[part->variable].uses += change;
  });
}

Usage::Visit Usage::noteFacts() {
  return [this](const Variable* variable, Use use) {
    if (variable == nullptr) return;
    Facts& facts = facts_[variable];
    facts.isRead |= use == Use::Read || use == Use::Escape;
    facts.isModified |= use == Use::Write;
    facts.escapes |= use == Use::Escape;
  };
}

Usage::Visit Usage::noteEffects(Effects& effects) {
  return [this, &effects](const Variable* variable, Use use) {
    effects.mayFail |= use == Use::Fail;
    if (use != Use::Read && use != Use::Write) return;
    const bool writes = use == Use::Write;
    if (variable == nullptr || variable->type->isReference()) {
      (writes ? effects.writesMemory : effects.readsMemory) = true;
    } else if (writes || !neverChanges(*variable)) {
      (writes ? effects.writes : effects.reads).insert(variable);
      if (facts_[variable].escapes || !isSimple(variable->type))
        (writes ? effects.writesEscaped : effects.readsEscaped) = true;
    }
  };
}

Effects Usage::effects(const Expr* expr) {
  Effects effects;
  walk(*expr, Use::Locate, noteEffects(effects));
  return effects;
}

Effects Usage::effects(const Stmt& stmt) {
  Effects effects;
  walk(stmt, noteEffects(effects));
  return effects;
}

void Usage::walk(const Stmt& stmt, const Visit& visit) {
  const bool binds = stmt.is(StmtKind::Declare) || stmt.is(StmtKind::Return);
  if (stmt.expr != nullptr) walk(*stmt.expr, binds ? Use::Escape : Use::Locate, visit);
  if (stmt.is(StmtKind::ParallelFor)) visit(nullptr, Use::Write);
  if (stmt.step != nullptr) walk(*stmt.step, Use::Locate, visit);
  for (const Stmt* inner : stmt.body) walk(*inner, visit);
  for (const Stmt* inner : stmt.orElse) walk(*inner, visit);
}

void Usage::walkCall(const Expr& expr, const Visit& visit) {
  const Summaries::Summary summary =
      summaries_ != nullptr ? summaries_->of(*expr.function) : Summaries::Summary{};
  for (const Expr* operand : expr.operands)
    walk(*operand, summary.onlyBorrows ? Use::Read : Use::Escape, visit);
  if (summary.readsMemory) visit(nullptr, Use::Read);
  if (summary.writesMemory) visit(nullptr, Use::Write);
  if (summary.mayFail) visit(nullptr, Use::Fail);
}

// `use` is what happens to `expr` if it is a place.
void Usage::walk(const Expr& expr, Use use, const Visit& visit) {
  if (!expr.isPlace) use = Use::Locate;
  const auto operand = [&](std::size_t position, Use how) { walk(*expr.operand(position), how, visit); };
  if ((expr.type->isVolatile && use != Use::Locate) || (!expr.isPlace && !isSimple(expr.type)))
    visit(nullptr, Use::Write);
  switch (expr.kind) {
    case ExprKind::Variable: return visit(expr.variable, use);
    case ExprKind::Load: return operand(0, Use::Read);
    case ExprKind::AddressOf: return operand(0, Use::Escape);
    case ExprKind::Member: return operand(0, use);
    case ExprKind::Temporary: return operand(0, Use::Locate);
    case ExprKind::Cast:
      // A view as another type may reach beyond the member that it starts from.
      if (expr.cast == CastKind::Decay || (expr.cast == CastKind::Reinterpret && use != Use::Locate))
        operand(0, Use::Escape);
      return expr.cast == CastKind::Decay ? void() : operand(0, use);
    case ExprKind::Comma: operand(0, Use::Locate); return operand(1, use);
    case ExprKind::Index:
      operand(1, Use::Locate);
      if (expr.operand()->isPlace) return operand(0, use);
      [[fallthrough]];
    case ExprKind::Deref: operand(0, Use::Locate); return visit(nullptr, use);
    case ExprKind::Assign: operand(1, Use::Locate); [[fallthrough]];
    case ExprKind::Increment: {
      // One walk of the target, reported for each thing that happens to it: chains of these nest deeply.
      const bool yieldsValue = expr.op == Operator::PostIncrement || expr.op == Operator::PostDecrement;
      const Use result = yieldsValue ? Use::Read : use;
      return walk(*expr.operand(), Use::Write, [&](const Variable* variable, Use how) {
        visit(variable, how);
        if (how == Use::Write && result != Use::Locate) visit(variable, result);
      });
    }
    case ExprKind::Call:
    case ExprKind::Construct:
    case ExprKind::Intrinsic: walkCall(expr, visit); return visit(nullptr, use);
    case ExprKind::Fail: return visit(nullptr, Use::Fail);
    case ExprKind::ConstructAt:
    case ExprKind::Destroy:
      visit(nullptr, Use::Write);
      use = Use::Escape;
      [[fallthrough]];
    default:
      for (std::size_t i = 0; i < expr.operands.size(); ++i) operand(i, use);
  }
}

std::size_t sizeOf(const Expr* expr) {
  std::size_t size = 0;
  forEachExpr(expr, [&](const Expr*) { ++size; });
  return size;
}

}  // namespace inlay
