#include "analysis/call_graph.hpp"

#include <ranges>

#include "analysis/ignorable.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

std::vector<Function*> functionsOf(const Kernels& kernels) {
  std::vector<Function*> functions;
  for (const Kernel& kernel : kernels) std::ranges::copy(kernel.functions(), std::back_inserter(functions));
  return functions;
}

}  // namespace

void forEachDestructor(const Type* type, const std::function<void(Function*)>& visit) {
  Record* record = type->withoutArrays()->record;
  if (record == nullptr) return;
  if (record->destructor != nullptr) visit(record->destructor);
  if (record->is(RecordKind::Union)) return;
  for (const Field* field : record->fields) forEachDestructor(field->type, visit);
  for (const Base& base : record->bases) {
    const Type baseType{.kind = TypeKind::Record, .record = base.record};
    forEachDestructor(&baseType, visit);
  }
}

void forEachCallee(const Expr& expr, const std::function<void(Function*)>& visit) {
  if (expr.function != nullptr && !expr.is(ExprKind::Intrinsic)) visit(expr.function);
  if (!expr.isPlace) forEachDestructor(expr.type, visit);
  if (expr.is(ExprKind::Destroy)) forEachDestructor(expr.operand()->type, visit);
}

CallGraph::CallGraph(const Kernels& kernels) : CallGraph(functionsOf(kernels)) {}

CallGraph::CallGraph(const std::vector<Function*>& roots) {
  for (Function* root : roots) {
    if (!nodes_.contains(root)) visit(root);
  }
}

// Tarjan's algorithm, which finds the cycles on the way.
void CallGraph::visit(Function* function) {
  Node& node = nodes_[function];
  node.number = node.lowest = nodes_.size();
  node.isOnStack = true;
  stack_.push_back(function);
  inlay::forEachExpr(*function, [&](const Expr* expr) {
    ++node.size;
    node.followsPointers |= expr->is(ExprKind::Index) || expr->is(ExprKind::Deref);
    note(*expr);
    if (expr->function == nullptr && !expr->is(ExprKind::Destroy) &&
        (expr->isPlace || expr->type->isScalar()))
      return;
    forEachCallee(*expr, [&](Function* callee) {
      // It is the constructor's caller that destroys the object.
      if (expr == function->initializer && callee->kind == FunctionKind::Destructor) return;
      const auto [entry, isNew] = nodes_.try_emplace(
          callee, Node{.firstCaller = function, .firstCall = expr->location, .callers = {}});
      Node& target = entry->second;
      target.callers.push_back(function);
      ++target.callCount;
      if (isNew) visit(callee);
      if (target.isOnStack) {
        node.lowest = std::min(node.lowest, target.lowest);
        hasCycle_ = node.isRecursive = true;
      }
    });
  });
  order_.push_back(function);
  if (node.lowest != node.number) return;
  for (const Function* member = nullptr; member != function; stack_.pop_back()) {
    member = stack_.back();
    nodes_[member].isOnStack = false;
    nodes_[member].cycle = node.number;
  }
}

void CallGraph::note(const Expr& expr) {
  if (expr.variable != nullptr && expr.variable->storage > Storage::Parameter) addConstant(expr.variable);
  canFail_ |= expr.is(ExprKind::Fail);
  if (!expr.is(ExprKind::Intrinsic)) return;
  canFail_ |= !expr.text.empty() || expr.function->intrinsic->effect == Effect::Stops;
  if (seen_.insert(expr.function).second) intrinsics_.push_back(expr.function);
}

void CallGraph::addConstant(Variable* variable) {
  if (variable->storage >= Storage::Shared && seen_.insert(variable).second)
    deviceVariables_.push_back(variable);
  if (variable->storage != Storage::Constant || !seen_.insert(variable).second) return;
  inlay::forEachExpr(variable->value, [&](const Expr* expr) { note(*expr); });
  constants_.push_back(variable);
}

