#include "resumable/routines.hpp"

#include <llvm/ADT/EquivalenceClasses.h>

#include "ir/clone.hpp"
#include "ir/walk.hpp"
#include "resumable/homes.hpp"

namespace inlay {
namespace {

/// The variable that an argument passes on as it is, or null.
Variable* passedOn(const Expr* argument) {
  Variable* variable = (argument->is(ExprKind::Load) ? argument->operand() : argument)->variable;
  return variable != nullptr && variable->type->isReference() == argument->isPlace ? variable : nullptr;
}

class RoutineCopier {
 public:
  RoutineCopier(Program& program, const std::vector<Function*>& cycle, const Function& entry)
      : program_(program), originals_{&entry} {
    // For --explain, each function counts as inlined at the first call that leads to it.
    routes_[&entry] = nullptr;
    for (std::size_t i = 0; i < originals_.size(); ++i) {
      const Function* caller = originals_[i];
      forEachExpr(caller->body, [&](const Expr* call) {
        if (std::ranges::count(cycle, call->function) == 0) return;
        calls_.emplace_back(caller, call);
        if (routes_.contains(call->function)) return;
        routes_[originals_.emplace_back(call->function)] = program.add(
            Inlining{through(routes_[caller], call->inlining), call->location, call->function, nullptr});
      });
    }
  }

  Routines run() {
    shareRegisters();
    for (const Function* original : originals_) copy(*original);
    for (const Function* function : made_.functions) {
      forEachStmt(function->body, [&](Stmt* stmt) { noteJump(stmt); });
    }
    declareRegisters();
    for (Function* function : made_.functions) function->parameters = made_.registers;
    return std::move(made_);
  }

 private:
  const Inlining* through(const Inlining* route, const Inlining* inner) {
    return route == nullptr ? inner : program_.add(Inlining{route->outer, route->call, route->callee, inner});
  }

  void shareRegisters() {
    std::map<const Variable*, const Function*> owners;
    for (const Function* function : originals_) {
      for (const Variable* parameter : function->parameters)
        classes_.insert(owners.emplace(parameter, function).first->first);
    }
    const auto haveOneOwner = [&](const Variable* one, const Variable* other) {
      return std::any_of(classes_.findLeader(one), classes_.member_end(), [&](const Variable* left) {
        return std::any_of(classes_.findLeader(other), classes_.member_end(),
                           [&](const Variable* right) { return owners[left] == owners[right]; });
      });
    };
    const auto share = [&](const Variable* one, const Variable* other) {
      if (owners.contains(one) && one->type->unqualified == other->type->unqualified &&
          !haveOneOwner(one, other))
        classes_.unionSets(one, other);
    };
    for (const auto& [caller, call] : calls_) {
      share(caller->parameters.back(), call->function->parameters.back());  // the depth
      for (std::size_t i = 0; i < call->operands.size(); ++i)
        share(passedOn(call->operand(i)), call->function->parameters[i]);
    }
  }

  Variable* registerOf(const Variable* parameter) {
    Variable*& shared = registers_[classes_.getLeaderValue(parameter)];
    if (shared == nullptr) {
      shared = made_.registers.emplace_back(program_.add(*parameter));
      shared->type = program_.unqualified(shared->type);
    }
    return shared;
  }

  void copy(const Function& original) {
    Cloner cloner(program_);
    for (const Variable* parameter : original.parameters) cloner.substitute(parameter, registerOf(parameter));
    Function* function = made_.functions.emplace_back(program_.add(original));
    function->body = cloner.clone(original.body);
    std::map<const Inlining*, const Inlining*> inlinings;
    forEachExpr(function->body, [&](Expr* expr) {
      const auto [known, isNew] = inlinings.try_emplace(expr->inlining);
      if (isNew) known->second = through(routes_[&original], expr->inlining);
      expr->inlining = known->second;
    });
    // The result gets a variable that nothing else can need to keep.
    forEachBlock(function->body, [&](Block& block) {
      for (Stmt* stmt : std::exchange(block, {})) {
        if (stmt->is(StmtKind::Declare) && routes_.contains(stmt->expr->function)) {
          Variable* result = program_.incidental(stmt->variable->name,
                                                 program_.unqualified(stmt->variable->type), stmt->location);
          block.push_back(program_.declare(result, stmt->expr));
          stmt->expr = result->type->isReference() ? program_.place(result) : program_.value(result);
        }
        block.push_back(stmt);
      }
    });
  }

  void noteJump(Stmt* stmt) {
    const Expr* call = stmt->expr;
    if (call == nullptr || !routes_.contains(call->function)) return;
    Jump& jump = made_.jumps.emplace_back(
        Jump{stmt,
             static_cast<std::size_t>(std::ranges::find(originals_, call->function) - originals_.begin()),
             {}});
    for (std::size_t i = 0; i < call->operands.size(); ++i) {
      const std::size_t position = call->runsRightToLeft && i < 2 ? 1 - i : i;
      Variable* target = registerOf(call->function->parameters[position]);
      if (!target->type->isReference() || passedOn(call->operand(position)) != target)
        jump.changes.emplace_back(target, call->operand(position));
    }
  }

  void declareRegisters() {
    std::set<const Variable*> changed;
    for (const Jump& jump : made_.jumps) {
      for (const auto& [target, value] : jump.changes) changed.insert(target);
    }
    const auto becomesPointer = [&](const Variable* variable) {
      return changed.contains(variable) && variable->type->isReference();
    };
    for (const Function* function : made_.functions) {
      forEachExpr(function->body, [&](Expr* expr) {
        if (!becomesPointer(expr->variable)) return;
        Expr* pointer = program_.add(*expr);
        pointer->type = homeType(program_, expr->variable->type);
        pointer->regions = {};
        expr->kind = ExprKind::Deref;
        expr->variable = nullptr;
        expr->operands = {program_.load(pointer)};
      });
    }
    for (const Variable* parameter : originals_[0]->parameters)
      made_.parameters.push_back(registerOf(parameter));
    made_.depth = made_.parameters.back();
    made_.parameters.pop_back();
    for (Variable* shared : made_.registers) {
      const auto parameter = std::ranges::find(made_.parameters, shared);
      if (parameter != made_.parameters.end() && !becomesPointer(shared)) continue;
      Expr* first =
          shared == made_.depth ? program_.number(0) : program_.zero(homeType(program_, shared->type));
      if (parameter != made_.parameters.end()) {
        *parameter = program_.add(*shared);
        (*parameter)->name = shared->name == "self" ? "first" : "first_" + shared->name;
        first = program_.addressOf(program_.place(*parameter));
      }
      shared->type = first->type;
      made_.start.push_back(program_.declare(shared, first));
    }
  }

  Program& program_;
  std::vector<const Function*> originals_;
  std::map<const Function*, const Inlining*> routes_;
  std::vector<std::pair<const Function*, const Expr*>> calls_;  // with their callers
  llvm::EquivalenceClasses<const Variable*> classes_;
  std::map<const Variable*, Variable*> registers_;  // by the leader of the class
  Routines made_;
};

}  // namespace

void Jump::dropUnchanged() {
  std::erase_if(changes, [](const auto& change) { return passedOn(change.second) == change.first; });
}

Routines copyRoutines(Program& program, const std::vector<Function*>& cycle, const Function& entry) {
  return RoutineCopier(program, cycle, entry).run();
}

}  // namespace inlay
