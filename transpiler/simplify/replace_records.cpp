#include "simplify/replace_records.hpp"

#include "inline/tidy.hpp"
#include "ir/walk.hpp"

namespace inlay {

bool isLibraryStruct(const Record* record) {
  return record != nullptr && !record->location.inUserCode() && !record->intrinsic && record->isComplete &&
         (record->is(RecordKind::Struct) || record->is(RecordKind::Union) || record->is(RecordKind::Array));
}

void addWithParts(const Record& record, std::set<const Record*>& records) {
  if (!records.insert(&record).second) return;
  for (const Base& base : record.bases) addWithParts(*base.record, records);
  for (const Field* field : record.fields) {
    if (const Record* part = field->type->withoutArrays()->record) addWithParts(*part, records);
  }
}

const Type* replaced(Program& program, const Replacements& replacements, const Type* type) {
  if (type->element != nullptr) {
    const Type* element = replaced(program, replacements, type->element);
    return element != type->element ? program.withElement(type, element) : type;
  }
  const auto found = replacements.find(type->record);
  return found != replacements.end()
             ? program.qualifiedLike(replaced(program, replacements, found->second), type)
             : type;
}

void replaceRecords(Program& program, const CallGraph& graph, const std::vector<Record*>& records,
                    const Replacements& replacements, const std::function<bool(Expr*&)>& rewrite) {
  const auto retype = [&](const Type*& type) { type = replaced(program, replacements, type); };
  std::set<Function*> changed;
  for (Function* function : graph.functions()) {
    const auto visit = [&](Expr*& root) {
      if (rewrite(root)) changed.insert(function);
    };
    if (function->initializer != nullptr) visit(function->initializer);
    forEachRoot(function->body, visit);
    retype(function->result);
    if (function->isMemberOperator() && replacements.contains(function->parameters[0]->type->element->record))
      function->symbol.clear();
    for (Variable* parameter : function->parameters) retype(parameter->type);
    forEachStmt(function->body, [&](const Stmt* stmt) {
      if (stmt->variable != nullptr) retype(stmt->variable->type);
    });
  }
  for (Variable* constant : graph.constants()) rewrite(constant->value);
  graph.forEachExpr([&](Expr* expr) {
    retype(expr->type);
    if (expr->variable != nullptr) retype(expr->variable->type);
  });
  for (const Record* record : records) {
    for (Field* field : replacements.contains(record) ? std::vector<Field*>() : record->fields)
      retype(field->type);
  }
  Summaries summaries;
  for (Function* function : graph.functions()) {
    if (changed.contains(function)) tidy(program, summaries, *function);
  }
}

}  // namespace inlay
