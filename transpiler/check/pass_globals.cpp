#include "check/pass_globals.hpp"

#include "analysis/call_graph.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {

namespace {

void copyForEachIteration(Program& program, const Function& function, Variable* shared) {
  forEachStmt(function.body, [&](Stmt* loop) {
    if (!loop->is(StmtKind::ParallelFor) || columnsOf(*loop) != nullptr || !mentions(loop->body, shared))
      return;
    Variable* own = program.incidental("stream", shared->type->element);
    forEachExpr(loop->body, [&](Expr* expr) {
      if (expr->variable == shared) expr->variable = own;
    });
    loop->body.insert(loop->body.begin(), program.declare(own, program.value(shared)));
  });
}

}  // namespace

void passGlobals(Program& program, Kernels& kernels, Diagnostics& diagnostics) {
  const CallGraph graph(kernels);
  std::vector<Variable*> globals;
  graph.forEachExpr([&](const Expr* expr) {
    const bool isHosts = expr->variable != nullptr && expr->variable->storage == Storage::Host;
    if (isHosts && std::ranges::find(globals, expr->variable) == globals.end())
      globals.push_back(expr->variable);
  });

  for (const Variable* global : globals) {
    const std::set<const Function*> users = graph.reaching([&](Function& function) {
      return mentions(function.body, global) || mentions(function.initializer, global);
    });
    for (Function* function : graph.functions()) {
      if (!users.contains(function)) continue;
      if (function->kind == FunctionKind::Destructor) {
        diagnostics.error(graph.explain(
            {function->location,
             "a destructor cannot use the global " + quote(global->name) + " on the device",
             {{global->location, "make it constexpr, or keep a reference to it in the object"}}},
            function));
      }
      Variable* parameter = function->parameters.emplace_back(
          program.parameter(global->name, program.referenceTo(global->type)));
      parameter->location = global->location;
      function->symbol.clear();
      function->copiesObject = false;
      forEachExpr(*function, [&](Expr* expr) {
        if (expr->variable == global) expr->variable = parameter;
        if (users.contains(expr->function))
          expr->operands.push_back(program.place(parameter, expr->location));
      });
      if (global->isRandomStream) copyForEachIteration(program, *function, parameter);
    }
    for (Kernel& kernel : kernels) {
      if (users.contains(kernel.function))
        kernel.arguments.push_back({global->global, kernel.function->parameters.back()});
    }
  }

  for (Kernel& kernel : kernels) {
    const CallGraph own({kernel.function});
    for (const Variable* constant : own.constants()) {
      if (constant->mayChangeOnHost) kernel.assumedConstant.push_back(constant->global);
    }
  }
}

}  // namespace inlay
