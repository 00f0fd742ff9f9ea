// Works with pointers whose class is chosen at run time.
#include <algorithm>
#include <ranges>

#include "bind/binder.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// The part of this class that lies at its start and is `base`, if there is one.
Record* leadingBase(Record* record, const Record& base) {
  if (record->origin == base.origin) return record;
  return record->bases.empty() ? nullptr : leadingBase(record->bases.front().record, base);
}

/// Null for an interface that takes no room.
const Record* partOf(const Record* record, const Record& base) {
  if (record->origin == base.origin) return record;
  for (const Base& inner : record->bases) {
    if (const Record* part = partOf(inner.record, base)) return part;
  }
  return nullptr;
}

bool haveSamePart(const std::vector<Record*>& classes, const Record& base) {
  return std::ranges::all_of(
      classes, [&](const Record* record) { return partOf(record, base) == partOf(classes[0], base); });
}

/// Classes that run the same function share one copy of it, which gets the pointer as it is. The function is
/// null for a class that cannot share.
std::vector<std::pair<Function*, std::vector<Record*>>> groupByOverrider(BindingRound& round, Record& set,
                                                                         const Function& named) {
  std::vector<std::pair<Function*, std::vector<Record*>>> groups;
  std::map<const Function*, std::optional<std::size_t>> positions;  // none if it cannot be shared
  std::set<const Function*> checked;
  for (Record* member : round.shapes.casesOf(set, *named.parent)) {
    const std::vector<Function*> overriders = round.input.bodies.overriders(*member, named);
    Function* runs = overriders.size() == 1 && member->repeatedAncestors.empty() ? overriders[0] : nullptr;
    const auto [position, isFirst] = positions.try_emplace(runs, groups.size());
    const bool isSecond = runs != nullptr && !isFirst && checked.insert(runs).second;
    if (isSecond && !haveSamePart(round.shapes.casesOf(set, *runs->parent), *runs->parent))
      position->second.reset();
    const std::optional<std::size_t> shared = runs != nullptr && !isFirst ? position->second : std::nullopt;
    (shared ? groups[*shared] : groups.emplace_back(runs, std::vector<Record*>())).second.push_back(member);
  }
  return groups;
}

/// If the classes of a set pass down objects of their own, each combination of those would need a switch, and
/// wrappers would need them without end. So after a few, such arguments go into sets too. True if they do.
bool mixIfVarying(BindingRound& round, const Function& named, const std::vector<const Type*>& types) {
  constexpr std::ptrdiff_t kMostNested = 3;
  auto outer = round.openSwitches[&named] |
               std::views::filter([&](const auto& other) { return other[0] == types[0]; });
  if (std::ranges::distance(outer) < kMostNested) return false;
  const auto declared = [&](std::size_t i) {
    const Type* type = named.parameters[i]->type;
    return types[i]->isReference() ? round.program.referenceTo(type->withoutReference()) : type;
  };
  for (const std::vector<const Type*>& other : outer) {
    for (std::size_t i = 1; i < types.size(); ++i) {
      if (round.shapes.resolve(other[i]) == round.shapes.resolve(types[i])) continue;
      round.shapes.mix(declared(i), other[i], types[i]);
      round.discoveries.hasGrown |= round.discoveries.varying.insert(named.parameters[i]).second;
    }
  }
  return round.discoveries.hasGrown;
}

}  // namespace

Expr* BodyBinder::toSet(Expr* pointer, Record& set) {
  const Type* object = pointer->type->element;
  if (object == nullptr || object->record == &set) return pointer;
  const Type* type = program_.pointerTo(program_.qualifiedLike(program_.typeOf(&set), object));
  if (object->record == nullptr) return after(pointer, program_.literal(type, 0));
  if (object->record->is(RecordKind::Set)) return program_.cast(CastKind::Reinterpret, pointer, type, false);
  Expr* tagged = program_.cast(CastKind::ToSet, pointer, type);
  tagged->operands.push_back(shapes_.tagOf(*shapes_.resolve(object)->record));
  return tagged;
}

Expr* BodyBinder::intoSetOf(const Type& holder, Expr* pointer) {
  if (!holder.is(TypeKind::Pointer) || !pointer->type->is(TypeKind::Pointer)) return nullptr;
  Record* set = setIn(&holder);
  const Type* object = shapes_.resolve(pointer->type->element);
  if (set == nullptr || object->record == nullptr || object->via != nullptr) return nullptr;
  const Record& interface = *set->ancestors.back();
  const std::vector<Record*> cases = shapes_.casesOf(*set, interface);
  const auto isCase = [&](const Record* member) { return std::ranges::count(cases, member) != 0; };
  const bool fits = object->record->is(RecordKind::Set)
                        ? std::ranges::all_of(shapes_.casesOf(*object->record, interface), isCase)
                        : isCase(object->record);
  return fits ? toSet(pointer, *set) : nullptr;
}

