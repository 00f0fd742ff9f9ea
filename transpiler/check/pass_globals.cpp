#include "check/pass_globals.hpp"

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
    own->isRandomStream = true;
    forEachExpr(loop->body, [&](Expr* expr) {
      if (expr->variable == shared) expr->variable = own;
    });
    loop->body.insert(loop->body.begin(), program.declare(own, program.value(shared)));
  });
}

}  // namespace

std::set<const Function*> passAlong(Program& program, const CallGraph& graph, const Variable& variable,
                                    const Type* type) {
  const std::set<const Function*> users = graph.reaching([&](Function& function) {
    return mentions(function.body, &variable) || mentions(function.initializer, &variable);
  });
  for (Function* function : graph.functions()) {
    if (!users.contains(function)) continue;
    Variable* parameter = function->parameters.emplace_back(program.parameter(variable.name, type));
    parameter->location = variable.location;
    parameter->inlineDepth = variable.inlineDepth;
    function->symbol.clear();
    function->copiesObject = false;
    forEachExpr(*function, [&](Expr* expr) {
      if (expr->variable == &variable) expr->variable = parameter;
      if (!users.contains(expr->function)) return;
      Expr* place = program.place(parameter, expr->location);
      expr->operands.push_back(type->isReference() ? place : program.load(place));
    });
  }
  return users;
}

void refuseDestructors(const CallGraph& graph, const std::set<const Function*>& users,
                       const std::string& text, const Note& advice, Diagnostics& diagnostics) {
  for (const Function* function : graph.functions()) {
    if (function->kind == FunctionKind::Destructor && users.contains(function))
      diagnostics.error(graph.explain({function->location, text, {advice}}, function));
  }
}

void passGlobals(Program& program, Kernels& kernels, Diagnostics& diagnostics) {
  const CallGraph graph(kernels);
  std::vector<Variable*> globals;
  graph.forEachExpr([&](const Expr* expr) {
    const bool isHosts = expr->variable != nullptr && expr->variable->storage == Storage::Host;
    if (isHosts && std::ranges::find(globals, expr->variable) == globals.end())
      globals.push_back(expr->variable);
  });

  for (const Variable* global : globals) {
    const std::set<const Function*> users =
        passAlong(program, graph, *global, program.referenceTo(global->type));
    refuseDestructors(
        graph, users, "a destructor cannot use the global " + quote(global->name) + " on the device",
        {global->location, "make it constexpr, or keep a reference to it in the object"}, diagnostics);
    for (const Function* function : graph.functions()) {
      if (global->isRandomStream && users.contains(function))
        copyForEachIteration(program, *function, function->parameters.back());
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