void CallGraph::forEachExpr(const std::function<void(Expr*&)>& visit) const {
  for (Variable* constant : constants_) inlay::forEachExpr(constant->value, visit);
  for (Function* function : order_) inlay::forEachExpr(*function, visit);
}

std::vector<Function*> CallGraph::reachedFrom(const Function* root) const {
  std::unordered_set<const Function*> reached = {root};
  // Callers come last, so only a cycle takes further rounds.
  for (std::size_t known = 0; std::exchange(known, reached.size()) != reached.size();) {
    for (const Function* function : order_ | std::views::reverse) {
      const auto isReached = [&](const Function* caller) { return reached.contains(caller); };
      if (std::ranges::any_of(nodes_.at(function).callers, isReached)) reached.insert(function);
    }
  }
  std::vector<Function*> functions;
  std::ranges::copy_if(order_, std::back_inserter(functions),
                       [&](const Function* function) { return reached.contains(function); });
  return functions;
}

std::set<const Function*> CallGraph::reaching(const std::function<bool(Function&)>& test) const {
  std::set<const Function*> found;
  std::vector<const Function*> pending;
  for (Function* function : order_) {
    if (test(*function)) pending.push_back(function);
  }
  while (!pending.empty()) {
    const Function* function = pending.back();
    pending.pop_back();
    const auto& callers = nodes_.at(function).callers;
    if (found.insert(function).second) pending.insert(pending.end(), callers.begin(), callers.end());
  }
  return found;
}

Diagnostic CallGraph::explain(Diagnostic problem, const Function* function) const {
  std::vector<CallStep> frames;
  for (; function != nullptr; function = nodes_.at(function).firstCaller)
    frames.push_back({function, nodes_.at(function).firstCall});
  std::ranges::reverse(frames);
  return withCallChain(std::move(problem), std::move(frames));
}

namespace {

Diagnostic withAdviceToIgnore(Diagnostic problem, const std::vector<CallStep>& chain) {
  for (std::size_t i = 1; i < chain.size() && !problem.remedy && !problem.text.empty(); ++i) {
    const Function& user = *chain[i - 1].function;
    const std::string name = user.location.inUserCode() ? ignorableBehind(user, *chain[i].function) : "";
    if (name.empty()) continue;
    problem.cause = adviceToIgnore(name);
    problem.notes.push_back({{}, problem.cause});
    break;
  }
  return problem;
}

}  // namespace

Diagnostic withCallChain(Diagnostic problem, std::vector<CallStep> frames) {
  problem = withAdviceToIgnore(std::move(problem), frames);
  std::vector<Note> notes;
  const auto lastOfUsers = std::ranges::find_if(
      frames | std::views::reverse, [](const CallStep& frame) { return frame.call.inUserCode(); });
  if (!problem.location.inUserCode() && lastOfUsers != frames.rend()) {
    const std::string& name = lastOfUsers->function->displayName;
    notes.push_back(
        {problem.location, "it happens here, inside " + (name.starts_with("inlay::builtins::")
                                                             ? "inlay's version of the standard library"
                                                             : quote(name))});
    problem.location = lastOfUsers->call;
    frames.erase(lastOfUsers.base() - 1, frames.end());
  }
  std::vector<std::string> through;
  for (const CallStep& frame : frames | std::views::drop(1)) {
    if (!frame.function->isNative && frame.function->role != Role::Outlined)
      through.push_back(quote(frame.function->displayName));
  }
  const Function& entry = *frames.front().function;
  if (through.empty()) {
    notes.push_back({entry.location, "in entry point " + quote(entry.displayName)});
  } else {
    notes.push_back({frames[1].call,
                     "reached from entry point " + quote(entry.displayName) + " through " + join(through)});
  }
  problem.notes.insert(problem.notes.begin(), notes.begin(), notes.end());
  return problem;
}

}  // namespace inlay