Expr* BodyBinder::fromSet(Expr* operand, const Type* object) {
  const Type* type = program_.pointerTo(program_.qualifiedLike(object, objectType(*operand)));
  Expr* pointer =
      program_.cast(CastKind::FromSet, operand->isPlace ? program_.addressOf(operand) : operand, type);
  return operand->isPlace ? program_.deref(pointer) : pointer;
}

Expr* BodyBinder::widen(const Type* type, Expr* operand) {
  if (type->is(TypeKind::Pointer) == operand->isPlace || operand->is(ExprKind::Error)) return operand;
  Record* set = shapes_.mixedSet(operand->isPlace ? type->record : type->element->record);
  const Type* object = objectType(*operand);
  // A tag cannot say which of two copies of a base is meant.
  if (set == nullptr || object->via != nullptr) return operand;
  if (object->record != nullptr) shapes_.admit(*set, *object->record);
  return operand->isPlace ? program_.deref(toSet(program_.addressOf(operand), *set)) : toSet(operand, *set);
}

Expr* BodyBinder::fillSwitch(const Expr& source, Function& function, const std::vector<Branch>& branches,
                             Expr* otherwise) {
  Block cases;
  for (const Branch& branch : branches) {
    Expr* result = branch.result;
    if (function.result == nullptr)
      function.result = result->isPlace ? program_.referenceTo(result->type) : result->type;
    if (!shapes_.unify(function.result->withoutReference(), result->type))
      return anyExpr(result, std::mem_fn(&Expr::problem))
                 ? result
                 : conflict(source, function.result->withoutReference(), result->type);
    for (Record* member : branch.classes)
      cases.push_back(program_.statement(StmtKind::Case, shapes_.tagOf(*member)));
    Block body;
    if (branch.declaration != nullptr) body.push_back(branch.declaration);
    if (result->type->is(TypeKind::Void)) body.push_back(program_.evaluate(std::exchange(result, nullptr)));
    body.push_back(program_.statement(StmtKind::Return, result));
    cases.push_back(program_.scope(std::move(body)));
  }
  if (otherwise == nullptr) otherwise = program_.literal(function.result, 0);
  append(cases, {program_.statement(StmtKind::Case),
                 program_.statement(otherwise->is(ExprKind::Fail) ? StmtKind::Expression : StmtKind::Return,
                                    otherwise)});
  Expr* object = parametersOf(function).front();
  Expr* tag = program_.cast(CastKind::TagOf, object->isPlace ? program_.addressOf(object) : object,
                            shapes_.tagType());
  function.body = {program_.statement(StmtKind::Switch, tag, std::move(cases))};
  return nullptr;
}

Expr* BodyBinder::callOnSet(const Expr& source, Function& named, std::vector<Expr*> arguments) {
  Record& set = *arguments[0]->type->record;
  Function* callee = nullptr;
  if (!shapes_.casesOf(set, *named.parent).empty()) {
    if (Record& wider = shapes_.switchFor(set, named, round_.entry()); &wider != &set)
      arguments[0] = program_.deref(toSet(program_.addressOf(arguments[0]), wider));
    widenVarying(named, arguments);
    materialise(arguments);
    callee = dispatcher(source, named, arguments);
  }
  if (callee == nullptr) return after(arguments[0], fail(source, calledThroughNull(named.displayName)));
  Expr* call = program_.call(callee, std::move(arguments), source.location);
  call->dispatch = Dispatch::Static;
  return call;
}

// Null if binding has to start again anyway.
Function* BodyBinder::dispatcher(const Expr& source, Function& named, const std::vector<Expr*>& arguments) {
  Record& set = *arguments[0]->type->record;
  std::vector<const Type*> types;
  types.reserve(arguments.size());
  // An overrider may change a parameter that `named` calls const.
  for (std::size_t i = 0; i < arguments.size(); ++i)
    types.push_back(parameterFor(program_.unqualified(named.parameters[i]->type), *arguments[i]));
  types = round_.shareSwitch(named, std::move(types));
  const std::size_t number = round_.number(named, types, {&set, 0});
  Function*& function = round_.dispatchers[number];
  if (function != nullptr) return function;
  if (mixIfVarying(round_, named, types)) return nullptr;

  function = forwarder(named.name, arguments);
  function->isNative = false;
  function->isDispatcher = true;
  function->displayName = set.isCallable ? set.displayName : named.displayName;
  function->parent = &set;
  function->result = shapes_.undecided(named.result, {&named, number});
  for (std::size_t i = 0; i < types.size(); ++i) {
    function->parameters[i]->name = named.parameters[i]->name;
    function->parameters[i]->type = types[i];
  }
  round_.openSwitches[&named].push_back(types);
  fillDispatcher(source, *function, named);
  round_.openSwitches[&named].pop_back();
  return function;
}

