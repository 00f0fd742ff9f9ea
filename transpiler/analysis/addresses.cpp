#include "analysis/addresses.hpp"

#include "ir/walk.hpp"

namespace inlay {
namespace {

const Roots kElsewhere = {Root()};

/// The local pointer that this place is, or null.
Variable* pointerAt(const Expr& place) {
  Variable* variable = place.variable;
  return variable != nullptr && variable->storage <= Storage::Parameter &&
                 variable->type->is(TypeKind::Pointer)
             ? variable
             : nullptr;
}

class AddressFollower {
 public:
  AddressFollower(const Addresses& addresses, const Function& function, const Block& skipped)
      : addresses_(addresses), skipped_(skipped.begin(), skipped.end()) {
    for (Variable* parameter : function.parameters) {
      if (parameter->type->element != nullptr) flow.targets[parameter] = {{parameter, true}};
    }
    if (function.self != nullptr) flow.targets[function.self] = kElsewhere;
    while (std::exchange(hasGrown_, false)) {
      if (function.initializer != nullptr) mark(visit(*function.initializer), &Exposure::isStored);
      visit(function.body);
      for (const Variable* pointer : aliased_) {
        mark(flow.targets[pointer], &Exposure::isStored);
        point(pointer, kElsewhere);
      }
    }
  }

  AddressFlow flow;

 private:
  void mark(const Roots& roots, bool Exposure::* how) {
    for (const Root root : roots) flow.exposures[root].*how = true;
  }

  void point(const Variable* pointer, const Roots& roots) {
    for (const Root root : roots) hasGrown_ |= flow.targets[pointer].insert(root).second;
  }

  void visit(const Block& block) {
    for (const Stmt* stmt : block) {
      if (stmt->is(StmtKind::Declare)) {
        point(stmt->variable, visit(*stmt->expr));
        // Its constructor may keep `this`.
        if (!isSimple(stmt->variable->type)) mark({{stmt->variable}}, &Exposure::isStored);
      } else if (stmt->is(StmtKind::Return) && stmt->expr != nullptr) {
        mark(visit(*stmt->expr), &Exposure::isReturned);
      } else if (stmt->expr != nullptr) {
        discard(*stmt->expr);
      }
      if (stmt->step != nullptr) discard(*stmt->step);
      if (!skipped_.contains(stmt)) visit(stmt->body);
      visit(stmt->orElse);
    }
  }

  void discard(const Expr& expr) {
    expr.is(ExprKind::Assign) || expr.is(ExprKind::Increment) ? update(expr) : visit(expr);
  }

  Roots update(const Expr& expr) {
    const Roots value = expr.is(ExprKind::Assign) ? visit(*expr.operand(1)) : Roots();
    Variable* pointer = pointerAt(*expr.operand());
    const Roots place = pointer != nullptr ? Roots{{pointer}} : visit(*expr.operand());
    mark(place, &Exposure::isWritten);
    pointer != nullptr ? point(pointer, value) : mark(value, &Exposure::isStored);
    if (pointer != nullptr && expr.op != Operator::None) mark(flow.targets[pointer], &Exposure::isObserved);
    return place;
  }

  Roots load(const Expr& place) {
    const bool isUpdate = place.is(ExprKind::Assign) || place.is(ExprKind::Increment);
    const Variable* pointer = pointerAt(isUpdate ? *place.operand() : place);
    if (isUpdate || pointer == nullptr) discard(place);
    if (pointer != nullptr) return flow.targets[pointer];
    return place.type->is(TypeKind::Pointer) ? kElsewhere : Roots();
  }

  Roots call(const Expr& expr) {
    const Function& callee = *expr.function;
    Roots result = expr.isPlace || expr.type->is(TypeKind::Pointer) ? kElsewhere : Roots();
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
      const Roots& roots = flow.arguments[expr.operand(i)] = visit(*expr.operand(i));
      const Exposure exposure =
          callee.intrinsic
              ? Exposure{callee.intrinsic->effect == Effect::Unknown || allocates(&expr), true, true, true}
              : addresses_.ofTarget(callee.parameters[i]);
      for (const auto how :
           {&Exposure::isStored, &Exposure::isWritten, &Exposure::isObserved, &Exposure::isTagged}) {
        if (exposure.*how) mark(roots, how);
      }
      if (exposure.isReturned && !result.empty()) result.insert(roots.begin(), roots.end());
    }
    return result;
  }

