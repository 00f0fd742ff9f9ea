#include "analysis/effects.hpp"

#include "analysis/call_graph.hpp"
#include "ir/places.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

bool intersect(const std::set<const Variable*>& left, const std::set<const Variable*>& right) {
  return std::ranges::any_of(left, [&](const Variable* variable) { return right.contains(variable); });
}

bool disturbs(const Effects& writer, const Effects& other) {
  const auto meetsMemory = [&](Regions written) {
    return written.meets(other.read) || written.meets(other.written);
  };
  return intersect(writer.writes, other.reads) || intersect(writer.writes, other.writes) ||
         meetsMemory(writer.written) || meetsMemory(writer.writtenEscaped) ||
         writer.written.meets(other.readEscaped) || writer.written.meets(other.writtenEscaped);
}

/// Where a change would disturb a read from `regions`. Tidying may give a callee an original in the place of
/// a local copy.
Regions exposedBy(Regions regions) {
  if (regions == Regions()) return Regions::all();
  if (regions.isReadOnly()) return {};
  if (regions.meets({Region::Local})) regions.add({Region::Array, Region::Shared});
  return regions;
}

bool neverChanges(const Variable& variable) {
  const Type* type = variable.type->withoutArrays();
  return type->isConst && !hasMutableMembers(type->record) && isSimple(type);
}

/// In any way.
Regions regionsWrittenIn(const CallGraph& graph) {
  Regions written = {Region::Local};
  graph.forEachExpr([&](const Expr* expr) {
    const bool isUnknown = expr->type->isVolatile || (!expr->isPlace && !isSimple(expr->type)) ||
                           expr->is(ExprKind::ConstructAt) || expr->is(ExprKind::Destroy) ||
                           (expr->is(ExprKind::Intrinsic) && !expr->function->intrinsic->isPure());
    if (isUnknown) written = Regions::all();
    if (!expr->is(ExprKind::Assign) && !expr->is(ExprKind::Increment)) return;
    const Expr& target = *expr->operand();
    const Variable* whole = wholeVariableOf(target);
    const bool isLocal =
        whole != nullptr && !whole->type->isReference() && whole->storage <= Storage::Parameter;
    written.add(target.regions != Regions() ? target.regions
                : isLocal                   ? Regions{Region::Local, Region::Stream}
                                            : Regions::all());
  });
  return written;
}

/// The reference parameter that every return statement yields, as in `operator+=`.
const Variable* returnedParameter(const Function& function) {
  const Variable* first = function.parameters.empty() ? nullptr : function.parameters.front();
  const auto yieldsOther = [&](const Stmt* stmt) {
    return stmt->is(StmtKind::Return) && stmt->expr->variable != first;
  };
  return first != nullptr && first->type->isReference() && function.result->isReference() &&
                 !anyStmt(function.body, yieldsOther)
             ? first
             : nullptr;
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
  mayFail |= other.mayFail;
  read.add(other.read);
  written.add(other.written);
  readEscaped.add(other.readEscaped);
  writtenEscaped.add(other.writtenEscaped);
}

const Summaries::Summary& Summaries::of(Function& function) {
  // While it is being worked out, a recursive call gets the worst answer, but for the regions.
  const auto [entry, isNew] = known_.try_emplace(&function);
  Summary& summary = entry->second;
  if (isNew && function.intrinsic && function.intrinsic->isPure()) summary = {false, false, false, true};
  if (underWay_.erase(&function) != 0) {
    const CallGraph reached({&function});
    summary.writtenRegions = regionsWrittenIn(reached);
    summary.mayFail = reached.canFail();
  }
  if (!isNew || function.intrinsic) return summary;
  underWay_.insert(&function);
  const Variable* returned = returnedParameter(function);
  Usage usage(function, this, returned);
  const Effects effects = usage.effects(function);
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
  Summary found{effects.readsMemory, effects.writesMemory || function.self != nullptr, effects.mayFail};
  for (const Variable* parameter : function.parameters) {
    if (!parameter->type->isReference() || !effects.writes.contains(parameter)) continue;
    found.written.insert(parameter);
    if (!usage.of(parameter).escapes) found.confined.insert(parameter);
  }
  found.onlyBorrows = !found.writesMemory && found.written.empty() && !mayKeep;
  found.returned = returned;
  found.readRegions = effects.read != Regions() ? effects.read : Regions{Region::Constant};
  if (function.self == nullptr) found.writtenRegions = effects.written;
  underWay_.erase(&function);
  return summary = std::move(found);
}

