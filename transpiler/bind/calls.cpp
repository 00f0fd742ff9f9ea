#include "bind/binder.hpp"
#include "ir/clone.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// Whether one more copy of such an object could show, or cannot be made.
bool copyMatters(Shapes& shapes, const Type* type) {
  const Record* record = type->withoutArrays()->record;
  if (record == nullptr) return false;
  return !record->hasTrivialCopy || record->writtenDestructor != nullptr ||
         std::ranges::any_of(shapes.partsOf(*record),
                             [&](const Type* part) { return copyMatters(shapes, part); });
}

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

std::string calledThroughNull(const std::string& callee) {
  return "called " + quote(callee) + " through a null pointer";
}

Expr* BodyBinder::call(const Expr& source, Function& named, std::vector<Expr*> arguments, bool isVirtual) {
  const auto instead = [&](Expr* result) {
    for (Expr* argument : arguments) result = after(argument, result);
    return result;
  };
  Function* callee = &named;
  if (isVirtual) {
    const Record* record = arguments[0]->type->record;
    const std::string& name = named.parent->isCallable ? named.parent->displayName : named.displayName;
    if (record == nullptr) return instead(fail(source, calledThroughNull(name)));
    if (record->is(RecordKind::Set)) return callOnSet(source, named, std::move(arguments));
    // The case of a larger set's switch has had its test.
    if (shapes_.isSetOfOne(record) && arguments[0]->is(ExprKind::Deref) &&
        !arguments[0]->operand()->isCast(CastKind::FromSet))
      arguments[0] = unlessNull(arguments[0], program_.failure(calledThroughNull(name), source.location));
    callee = chooseOverrider(round_.input.bodies.overriders(*record, named), arguments[0]->type->via);
    if (callee == nullptr) {
      return instead(error(source, {{},
                                    quote(record->displayName) + " inherits " + quote(named.displayName) +
                                        " along two paths with different bodies, which is not supported"}));
    }
  }
  round_.input.bodies.define(*callee);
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
    if (source.is(ExprKind::IndirectCall) && !source.text.empty())
      return instead(error(source, {{}, "an intrinsic that takes '...' cannot be called through a pointer"}));
    if (callee->intrinsic->effect != Effect::Shuffle && std::ranges::any_of(arguments, setIn, &Expr::type))
      return instead(
          error(source, {{}, "an intrinsic cannot take an object whose class is chosen at run time"}));
    const bool dropsObject = callee->intrinsic->kind == Intrinsic::Kind::Constant && !arguments.empty();
    if (dropsObject) return instead(program_.call(callee, {}, source.location));
    if (shapes_.isOpen(callee->result))
      return instead(
          error(source, {{}, "an intrinsic cannot return a pointer to an interface or a function"}));
    // It has no body that could take a switch's temporary by reference.
    for (std::size_t i = 0; i < std::min(arguments.size(), callee->parameters.size()); ++i) {
      if (arguments[i]->isPlace && !callee->parameters[i]->type->isReference())
        arguments[i] = program_.load(arguments[i]);
    }
  } else {
    widenVarying(*callee, arguments);
    std::vector<const Type*> parameters;
    parameters.reserve(callee->parameters.size());
    for (std::size_t i = 0; i < callee->parameters.size(); ++i) {
      const Variable& parameter = *callee->parameters[i];
      parameters.push_back(parameterFor(parameter.type, *arguments.at(i)));
      if (!round_.discoveries.sizing.contains(&parameter)) continue;
      const Expr* value = arguments[i]->is(ExprKind::Temporary) ? arguments[i]->operand()
                          : arguments[i]->isPlace               ? program_.load(arguments[i])
                                                                : arguments[i];
      if (const std::optional<Int> size = knownSize(value))
        arguments[i] = program_.node(ExprKind::Zero, parameters[i] = round_.fixed(parameter, *size), {});
    }
    parameters = round_.shareInstance(*callee, std::move(parameters));
    // What the object will point to is not the same for all who make one.
    const bool isOwnToSite = callee->kind == FunctionKind::Constructor && shapes_.isOpen(callee->result) &&
                             std::ranges::none_of(callee->parameters, [&](const Variable* parameter) {
                               return shapes_.isOpen(parameter->type);
                             });
    instance =
        round_.instance(*callee, parameters, isOwnToSite ? Shapes::Site(&source, number_) : Shapes::Site());
    if (instance == nullptr)
      return instead(error(
          source, {{}, quote(callee->displayName) + " calls itself with ever deeper nestings of classes"}));
    if (instance->result == nullptr)
      instance->result = shapes_.undecided(callee->result, {callee, round_.number(*callee, parameters)});
  }
  Expr* call = program_.call(instance, std::move(arguments), source.location);
  call->isImplicit = source.isImplicit;
  call->runsRightToLeft = source.runsRightToLeft;
  call->dispatch = isVirtual                           ? Dispatch::Virtual
                   : source.is(ExprKind::IndirectCall) ? Dispatch::Indirect
                                                       : source.dispatch;
  if (const auto accessor = round_.accessors.find(instance);
      accessor != round_.accessors.end() && accessor->second)
    round_.memberUses.noteConstantCall(target_, *call);
  const bool mayBeCovariant = callee != &named && (call->isPlace || call->type->is(TypeKind::Pointer));
  return mayBeCovariant ? view(source, call) : call;
}

