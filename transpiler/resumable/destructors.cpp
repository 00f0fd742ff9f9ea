#include "resumable/destructors.hpp"

#include <ranges>

#include "ir/clone.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

bool anyDestructor(const Type* type, const std::function<bool(const Function*)>& test) {
  bool found = false;
  forEachDestructor(type, [&](const Function* destructor) { found |= test(destructor); });
  return found;
}

}  // namespace

Destructors::Destructors(Program& program, const CallGraph& graph) : program_(program) {
  std::vector<Function*> moved;
  std::ranges::copy_if(graph.functions(), std::back_inserter(moved), [&](const Function* function) {
    return function->kind == FunctionKind::Destructor &&
           anyDestructor(function->self->type->element,
                         [&](const Function* part) { return graph.isRecursive(part); });
  });
  if (moved.empty()) return;
  for (Function* function : moved) {
    // The class keeps a destructor, on which its layout depends.
    Record& record = *function->self->type->element->record;
    record.destructor = program.add(*function);
    record.destructor->body.clear();
    bodies_[record.destructor] = function;
    function->name = "destroy" + record.name;
    function->kind = FunctionKind::Free;
    function->parent = nullptr;
    function->parameters = {std::exchange(function->self, nullptr)};
    function->parameters[0]->storage = Storage::Parameter;
  }
  for (Function* function : graph.functions()) {
    forEachExpr(*function, [&](const Expr* expr) {
      forEachCallee(*expr, [&](const Function* callee) {
        if (bodies_.contains(callee)) users_.insert(function);
      });
    });
  }
}

bool Destructors::runsMovedBody(const Type* type) const {
  return anyDestructor(type, [&](const Function* destructor) { return bodies_.contains(destructor); });
}

std::vector<Expr*> Destructors::stepsToDestroy(const Expr* place) const {
  const Type* type = place->type;
  if (!needsDestruction(type)) return {};
  const auto whole = [&] { return clone(program_, place); };
  std::vector<Expr*> steps;
  std::vector<Expr*> parts;
  if (type->is(TypeKind::Array)) {
    for (std::size_t i = 0; i < type->count; ++i)
      parts.push_back(program_.index(whole(), program_.number(i)));
  } else if (!runsMovedBody(type)) {
    return {program_.node(ExprKind::Destroy, program_.voidType(), {whole()})};
  } else {
    const Record& record = *type->record;
    if (record.destructor != nullptr) {
      Expr* object =
          type == type->unqualified ? whole() : program_.cast(CastKind::Qualify, whole(), type->unqualified);
      steps.push_back(program_.call(bodies_.at(record.destructor), {object}, place->location));
    }
    if (record.is(RecordKind::Union)) return steps;
    for (const Base& base : record.bases)
      parts.push_back(program_.cast(CastKind::ToBase, whole(),
                                    program_.qualifiedLike(program_.typeOf(base.record), type)));
    for (Field* field : record.fields) parts.push_back(program_.member(whole(), field));
  }
  for (const Expr* part : parts | std::views::reverse)
    std::ranges::copy(stepsToDestroy(part), std::back_inserter(steps));
  return steps;
}

}  // namespace inlay