Usage::Usage(Function& function, Summaries* summaries, const Variable* returned)
    : summaries_(summaries), returned_(returned) {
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
  return [this](const Variable* variable, Use use, Regions /*regions*/) {
    if (variable == nullptr) return;
    Facts& facts = facts_[variable];
    facts.isRead |= use == Use::Read || use == Use::Escape;
    facts.isModified |= use == Use::Write;
    facts.escapes |= use == Use::Escape;
  };
}

Usage::Visit Usage::noteEffects(Effects& effects) {
  return [this, &effects](const Variable* variable, Use use, Regions regions) {
    effects.mayFail |= use == Use::Fail;
    if (use != Use::Read && use != Use::Write) return;
    const bool writes = use == Use::Write;
    if (variable == nullptr || variable->type->isReference()) {
      (writes ? effects.writesMemory : effects.readsMemory) = true;
      if (!writes) effects.read.add(exposedBy(regions));
      if (writes) effects.written.add(regions != Regions() ? regions : Regions::all());
    } else if (writes || !neverChanges(*variable)) {
      (writes ? effects.writes : effects.reads).insert(variable);
      if (facts_[variable].escapes || !isSimple(variable->type)) {
        (writes ? effects.writtenEscaped : effects.readEscaped)
            .add(regions.isWithin({Region::Local, Region::Stream}) ? regions : Regions::all());
      }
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

Effects Usage::effects(const Function& function) {
  Effects effects;
  const Visit others = noteEffects(effects);
  const Visit visit = [&](const Variable* variable, Use use, Regions regions) {
    if (variable == nullptr || !variable->type->isReference() ||
        std::ranges::count(function.parameters, variable) == 0)
      return others(variable, use, regions);
    if (use == Use::Write) effects.writes.insert(variable);
  };
  if (function.initializer != nullptr) walk(*function.initializer, Use::Locate, visit);
  for (const Stmt* stmt : function.body) walk(*stmt, visit);
  return effects;
}

void Usage::walk(const Stmt& stmt, const Visit& visit) {
  const bool binds = stmt.is(StmtKind::Declare) || (stmt.is(StmtKind::Return) && returned_ == nullptr);
  if (stmt.expr != nullptr) walk(*stmt.expr, binds ? Use::Escape : Use::Locate, visit);
  if (stmt.is(StmtKind::ParallelFor)) visit(nullptr, Use::Write, {});
  if (stmt.step != nullptr) walk(*stmt.step, Use::Locate, visit);
  for (const Stmt* inner : stmt.body) walk(*inner, visit);
  for (const Stmt* inner : stmt.orElse) walk(*inner, visit);
}

void Usage::walkCall(const Expr& expr, Use use, const Visit& visit) {
  static const Summaries::Summary kUnknown;
  const Summaries::Summary& summary = summaries_ != nullptr ? summaries_->of(*expr.function) : kUnknown;
  const std::vector<Variable*>& parameters = expr.function->parameters;
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    const Variable* parameter = i < parameters.size() ? parameters[i] : nullptr;
    // What is only read must still stay a variable of its own if the callee writes: it could be the same
    // object.
    const bool escapes = !summary.onlyBorrows && !summary.confined.contains(parameter);
    if (!expr.operand(i)->isPlace) {
      walk(*expr.operand(i), Use::Locate, visit);
      continue;
    }
    walk(*expr.operand(i), Use::Pass, [&](const Variable* variable, Use how, Regions regions) {
      visit(variable, how == Use::Pass ? Use::Read : how, regions);
      if (how != Use::Pass) return;
      if (escapes) visit(variable, Use::Escape, regions);
      if (summary.written.contains(parameter)) visit(variable, Use::Write, regions);
      if (parameter == summary.returned && parameter != nullptr) visit(variable, use, regions);
    });
  }
  if (summary.returned == nullptr) visit(nullptr, use, {});
  if (summary.readsMemory) visit(nullptr, Use::Read, summary.readRegions);
  if (summary.writesMemory) visit(nullptr, Use::Write, summary.writtenRegions);
  if (summary.mayFail) visit(nullptr, Use::Fail, {});
}

// `use` is what happens to `expr` if it is a place.
void Usage::walk(const Expr& expr, Use use, const Visit& visit) {
  if (!expr.isPlace) use = Use::Locate;
  const auto operand = [&](std::size_t position, Use how) { walk(*expr.operand(position), how, visit); };
  if ((expr.type->isVolatile && use != Use::Locate) || (!expr.isPlace && !isSimple(expr.type)))
    visit(nullptr, Use::Write, {});
  switch (expr.kind) {
    // Other threads reach shared memory, as if through a pointer.
    case ExprKind::Variable:
      return visit(expr.variable->storage == Storage::Shared ? nullptr : expr.variable, use, expr.regions);
    case ExprKind::Load: return operand(0, Use::Read);
    case ExprKind::AddressOf: return operand(0, Use::Escape);
    case ExprKind::Member: return operand(0, use);
    case ExprKind::Temporary: return operand(0, Use::Locate);
    case ExprKind::Cast:
      if (expr.operands.size() > 1) operand(1, Use::Locate);
      // A view as another type may reach beyond the member that it starts from.
      if (expr.cast == CastKind::Decay || (expr.cast == CastKind::Reinterpret && use != Use::Locate))
        operand(0, Use::Escape);
      return expr.cast == CastKind::Decay ? void() : operand(0, use);
    case ExprKind::Comma: operand(0, Use::Locate); return operand(1, use);
    case ExprKind::Index:
      operand(1, Use::Locate);
      if (expr.operand()->isPlace) return operand(0, use);
      [[fallthrough]];
    case ExprKind::Deref: operand(0, Use::Locate); return visit(nullptr, use, expr.regions);
    case ExprKind::Assign: operand(1, Use::Locate); [[fallthrough]];
    case ExprKind::Increment: {
      // One walk of the target, reported for each thing that happens to it: chains of these nest deeply.
      const bool yieldsValue = expr.op == Operator::PostIncrement || expr.op == Operator::PostDecrement;
      const Use result = yieldsValue ? Use::Read : use;
      return walk(*expr.operand(), Use::Write, [&](const Variable* variable, Use how, Regions regions) {
        visit(variable, how, regions);
        if (how == Use::Write && result != Use::Locate) visit(variable, result, regions);
      });
    }
    case ExprKind::Call:
    case ExprKind::Construct:
    case ExprKind::Intrinsic: return walkCall(expr, use, visit);
    case ExprKind::Fail: return visit(nullptr, Use::Fail, {});
    case ExprKind::ConstructAt:
    case ExprKind::Destroy:
      visit(nullptr, Use::Write, {});
      use = Use::Escape;
      [[fallthrough]];
    default:
      for (std::size_t i = 0; i < expr.operands.size(); ++i) operand(i, use);
  }
}

bool mayStandForCopy(const Expr& place) {
  return !place.type->isVolatile &&
         (place.type->record == nullptr || !place.regions.meets({Region::Stream}) ||
          place.regions == Regions::all());
}

bool hasMutableMembers(const Record* record) {
  const auto isMutable = [](const Field* field) {
    return field->isMutable || hasMutableMembers(field->type->withoutArrays()->record);
  };
  return record != nullptr && (std::ranges::any_of(record->fields, isMutable) ||
                               std::ranges::any_of(record->bases, hasMutableMembers, &Base::record));
}

bool isLargerThan(const Expr* expr, std::size_t nodes) {
  std::size_t size = 0;
  return anyExpr(expr, [&](const Expr*) { return ++size > nodes; });
}

}  // namespace inlay