Expr* BodyBinder::unlessNull(Expr* object, Expr* failure) {
  Expr* pointer = object->operand();
  // An access that keeps its own pointer also keeps what is known of the memory behind it.
  const bool isRepeated = isInert(pointer);
  Function* test = forwarder("object", {pointer});
  test->parameters[0]->name = "object";
  test->result = isRepeated ? program_.voidType() : pointer->type;
  Expr* exists = program_.convert(parametersOf(*test)[0], program_.boolType());
  test->body = {program_.branch(program_.negation(exists), {program_.evaluate(failure)})};
  if (isRepeated) return program_.comma(program_.call(test, {clone(program_, pointer)}), object);
  test->body.push_back(program_.statement(StmtKind::Return, parametersOf(*test)[0]));
  object->operands = {program_.call(test, {pointer})};
  return object;
}

Expr* BodyBinder::indirectCall(const Expr& source, std::vector<Expr*> operands) {
  Expr* selector = operands.front();
  if (selector->type->function == nullptr)
    return after(selector, fail(source, "called a null function pointer"));
  const std::vector<Function*> targets = shapes_.targetsOf(selector->type);
  if (shapes_.isSet(selector->type)) return dispatch(source, targets, std::move(operands));
  operands.erase(operands.begin());
  return after(selector, call(source, *targets[0], std::move(operands), targets[0]->isVirtual));
}

Function* BodyBinder::forwarder(const std::string& name, const std::vector<Expr*>& operands) {
  Function* function = program_.nativeFunction(name, nullptr);
  for (const Expr* operand : operands)
    function->parameters.push_back(program_.parameter(
        "argument", operand->isPlace ? program_.referenceTo(operand->type) : operand->type));
  return function;
}

std::vector<Expr*> BodyBinder::parametersOf(const Function& function) {
  std::vector<Expr*> values;
  values.reserve(function.parameters.size());
  for (Variable* parameter : function.parameters)
    values.push_back(parameter->type->isReference() ? program_.place(parameter) : program_.value(parameter));
  return values;
}

void BodyBinder::materialise(std::vector<Expr*>& arguments) {
  for (Expr*& argument : arguments) {
    if (!argument->isPlace && copyMatters(shapes_, argument->type)) argument = program_.temporary(argument);
  }
}

void BodyBinder::widenVarying(const Function& callee, std::vector<Expr*>& arguments) {
  for (std::size_t i = 0; i < callee.parameters.size(); ++i) {
    const Variable* parameter = callee.parameters[i];
    if (parameter->type->isReference() && round_.discoveries.varying.contains(parameter))
      arguments.at(i) = widen(parameter->type->element, arguments.at(i));
  }
}

const Type* BodyBinder::parameterFor(const Type* declared, const Expr& argument) {
  const Type* shape = shapes_.adopt(declared, argument.type);
  return argument.isPlace && !declared->isReference() ? program_.referenceTo(shape) : shape;
}

// A function that switches on the pointer's number and makes each call directly.
Expr* BodyBinder::dispatch(const Expr& source, const std::vector<Function*>& targets,
                           std::vector<Expr*> operands) {
  materialise(operands);
  Function* chooser = forwarder("callChosen", operands);
  chooser->parameters[0]->name = "function";
  Block cases;
  for (Function* target : targets) {
    std::vector<Expr*> arguments = parametersOf(*chooser);
    arguments.erase(arguments.begin());
    Expr* result = widen(source.type, call(source, *target, std::move(arguments), target->isVirtual));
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
  Expr* failure = program_.failure("called a null function pointer", source.location);
  append(cases, {program_.statement(StmtKind::Case), program_.evaluate(failure)});
  chooser->body = {
      program_.statement(StmtKind::Switch, program_.value(chooser->parameters[0]), std::move(cases))};
  return program_.call(chooser, std::move(operands), source.location);
}

}  // namespace inlay
