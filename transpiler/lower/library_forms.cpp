#include "lower/library_forms.hpp"

#include <llvm/ADT/StringRef.h>

#include "analysis/inventory.hpp"
#include "ir/layout.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

void dropEmptyMembers(Program& program, const CallGraph& graph) {
  std::set<const Field*> empty;
  for (Record* record : takeInventory(graph).records) {
    if (record->is(RecordKind::Union) && !record->location.inUserCode() && record->fields.size() == 2 &&
        !hasState(record->fields[0]->type) && record->fields[1]->alternative && record->hasTrivialCopy &&
        isSimple(program.typeOf(record)) && !record->fields[1]->type->is(TypeKind::Array))
      empty.insert(record->fields[0]);
  }
  if (empty.empty()) return;
  graph.forEachExpr([&](const Expr* expr) {
    if (expr->is(ExprKind::Member)) empty.erase(expr->field);
  });
  graph.forEachExpr([&](Expr*& expr) {
    if (expr->is(ExprKind::Aggregate) && empty.contains(expr->field)) expr = program.zero(expr->type);
  });
  for (const Field* field : empty) std::erase(field->parent->fields, field);
}

void nameFunctionObject(Function& function) {
  if (function.symbol != "()" || !function.isLibrary() || hasState(function.parameters[0]->type->element) ||
      function.parent == nullptr || function.parent->is(RecordKind::Closure))
    return;
  function.symbol.clear();
  function.name = lowerFirst(function.parent->name);
  if (function.name.size() > 3 && function.name.ends_with("_fn"))
    function.name.resize(function.name.size() - 3);
  const llvm::StringRef scope = llvm::StringRef(function.displayName).rsplit("::").first.rsplit("::").first;
  function.displayName = scope.str() + "::" + function.name;
  function.parent = nullptr;
}

}  // namespace

void dropLibraryPlaceholders(Program& program, const Kernels& kernels) {
  const CallGraph graph(kernels);
  dropEmptyMembers(program, graph);
  for (Function* function : graph.functions()) nameFunctionObject(*function);
}

}  // namespace inlay
