#include "analysis/inventory.hpp"

#include <utility>
#include "ir/walk.hpp"

namespace inlay {
namespace {

class Collector {
 public:
  void add(const Type* type) {
    if (type == nullptr) return;
    inventory_.usesUnknown |= type->is(TypeKind::Unknown);
    if (type->enumeration != nullptr && seen_.insert(type->enumeration).second)
      inventory_.enums.push_back(type->enumeration);
    if (type->record != nullptr) add(*type->record);
    if (type->is(TypeKind::Array)) return add(type->element);
    // A pointer's target may contain the record that is being added, so it waits.
    if (type->element != nullptr && !type->is(TypeKind::Selector)) later_.push_back(type->element);
  }

  void addWithTargets(const Type* type) {
    for (add(type); !later_.empty() || !cases_.empty();) {
      if (later_.empty()) {
        for (Record* member : std::exchange(cases_, {})) add(*member);
        continue;
      }
      const Type* next = later_.back();
      later_.pop_back();
      add(next);
    }
  }

  Inventory take() { return std::move(inventory_); }

 private:
  void add(Record& record) {
    if (!seen_.insert(&record).second) return;
    for (const Base& base : record.bases) add(*base.record);
    for (const Field* field : record.fields) add(field->type);
    inventory_.records.push_back(&record);
    for (Record* member : record.cases) cases_.push_back(member);
  }

  Inventory inventory_;
  std::set<const void*> seen_;
  std::vector<const Type*> later_;
  std::vector<Record*> cases_;
};

}  // namespace

Inventory takeInventory(const CallGraph& graph) {
  Collector collector;
  for (const Function* function : graph.functions()) {
    collector.addWithTargets(function->result);
    for (const Variable* parameter : function->parameters) collector.addWithTargets(parameter->type);
    forEachStmt(function->body, [&](const Stmt* stmt) {
      if (stmt->variable != nullptr) collector.addWithTargets(stmt->variable->type);
    });
  }
  graph.forEachExpr([&](const Expr* expr) {
    if (!expr->type->isArithmetic()) collector.addWithTargets(expr->type);
  });
  return collector.take();
}

}  // namespace inlay
