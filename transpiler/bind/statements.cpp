#include "bind/binder.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {

Variable* BodyBinder::redeclare(const Variable& source, const Type* shape) {
  Variable* variable = variables_[&source] = program_.add(source);
  variable->type = shape;
  return variable;
}

void BodyBinder::bindFunction(const Function& source, const std::vector<const Type*>& parameters) {
  target_.body.clear();
  for (std::size_t i = 0; i < source.parameters.size(); ++i)
    target_.parameters[i] = redeclare(*source.parameters[i], parameters[i]);
  if (source.kind == FunctionKind::Destructor) target_.self = redeclare(*source.self, parameters[0]);
  // Until a return statement decides it. A recursive call that comes first leaves it undecided.
  if (shapes_.isOpen(source.result)) target_.result = nullptr;
  if (source.problem != nullptr || source.intrinsic) {
    Diagnostic problem =
        source.problem != nullptr ? *source.problem : Diagnostic{{}, "an intrinsic cannot be an entry point"};
    problem.location = source.location;
    target_.body = {program_.evaluate(program_.error(program_.voidType(), false, std::move(problem)))};
  } else if (source.kind == FunctionKind::Constructor) {
    target_.result = undecided(source.result, &source);
    target_.self = redeclare(*source.self, program_.referenceTo(target_.result));
    target_.initializer = bind(*source.initializer);
    if (!shapes_.unify(target_.result, target_.initializer->type) &&
        !anyExpr(target_.initializer, std::mem_fn(&Expr::problem))) {
      shapes_.mix(source.result, target_.result, target_.initializer->type);
      target_.initializer =
          error(*source.initializer, {{},
                                      quote(source.result->record->displayName) +
                                          " points to itself through an interface, which is not supported"});
    }
    target_.result = shapes_.resolve(target_.result);
    target_.self->type = program_.referenceTo(target_.result);
  }
  if (target_.self != nullptr) target_.parent = target_.self->type->element->record;
  append(target_.body, bind(source.body));
  if (target_.result == nullptr) target_.result = undecided(source.result, &source);
  noteIfAccessor();
}

bool BodyBinder::isInert(const Expr* expr) const {
  return !anyExpr(expr, [&](const Expr* part) {
    if (part->is(ExprKind::Call)) return !round_.accessors.contains(part->function);
    return part->kind >= ExprKind::Call || part->is(ExprKind::Assign) || part->is(ExprKind::Increment) ||
           part->type->isVolatile || (!part->isPlace && part->type->record != nullptr);
  });
}

void BodyBinder::noteIfAccessor() {
  Block code = target_.body;
  std::erase_if(code, [&](const Stmt* stmt) {
    return stmt->is(StmtKind::Comment) || (stmt->is(StmtKind::Expression) && isInert(stmt->expr));
  });
  if (code.size() != 1 || !code[0]->is(StmtKind::Return) || code[0]->expr == nullptr ||
      target_.self != nullptr || !isInert(code[0]->expr))
    return;
  round_.accessors[&target_] = knownValue(code[0]->expr);
}

// Libraries choose an algorithm by a size that a call returns, and the other one may well allocate.
std::optional<Int> BodyBinder::knownValue(const Expr* expr) {
  return constantValue(expr, [&](const Expr& part) -> std::optional<Int> {
    if (part.is(ExprKind::Call)) return isInert(&part) ? round_.accessors.at(part.function) : std::nullopt;
    const auto number = numbers_.find(part.operand()->variable);
    return number != numbers_.end() ? std::optional(number->second) : std::nullopt;
  });
}

Block BodyBinder::bind(const Block& source) {
  Block out;
  for (const Stmt* stmt : source) bind(*stmt, out);
  dropUnreachable(out);
  return out;
}

Expr* BodyBinder::returned(Expr* value) {
  const Type* source = target_.origin->result;
  if (!shapes_.isOpen(source)) return value;
  if (!target_.isNative) value = widen(source->withoutReference(), value);
  if (target_.result == nullptr) target_.result = shapes_.adopt(source, value->type);
  if (shapes_.unify(target_.result->withoutReference(), value->type)) return value;
  Expr site = *value;
  site.kind = ExprKind::Call;
  site.type = source->withoutReference();
  return conflict(site, target_.result->withoutReference(), value->type);
}

void BodyBinder::bind(const Stmt& source, Block& out) {
  if (source.location.file != nullptr) statement_ = source.location;
  Stmt* copy = program_.add(source);
  if (source.label != nullptr) {
    Label*& label = labels_[source.label];
    if (label == nullptr) label = program_.add(*source.label);
    copy->label = label;
  }
  // A variable is in scope in its own initialiser.
  if (source.variable != nullptr) {
    const bool mayBeUsed = source.is(StmtKind::ParallelFor) || mentions(source.expr, source.variable);
    copy->variable = redeclare(*source.variable, mayBeUsed ? undecided(source.variable->type, source.variable)
                                                           : source.variable->type);
  }
  if (source.expr != nullptr) copy->expr = bind(*source.expr);
  if (source.is(StmtKind::Declare)) {
    if (mentions(source.expr, source.variable) &&
        !shapes_.unify(copy->variable->type->withoutReference(), copy->expr->type)) {
      shapes_.mix(source.variable->type->withoutReference(), copy->variable->type->withoutReference(),
                  copy->expr->type);
      copy->expr = error(
          *source.expr,
          {{},
           quote(source.variable->name) + " points to itself through an interface, which is not supported"});
    }
    copy->variable->type = shapes_.adopt(source.variable->type, copy->expr->type);
    if (!mentions(source.expr, source.variable)) initializers_[copy->variable] = copy->expr;
    const bool isComputed =
        source.variable->type->isConst || anyExpr(copy->expr, [](const Expr* part) {
          return part->is(ExprKind::Call) ||
                 (part->variable != nullptr && part->variable->storage == Storage::Constant &&
                  part->variable->global == nullptr);
        });
    const std::optional<Int> number =
        isComputed && !source.variable->type->isVolatile ? knownValue(copy->expr) : std::nullopt;
    if (number && isOnlyRead(target_.origin->body, source.variable)) numbers_[copy->variable] = *number;
  }
  if (source.is(StmtKind::Return) && copy->expr != nullptr) copy->expr = returned(copy->expr);

  const bool isGuard = source.is(StmtKind::If) || (source.is(StmtKind::Loop) && copy->expr != nullptr);
  const std::optional<Int> condition = isGuard ? knownValue(copy->expr) : std::nullopt;
  if (condition && !isJumpTarget(source) && (source.is(StmtKind::If) || *condition == 0)) {
    if (Block taken = bind(*condition != 0 ? source.body : source.orElse); !taken.empty())
      out.push_back(program_.scope(std::move(taken)));
    return;
  }
  if (source.step != nullptr) copy->step = bind(*source.step);
  copy->body = bind(source.body);
  copy->orElse = bind(source.orElse);
  out.push_back(copy);
}

}  // namespace inlay
