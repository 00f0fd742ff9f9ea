#include "ast/walk.hpp"
#include "passes/binder.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

Function* chooseOverrider(const std::vector<Function*>& candidates, const Record* via) {
  if (candidates.size() == 1) return candidates[0];
  Function* best = nullptr;
  for (Function* candidate : candidates) {
    const Record& owner = *candidate->parent;
    if (via == nullptr || (!owner.derivesFrom(*via) && !via->derivesFrom(owner))) continue;
    if (best == nullptr || owner.derivesFrom(*best->parent)) best = candidate;
  }
  return best;
}

}  // namespace

Expr* BodyBinder::call(const Expr& source, Function& named, std::vector<Expr*> arguments, bool isVirtual) {
  const auto instead = [&](Expr* result) {
    for (Expr* argument : arguments) result = after(argument, result);
    return result;
  };
  Function* callee = &named;
  if (isVirtual) {
    const Record* record = arguments[0]->type->record;
    if (record == nullptr)
      return instead(fail(source, "called " + quote(named.displayName) + " through a null pointer"));
    callee = chooseOverrider(round_.sources.overriders(*record, named), arguments[0]->type->via);
    if (callee == nullptr) {
      return instead(error(source, {{},
                                    quote(record->displayName) + " inherits " + quote(named.displayName) +
                                        " along two paths with different bodies, which is not supported"}));
    }
  }
  round_.sources.define(*callee);
  if (callee->problem != nullptr) return instead(error(source, *callee->problem));
  if (callee->kind == FunctionKind::Method && arguments[0]->type->record != nullptr &&
      callee->parent != nullptr) {
    Expr object = source;
    object.type = callee->parameters[0]->type->element;
    object.isPlace = true;
    if (!shapes_.keepsCompleteClass(*callee->parent) || arguments[0]->type->via != nullptr)
      arguments[0] = view(object, arguments[0]);
  }

  Function* instance = callee;
  if (callee->intrinsic) {
    const bool dropsObject = callee->intrinsic->kind == Intrinsic::Kind::Constant && !arguments.empty();
    if (dropsObject) return instead(program_.call(callee, {}, source.location));
    if (shapes_.isOpen(callee->result))
      return instead(
          error(source, {{}, "an intrinsic cannot return a pointer to an interface or a function"}));
  } else {
    std::vector<const Type*> parameters;
    parameters.reserve(callee->parameters.size());
    for (std::size_t i = 0; i < callee->parameters.size(); ++i)
      parameters.push_back(shapes_.adopt(callee->parameters[i]->type, arguments.at(i)->type));
    instance = round_.instance(*callee, parameters);
    if (instance == nullptr)
      return instead(error(
          source, {{}, quote(callee->displayName) + " calls itself with ever deeper nestings of classes"}));
    if (instance->result == nullptr)
      instance->result = shapes_.undecided(callee->result, {callee, round_.number(*callee, parameters)});
  }
  Expr* call = program_.call(instance, std::move(arguments), source.location);
  call->isImplicit = source.isImplicit;
  call->runsRightToLeft = source.runsRightToLeft;
  call->isDispatched = source.isDispatched || isVirtual || source.is(ExprKind::IndirectCall);
  const bool mayBeCovariant = callee != &named && (call->isPlace || call->type->is(TypeKind::Pointer));
  return mayBeCovariant ? view(source, call) : call;
}

Expr* BodyBinder::indirectCall(const Expr& source, std::vector<Expr*> operands) {
  Expr* selector = operands.front();
  if (selector->type->function == nullptr)
    return after(selector, fail(source, "called a null function pointer"));
  const std::vector<Function*> targets = shapes_.targetsOf(selector->type);
  if (targets.size() > 1) return dispatch(source, targets, std::move(operands));
  operands.erase(operands.begin());
  return after(selector, call(source, *targets[0], std::move(operands), targets[0]->isVirtual));
}

// A function that switches on the pointer's number and makes each call directly.
Expr* BodyBinder::dispatch(const Expr& source, const std::vector<Function*>& targets,
                           std::vector<Expr*> operands) {
  Function* chooser = program_.nativeFunction("callChosen", nullptr);
  for (const Expr* operand : operands) {
    const Record* record = operand->type->record;
    if (!operand->isPlace && record != nullptr &&
        (!record->hasTrivialCopy || record->writtenDestructor != nullptr)) {
      return error(source, {{},
                            "a pointer to one of several functions cannot pass " +
                                quote(record->displayName) + " by value on the device"});
    }
    chooser->parameters.push_back(
        program_.parameter(chooser->parameters.empty() ? "function" : "argument",
                           operand->isPlace ? program_.referenceTo(operand->type) : operand->type));
  }
  Block cases;
  for (Function* target : targets) {
    std::vector<Expr*> arguments;
    for (std::size_t i = 1; i < operands.size(); ++i) {
      arguments.push_back(operands[i]->isPlace ? program_.place(chooser->parameters[i])
                                               : program_.value(chooser->parameters[i]));
    }
    Expr* result = call(source, *target, std::move(arguments), target->isVirtual);
    if (chooser->result == nullptr)
      chooser->result = result->isPlace ? program_.referenceTo(result->type) : result->type;
    if (!shapes_.unify(chooser->result->withoutReference(), result->type))
      return conflict(source, chooser->result->withoutReference(), result->type);
    Expr* number = program_.literal(operands[0]->type, shapes_.numberOf(target));
    number->text = target->name;
    cases.push_back(program_.statement(StmtKind::Case, number));
    if (result->type->is(TypeKind::Void)) cases.push_back(program_.evaluate(std::exchange(result, nullptr)));
    cases.push_back(program_.statement(StmtKind::Return, result));
  }
  Expr* failure = program_.node(ExprKind::Fail, program_.voidType(), {}, source.location);
  failure->text = "called a null function pointer";
  append(cases, {program_.statement(StmtKind::Case), program_.evaluate(failure)});
  chooser->body = {
      program_.statement(StmtKind::Switch, program_.value(chooser->parameters[0]), std::move(cases))};
  return program_.call(chooser, std::move(operands), source.location);
}

}  // namespace inlay