void BodyBinder::fillDispatcher(const Expr& source, Function& dispatcher, Function& named) {
  std::vector<Branch> branches;
  for (auto& [runs, classes] : groupByOverrider(round_, *dispatcher.parent, named)) {
    std::vector<Expr*> passed = parametersOf(dispatcher);
    // An interface often leaves the names of the parameters to its overriders.
    for (std::size_t i = 1; runs != nullptr && i < dispatcher.parameters.size(); ++i) {
      if (dispatcher.parameters[i]->name == "unnamed")
        dispatcher.parameters[i]->name = runs->parameters[i]->name;
    }
    Stmt* declaration = nullptr;
    const bool isShared = classes.size() > 1;
    if (!isShared) {
      Expr* object = fromSet(passed[0], program_.typeOf(classes[0]));
      Variable* local = program_.incidental(lowerFirst(classes[0]->name), program_.referenceTo(object->type));
      declaration = program_.declare(local, object);
      passed[0] = program_.place(local);
    }
    Expr* result = call(source, isShared ? *runs : named, std::move(passed), !isShared);
    if (result->is(ExprKind::Call) && !result->isDispatched()) result->dispatch = Dispatch::Static;
    if (isShared) round_.memberUses.noteSharedCase(*result, classes);
    if (isShared && (result->isPlace || result->type->is(TypeKind::Pointer))) result = view(source, result);
    branches.push_back({std::move(classes), widen(source.type, result), declaration});
  }
  // Many calls may share it, so the place is the function's.
  Expr* failure = program_.failure(calledThroughNull(dispatcher.displayName),
                                   named.location.inUserCode() ? named.location : source.location);
  if (Expr* refusal = fillSwitch(source, dispatcher, branches, failure))
    dispatcher.body = {program_.evaluate(refusal)};
}

Expr* BodyBinder::selectInSet(const Expr& source, Expr* operand, const Record& base,
                              const std::function<Expr*(Expr*)>& select) {
  // Classes that start with the same base are alike here.
  std::vector<Group> groups;
  for (Record* member : shapes_.casesOf(*objectType(*operand)->record, base)) {
    Record* part = leadingBase(member, base) != nullptr ? leadingBase(member, base) : member;
    const auto group = std::ranges::find(groups, part, &decltype(groups)::value_type::first);
    (group != groups.end() ? *group : groups.emplace_back(part, std::vector<Record*>()))
        .second.push_back(member);
  }
  return selectAmong(source, operand, lowerFirst(base.name) + "In", std::move(groups), select);
}

Expr* BodyBinder::selectAmong(const Expr& source, Expr* operand, const std::string& name,
                              std::vector<Group> groups, const std::function<Expr*(Expr*)>& select) {
  if (groups.empty()) return after(operand, fail(source, "used a null pointer"));
  if (groups.size() == 1) return select(fromSet(operand, program_.typeOf(groups[0].first)));

  Function* finder = forwarder(name, {operand});
  finder->parameters[0]->name = "object";
  std::vector<Branch> branches;
  for (auto& [part, classes] : groups) {
    Expr* result = select(fromSet(parametersOf(*finder).front(), program_.typeOf(part)));
    if (result == nullptr) return nullptr;
    branches.push_back({std::move(classes), result});
  }
  Expr* otherwise = operand->isPlace ? program_.failure("used a null pointer", source.location) : nullptr;
  if (Expr* refusal = fillSwitch(source, *finder, branches, otherwise)) return refusal;
  return program_.call(finder, {operand}, source.location);
}

Expr* BodyBinder::destroy(const Expr& source, Expr* object) {
  if (Record* set = object->type->record; set != nullptr && set->is(RecordKind::Set)) {
    std::vector<Group> groups;
    for (Record* member : shapes_.casesOf(*set, *source.operand()->type->record))
      groups.push_back({member, {member}});
    return selectAmong(source, object, "destroy", std::move(groups),
                       [&](Expr* one) { return destroy(source, one); });
  }
  round_.requireDestructors(object->type);
  Expr* destruction = program_.node(ExprKind::Destroy, source.type, {object}, source.location);
  destruction->isImplicit = source.isImplicit;
  return destruction;
}

Expr* BodyBinder::castSet(const Expr& source, Expr* operand) {
  Record& set = *objectType(*operand)->record;
  const Record& wanted = *objectType(source)->record;
  std::vector<Record*> classes = shapes_.casesOf(set, wanted);
  std::erase_if(classes, [&](const Record* member) {
    return !member->castsDynamically(*objectType(*source.operand())->record, wanted);
  });
  if (classes.size() == set.cases.size()) return view(source, operand);
  if (classes.empty())
    return after(operand, source.isPlace ? fail(source, "threw 'std::bad_cast'")
                                         : program_.literal(undecided(source.type, &source), 0));
  Function* caster = forwarder("as" + wanted.name, {operand});
  caster->parameters[0]->name = "object";
  Expr* object = parametersOf(*caster).front();
  if (classes.size() == 1) object = fromSet(object, program_.typeOf(classes[0]));
  fillSwitch(source, *caster, {{classes, object}},
             source.isPlace ? program_.failure("threw 'std::bad_cast'", source.location) : nullptr);
  return view(source, program_.call(caster, {operand}, source.location));
}

}  // namespace inlay
