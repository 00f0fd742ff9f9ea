#include "ir/clone.hpp"
#include "ir/walk.hpp"

namespace inlay {

Variable* Cloner::redeclare(const Variable* original) {
  return variables_[original] = program_.add(*original);
}

void Cloner::renewLabels(const Block& block) {
  forEachStmt(block, [&](const Stmt* stmt) {
    if (stmt->is(StmtKind::Label)) labels_.erase(stmt->label);
  });
}

Expr* Cloner::clone(const Expr* expr) {
  if (expr == nullptr) return nullptr;
  Expr* copy = program_.add(*expr);
  for (Expr*& operand : copy->operands) operand = clone(operand);
  if (const auto found = variables_.find(expr->variable); found != variables_.end())
    copy->variable = found->second;
  return copy;
}

Block Cloner::clone(const Block& block) {
  Block copies;
  for (const Stmt* stmt : block) {
    Stmt* copy = copies.emplace_back(program_.add(*stmt));
    if (stmt->variable != nullptr) copy->variable = redeclare(stmt->variable);
    if (stmt->label != nullptr) {
      Label*& label = labels_[stmt->label];
      if (label == nullptr) label = program_.add(*stmt->label);
      copy->label = label;
    }
    copy->expr = clone(stmt->expr);
    copy->step = clone(stmt->step);
    copy->body = clone(stmt->body);
    copy->orElse = clone(stmt->orElse);
  }
  return copies;
}

Function* Cloner::clone(const Function& function) {
  Function* copy = program_.add(function);
  for (Variable*& parameter : copy->parameters) parameter = redeclare(parameter);
  if (function.self != nullptr) copy->self = redeclare(function.self);
  copy->initializer = clone(function.initializer);
  copy->body = clone(function.body);
  return copy;
}

void Redirector::operator()(Expr* call) {
  if (!copied_.contains(call->function)) return;
  const auto [entry, isNew] = copies_.try_emplace(call->function);
  if (isNew) entry->second = Cloner(program_).clone(*call->function);
  Function& copy = *(call->function = entry->second);
  if (!isNew) return;
  change_(copy);
  forEachExpr(copy, *this);
}

}  // namespace inlay
