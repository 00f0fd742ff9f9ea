#include "schedule/read_only_graph.hpp"

#include "analysis/addresses.hpp"
#include "check/pass_globals.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

bool hasSet(const Kernel& kernel) {
  return std::ranges::any_of(kernel.transfers,
                             [](const auto& transfer) { return transfer->form == Transfer::Form::Set; });
}

/// The functions that get no further parameter, with all that they call.
std::set<const Function*> withoutGraph(const CallGraph& calls, const Kernels& kernels) {
  std::vector<Function*> roots;
  for (const Kernel& kernel : kernels) {
    if (!hasSet(kernel)) std::ranges::copy(kernel.functions(), std::back_inserter(roots));
  }
  // C++ fixes the parameters of most of these, and CUDA's compiler does not follow a pointer into a real
  // call.
  std::ranges::copy_if(calls.functions(), std::back_inserter(roots), [&](const Function* function) {
    return function->self != nullptr || !function->symbol.empty() || calls.isRecursive(function);
  });
  const CallGraph reached(roots);
  return {reached.functions().begin(), reached.functions().end()};
}

/// A pointer that is only passed on or compared may be null, which one derived from another never is.
bool readsGraph(const Expr& access) {
  return (access.is(ExprKind::Deref) || access.is(ExprKind::Index)) &&
         access.regions.isWithin({Region::Graph}) && leadsToUpload(*access.operand());
}

/// If even one pointer from the parameter escapes, CUDA's compiler makes none of the loads read-only.
void deriveFromGraph(Program& program, const Addresses& addresses, Function& function, Variable& graph) {
  // Each starts with a variable of its own, by which the analysis tells them apart.
  std::vector<Expr*> pointers;
  forEachExpr(function, [&](const Expr* access) {
    if (readsGraph(*access))
      pointers.emplace_back(access->operand())->operands.push_back(program.value(program.add(graph)));
  });
  if (pointers.empty()) return;
  const AddressFlow flow = addresses.flowIn(function);
  for (Expr* pointer : pointers) {
    Variable*& origin = pointer->operand(1)->operand()->variable;
    const Exposure exposure = flow.of({std::exchange(origin, &graph), true});
    if (exposure.isStored || exposure.isReturned || exposure.isTagged) pointer->operands.pop_back();
  }
}

/// It follows the arguments in all of the kernel's functions, which a launch gives the same parameters.
void placeInSignature(Program& program, Kernel& kernel, const Variable& graph,
                      const std::set<const Function*>& users) {
  const auto position = std::ranges::count_if(kernel.arguments, [](const Argument& argument) {
    return argument.parameter != nullptr && argument.uploaded == nullptr;
  });
  for (Function* function : kernel.functions()) {
    std::vector<Variable*>& parameters = function->parameters;
    if (!users.contains(function)) parameters.push_back(program.add(graph));
    std::rotate(parameters.begin() + position, parameters.end() - 1, parameters.end());
  }
}

}  // namespace

void markReadOnlyGraph(Program& program, Kernels& kernels, const CallGraph& calls) {
  const auto hasReads = [&](const Function* function) {
    return calls.followsPointers(function) &&
           anyExpr(function->body, [](const Expr* expr) { return readsGraph(*expr); });
  };
  if (std::ranges::none_of(kernels, hasSet) || std::ranges::none_of(calls.functions(), hasReads)) return;
  const std::set<const Function*> excluded = withoutGraph(calls, kernels);
  Variable* graph = program.parameter(
      "graph",
      program.intern({.kind = TypeKind::Pointer, .element = program.voidType(), .name = "ObjectGraph"}));
  graph->inlineDepth = 1;
  const Addresses addresses(calls);
  for (Function* function : calls.functions()) {
    if (!excluded.contains(function)) deriveFromGraph(program, addresses, *function, *graph);
  }
  const std::set<const Function*> users = passAlong(program, calls, *graph, graph->type);
  for (Kernel& kernel : kernels) {
    kernel.takesGraph = std::ranges::any_of(
        kernel.functions(), [&](const Function* function) { return users.contains(function); });
    if (kernel.takesGraph) placeInSignature(program, kernel, *graph, users);
  }
}

}  // namespace inlay
