#include "bind/member_uses.hpp"

#include <span>

#include "analysis/call_graph.hpp"
#include "ir/walk.hpp"

namespace inlay {

void MemberUses::noteAccess(const Function& user, const Expr& object, const Field& field) {
  // A pointer to any other class may have forgotten the complete object.
  if (object.type->record != nullptr && shapes_.keepsCompleteClass(*field.parent))
    uses_[&user].accesses.push_back({&object, field.origin});
}

void MemberUses::noteNullTest(const Function& user, const Type& pointer) {
  if (pointer.is(TypeKind::Selector)) uses_[&user].testedForNull.push_back(pointer.name);
  if (pointer.is(TypeKind::Pointer) && pointer.element->record != nullptr)
    uses_[&user].testedForNull.push_back(pointer.element->record->displayName);
}

void MemberUses::noteSharedCase(const Expr& call, const std::vector<Record*>& classes) {
  for (const Record* member : classes) sharedCases_[&call].insert(member->origin);
}

MemberUses::Classes MemberUses::classesOf(const Record& object) {
  if (!object.is(RecordKind::Set)) return {object.origin};
  Classes classes;
  for (const Record* member : object.cases) classes.insert(member->origin);
  return classes;
}

MemberUses::Classes MemberUses::classesOf(const Expr& object, const Arguments& arguments) {
  const auto passed = arguments.find(object.is(ExprKind::Variable) ? object.variable : nullptr);
  return passed != arguments.end() ? passed->second : classesOf(*object.type->record);
}

// Classes that inherit a body share one copy of it, whose `this` has the type of the whole set.
MemberUses::Arguments MemberUses::followArguments(const std::vector<const Expr*>& calls) {
  Arguments arguments;
  std::vector<std::pair<const Expr*, std::size_t>> passings;
  for (const Expr* call : calls) {
    for (std::size_t i = 0; i < call->function->parameters.size(); ++i) {
      const Variable* parameter = call->function->parameters[i];
      if (!parameter->type->isReference() || setIn(parameter->type) == nullptr ||
          call->operand(i)->type->record == nullptr)
        continue;
      arguments.try_emplace(parameter);
      passings.emplace_back(call, i);
    }
  }
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (const auto& [call, i] : passings) {
      const auto shared = i == 0 ? sharedCases_.find(call) : sharedCases_.end();
      Classes& known = arguments[call->function->parameters[i]];
      const std::size_t before = known.size();
      known.merge(shared != sharedCases_.end() ? Classes(shared->second)
                                               : classesOf(*call->operand(i), arguments));
      hasGrown |= known.size() != before;
    }
  }
  return arguments;
}

MembersUsed MemberUses::ofKernel(Function& kernel) {
  std::vector<Function*> functions = CallGraph({&kernel}).functions();
  std::set<const Function*> seen(functions.begin(), functions.end());
  std::vector<const Expr*> calls;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    const std::size_t first = calls.size();
    forEachExpr(*functions[i], [&](const Expr* expr) {
      if (expr->is(ExprKind::Call) || expr->is(ExprKind::Construct)) calls.push_back(expr);
    });
    for (const Expr* call : uses_[functions[i]].constantCalls) calls.push_back(call);
    for (const Expr* call : std::span(calls).subspan(first)) {
      if (seen.insert(call->function).second) functions.push_back(call->function);
    }
  }

  const Arguments arguments = followArguments(calls);
  MembersUsed used;
  for (const Function* function : functions) {
    const Uses& uses = uses_[function];
    used.fields.insert(uses.fields.begin(), uses.fields.end());
    used.testedForNull.insert(uses.testedForNull.begin(), uses.testedForNull.end());
    for (const Access& access : uses.accesses)
      used.owners[access.field].merge(classesOf(*access.object, arguments));
  }
  for (auto& [field, owners] : used.owners) {
    for (const auto& [object, base] : slices_) {
      if (base->derivesFrom(*field->parent)) owners.merge(classesOf(*object));
    }
  }
  return used;
}

}  // namespace inlay
