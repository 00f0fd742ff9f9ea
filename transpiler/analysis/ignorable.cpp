#include "analysis/ignorable.hpp"

#include <span>

#include "ir/places.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

/// The class of a local that `user` only makes and destroys, such as a timer or a lock, if this is how.
const Record* guardBehind(const Function& user, const Function& callee) {
  const bool makesOrEnds =
      callee.kind == FunctionKind::Constructor || callee.kind == FunctionKind::Destructor;
  if (!makesOrEnds || callee.parent == nullptr) return nullptr;
  const Record* found = nullptr;
  forEachStmt(user.body, [&](const Stmt* stmt) {
    const Record* record = stmt->is(StmtKind::Declare) ? stmt->variable->type->record : nullptr;
    if (record != nullptr && record->origin == callee.parent->origin && !mentions(user.body, stmt->variable))
      found = record;
  });
  return found;
}

/// A global that `user` lets `callee` change without taking a result, such as a logger.
const Variable* globalBehind(const Function& user, const Function& callee) {
  if (callee.kind != FunctionKind::Method || callee.parameters[0]->type->withoutReference()->isConst)
    return nullptr;
  const Variable* found = nullptr;
  forEachStmt(user.body, [&](const Stmt* stmt) {
    if (!stmt->is(StmtKind::Expression) || stmt->expr->function != &callee) return;
    const Variable* object = wholeVariableOf(*stmt->expr->operand());
    if (object != nullptr && object->storage == Storage::Host) found = object->global;
  });
  return found != nullptr && found->accessor == nullptr && found->location.inUserCode() ? found : nullptr;
}

/// A function that returns nothing, and is given only text and numbers. Of a method, the object must be a
/// singleton.
bool onlyReports(const Expr& call) {
  const auto isText = [](const Type* type) {
    return (type->is(TypeKind::Pointer) && type->element->isConst &&
            describe(type->element->unqualified) == "char") ||
           describe(type->withoutReference()).find("std::basic_string") != std::string::npos;
  };
  if (!call.is(ExprKind::Call) || !call.type->is(TypeKind::Void) || call.function->isLibrary()) return false;
  const bool isMethod = call.function->kind == FunctionKind::Method;
  if (isMethod && (!call.operand()->is(ExprKind::Call) || !call.operand()->operands.empty())) return false;
  const auto given = std::span(call.function->parameters).subspan(isMethod ? 1 : 0);
  return std::ranges::any_of(given, isText, &Variable::type) &&
         std::ranges::all_of(given, [&](const Variable* parameter) {
           return isText(parameter->type) || parameter->type->isArithmetic() ||
                  parameter->type->is(TypeKind::Enum);
         });
}

/// Such a function, if `user` calls `callee` as that one or for its arguments.
const Function* reporterBehind(const Function& user, const Function& callee) {
  const Function* found = nullptr;
  forEachStmt(user.body, [&](const Stmt* stmt) {
    if (stmt->is(StmtKind::Expression) && onlyReports(*stmt->expr) &&
        (stmt->expr->function == &callee || callee.isLibrary()) &&
        anyExpr(stmt->expr, [&](const Expr* part) { return part->function == &callee; }))
      found = stmt->expr->function;
  });
  return found;
}

}  // namespace

std::string ignorableBehind(const Function& user, const Function& callee) {
  if (const Record* guard = guardBehind(user, callee)) return guard->displayName;
  if (const Variable* global = globalBehind(user, callee)) return global->displayName;
  if (const Function* reporter = reporterBehind(user, callee))
    return reporter->kind == FunctionKind::Method ? reporter->parent->displayName : reporter->displayName;
  const bool isOfLock = callee.isLibrary() && callee.parent != nullptr &&
                        callee.parent->displayName.find("mutex") != std::string::npos;
  return isOfLock ? callee.parent->displayName : "";
}

}  // namespace inlay