  Roots cast(const Expr& expr) {
    Roots roots = visit(*expr.operand());
    if (expr.type->is(TypeKind::Bool) || expr.type->is(TypeKind::Void) || expr.cast == CastKind::TagOf)
      return {};
    if (leadsToUpload(expr) && expr.operands.size() > 1)
      return {{expr.operand(1)->operand()->variable, true}};
    if (expr.cast == CastKind::ToSet) mark(roots, &Exposure::isTagged);
    const bool keepsAddress = expr.isPlace || expr.type->is(TypeKind::Pointer);
    if (!keepsAddress) mark(std::exchange(roots, {}), &Exposure::isStored);
    if (expr.cast == CastKind::ToDerived || expr.cast == CastKind::Reinterpret ||
        expr.cast >= CastKind::ToSet)
      mark(roots, &Exposure::isObserved);
    return keepsAddress && roots.empty() ? kElsewhere : roots;
  }

  /// What a place lies in, or what a pointer leads to.
  Roots visit(const Expr& expr) {
    switch (expr.kind) {
      case ExprKind::Variable:
        if (expr.variable->storage > Storage::Parameter) return kElsewhere;
        if (expr.variable->type->isReference()) return flow.targets[expr.variable];
        if (pointerAt(expr) != nullptr) aliased_.insert(expr.variable);
        return {{expr.variable}};
      case ExprKind::Member:
      case ExprKind::Deref:
      case ExprKind::AddressOf: return visit(*expr.operand());
      case ExprKind::Load: return load(*expr.operand());
      case ExprKind::Assign:
      case ExprKind::Increment:
        if (!expr.isPlace) return load(expr);
        if (Variable* pointer = pointerAt(*expr.operand())) aliased_.insert(pointer);
        return update(expr);
      case ExprKind::Index:
      case ExprKind::Binary: {
        Roots roots = visit(*expr.operand(0));
        roots.merge(visit(*expr.operand(1)));
        if (!expr.operand()->isPlace) mark(roots, &Exposure::isObserved);
        return expr.isPlace || expr.type->is(TypeKind::Pointer) ? roots : Roots();
      }
      case ExprKind::Comma: discard(*expr.operand(0)); return visit(*expr.operand(1));
      case ExprKind::Conditional: {
        discard(*expr.operand(0));
        Roots roots = visit(*expr.operand(1));
        roots.merge(visit(*expr.operand(2)));
        return roots;
      }
      case ExprKind::Cast: return cast(expr);
      case ExprKind::Call:
      case ExprKind::Construct:
      case ExprKind::Intrinsic: return call(expr);
      default:
        for (const Expr* operand : expr.operands) mark(visit(*operand), &Exposure::isStored);
        return expr.isPlace || expr.is(ExprKind::ConstructAt) ? kElsewhere : Roots();
    }
  }

  const Addresses& addresses_;
  std::set<const Stmt*> skipped_;
  std::set<const Variable*> aliased_;  // pointers that may be read or set through another
  bool hasGrown_ = true;
};

}  // namespace

Exposure AddressFlow::of(Root root) const {
  const auto found = exposures.find(root);
  return found != exposures.end() ? found->second : Exposure();
}

const Roots& AddressFlow::targetsOf(const Variable* variable) const {
  static const Roots kNone;
  const auto found = targets.find(variable);
  return found != targets.end() ? found->second : kNone;
}

Addresses::Addresses(const CallGraph& graph) {
  // Callees come first, so only recursion takes further rounds.
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (const Function* function : graph.functions()) {
      const AddressFlow flow = flowIn(*function);
      for (Variable* parameter : function->parameters) {
        const Exposure exposure = flow.of({parameter, true});
        hasGrown |= std::exchange(parameters_[parameter], exposure) != exposure;
      }
    }
  }
}

AddressFlow Addresses::flowIn(const Function& function, const Block& skipped) const {
  return std::move(AddressFollower(*this, function, skipped).flow);
}

Exposure Addresses::ofTarget(const Variable* parameter) const {
  const auto found = parameters_.find(parameter);
  return found != parameters_.end() ? found->second : Exposure();
}

}  // namespace inlay
