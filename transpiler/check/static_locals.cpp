#include "check/static_locals.hpp"

#include <array>
#include <ranges>

#include "check/pass_globals.hpp"
#include "ir/clone.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

constexpr std::array kRepeatable = {Effect::None, Effect::Outputs, Effect::Bytes, Effect::Allocates,
                                    Effect::Releases};

bool declaresStatic(const Stmt* stmt) { return stmt->is(StmtKind::Declare) && stmt->variable->isStatic; }

/// Why computing it again may not give what the host got, if so.
std::string objectionTo(Stmt& declaration) {
  Function initializer;
  initializer.body = {&declaration};
  std::string objection;
  CallGraph({&initializer}).forEachExpr([&](const Expr* expr) {
    if (expr->variable != nullptr && expr->variable->storage == Storage::Host && !expr->type->isConst)
      objection = "reads " + quote(expr->variable->name) + ", which may have changed since its first use";
    if (expr->is(ExprKind::Intrinsic) &&
        std::ranges::count(kRepeatable, expr->function->intrinsic->effect) == 0)
      objection = "has an effect that must happen only once";
  });
  return objection;
}

void hoist(Program& program, const Kernels& kernels, Function& owner, Stmt& declaration,
           Diagnostics& diagnostics) {
  const CallGraph graph(kernels);
  Variable& variable = *declaration.variable;
  std::erase(owner.body, &declaration);
  const std::set<const Function*> users =
      passAlong(program, graph, variable, program.referenceTo(variable.type));
  refuseDestructors(graph, users,
                    "a destructor cannot use the static local " + quote(variable.name) + " on the device",
                    {variable.location, "make it constexpr"}, diagnostics);
  for (const Kernel& kernel : kernels) {
    if (!users.contains(kernel.function)) continue;
    Variable* own = kernel.function->parameters.back();
    kernel.function->parameters.pop_back();
    *own = variable;
    kernel.function->body.insert(kernel.function->body.begin(),
                                 program.declare(own, clone(program, declaration.expr)));
    kernel.function->body.front()->location = declaration.location;
  }
}

}  // namespace

void hoistStaticLocals(Program& program, const Kernels& kernels, Diagnostics& diagnostics) {
  const CallGraph graph(kernels);
  // Each goes in front of those that have moved, so what an initialiser uses must move after it.
  std::vector<std::pair<Function*, Stmt*>> statics;
  for (Function* function : graph.functions() | std::views::reverse) {
    for (Stmt* stmt : function->body | std::views::reverse | std::views::filter(declaresStatic)) {
      const std::string objection = objectionTo(*stmt);
      if (objection.empty()) {
        statics.emplace_back(function, stmt);
        continue;
      }
      diagnostics.error(graph.explain(
          {stmt->location,
           "the initialiser of the static local " + quote(stmt->variable->name) + " " + objection,
           {{{},
             "move it into a function without parameters that returns it, which a launch calls on the "
             "host"}}},
          function));
    }
  }
  for (const auto& [function, stmt] : statics) {
    if (std::ranges::count(kernels, function, &Kernel::function) == 0)
      hoist(program, kernels, *function, *stmt, diagnostics);
  }
}

}  // namespace inlay
