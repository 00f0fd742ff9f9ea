#include <functional>
#include "bind/binder.hpp"
#include "ir/evaluate.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

bool isAlwaysNull(const Type* shape) {
  return shape->is(TypeKind::Null) ||
         (shape->isScalar() && shape->element != nullptr && shape->element->is(TypeKind::Unknown));
}

bool mayHaveEffects(const Expr* root) {
  return anyExpr(root, [](const Expr* expr) {
    return expr->function != nullptr || expr->is(ExprKind::Assign) || expr->is(ExprKind::Increment) ||
           expr->is(ExprKind::Fail) || expr->is(ExprKind::Error) || expr->is(ExprKind::ConstructAt) ||
           expr->is(ExprKind::Destroy);
  });
}

/// A class that this object may have, and that has `base` twice without the shape saying which is meant.
const Record* hasTwice(const Type& object, const Record* base) {
  if (object.record == nullptr || object.via != nullptr) return nullptr;
  const auto member =
      std::ranges::find_if(object.record->cases, [&](const Record* record) { return record->repeats(base); });
  return member != object.record->cases.end() ? *member
         : object.record->repeats(base)       ? object.record
                                              : nullptr;
}

Expr* failIfNull(Program& program, Expr* pointer, Expr* failure) {
  Function* check = program.nativeFunction("target", pointer->type, failure->location);
  Variable* given = check->parameters.emplace_back(program.parameter("target", pointer->type));
  Expr* isNull = program.binary(Operator::Equal, program.value(given), program.literal(pointer->type, 0));
  check->body = {
      program.branch(isNull, {program.evaluate(program.failure(failure->text, failure->location))}),
      program.statement(StmtKind::Return, program.value(given))};
  return program.call(check, {pointer}, failure->location);
}

Diagnostic steppingThroughSet(const Record& set) {
  return {{},
          "this steps through an array, but the pointer to " + quote(set.displayName) +
              " may hold objects of several classes",
          {{{}, "use an array of pointers"}}};
}

/// The classes in which two shapes differ.
std::pair<const Type*, const Type*> difference(Shapes& shapes, const Type* left, const Type* right,
                                               int depth = 0) {
  if (left->kind == right->kind && left->element != nullptr && right->element != nullptr)
    return difference(shapes, left->element, right->element, depth);
  if (left->record != nullptr && right->record != nullptr && left->record->origin == right->record->origin &&
      depth < 16) {
    const auto leftParts = shapes.partsOf(*left->record);
    const auto rightParts = shapes.partsOf(*right->record);
    const auto [a, b] = std::ranges::mismatch(leftParts, rightParts, isSimilar);
    if (a != leftParts.end() && b != rightParts.end()) return difference(shapes, *a, *b, depth + 1);
  }
  return {left->unqualified, right->unqualified};
}

}  // namespace

Expr* BodyBinder::poison(const Expr& source, ExprKind kind) {
  const Type* type = source.isPlace ? undecided(program_.referenceTo(source.type), &source)->element
                                    : undecided(source.type, &source);
  Expr* expr = program_.node(kind, type, {}, source.location);
  expr->isPlace = source.isPlace;
  return expr;
}

Expr* BodyBinder::fail(const Expr& source, std::string why) {
  Expr* failure = poison(source, ExprKind::Fail);
  failure->text = std::move(why);
  return failure;
}

Expr* BodyBinder::error(const Expr& source, Diagnostic problem) {
  Expr* refusal = poison(source, ExprKind::Error);
  if (problem.location.file == nullptr) problem.location = source.location;
  if (problem.location.file == nullptr) problem.location = statement_;
  refusal->problem = program_.add(std::move(problem));
  return refusal;
}

Expr* BodyBinder::conflict(const Expr& source, const Type* left, const Type* right) {
  // Binding starts again if either helps.
  if (!source.isPlace || source.is(ExprKind::Assign) ||
      !shapes_.mix(program_.referenceTo(source.type), program_.referenceTo(left),
                   program_.referenceTo(right)))
    shapes_.mix(source.type, left, right);
  const auto [one, other] = difference(shapes_, shapes_.resolve(left), shapes_.resolve(right));
  if (one->is(TypeKind::Selector)) {
    return error(source, {{},
                          "this may point to either of two data members, which is not supported",
                          {{{}, "choose between references to the members instead"}}});
  }
  if (one->is(TypeKind::Fixed) || other->is(TypeKind::Fixed)) {
    const Variable* constant = (one->is(TypeKind::Fixed) ? one : other)->constant;
    return error(source, {{},
                          quote(constant->name) + " is listed under 'constants', so an object from the host "
                                                  "that has it cannot be mixed with others, or assigned",
                          {{{}, "use a struct without that member here"}}});
  }
  if (one->via != other->via) {
    return error(source, {{},
                          "this mixes two bases of one class within " + quote(describe(one)) +
                              ", which is not supported"});
  }
  return error(source,
               {{},
                "these pointers to interfaces cannot be mixed on the device",
                {{{},
                  "one is stored in an object from the host, or in one that points to its own class; "
                  "to read it, copy it to a local pointer first; to set it, keep an index instead"}}});
}

Expr* BodyBinder::after(Expr* discarded, Expr* value) {
  return mayHaveEffects(discarded) ? program_.comma(program_.convert(discarded, program_.voidType()), value)
                                   : value;
}

Expr* BodyBinder::bind(const Expr& source) {
  Expr* bound = bindExactly(source);
  return source.isPlace ? bound : widen(source.type, bound);
}

Expr* BodyBinder::bindExactly(const Expr& source) {
  // The two pointers may be held differently, and their values still go together.
  if (source.is(ExprKind::Load) && source.type->is(TypeKind::Pointer) &&
      source.operand()->is(ExprKind::Conditional) && shapes_.isOpen(source.type)) {
    return choice(*round_.loadOf(source.operand()));
  }
  if (source.is(ExprKind::Load) && source.type->is(TypeKind::Pointer) &&
      source.operand()->is(ExprKind::Member) && shapes_.isOpen(source.type))
    return loadMember(source);
  if (source.is(ExprKind::Logical) || source.is(ExprKind::Conditional)) return choice(source);
  if (source.is(ExprKind::ConstructAt) && source.operand()->isCast(CastKind::Reinterpret))
    return constructInBytes(source);
  Expr* copy = program_.add(source);
  const bool onlyLooks = source.is(ExprKind::Deref) || source.is(ExprKind::Index) ||
                         source.is(ExprKind::Cast) || source.is(ExprKind::Binary);
  for (Expr*& operand : copy->operands) {
    const bool isRoom = source.is(ExprKind::ConstructAt) && operand == source.operand();
    operand = onlyLooks || isRoom ? bindExactly(*operand) : bind(*operand);
  }
  Expr* bound = bindNode(source, copy);
  bound = usable(source, bound);
  if (bound->type->is(TypeKind::Fixed) && bound->isPlace)
    bound = after(bound, program_.place(bound->type->constant));
  if (bound->location.file == nullptr) bound->location = source.location;
  if (!bound->isPlace && !(source.is(ExprKind::Aggregate) && source.isImplicit))
    round_.requireDestructors(bound->type);
  return bound;
}

Expr* BodyBinder::usable(const Expr& source, Expr* bound) {
  if (!bound->type->is(TypeKind::Opaque) || !bound->isPlace || bound->is(ExprKind::Error)) return bound;
  const Diagnostic* problem = bound->type->problem;
  if (round_.hosts.front().isUnbound(problem)) round_.usesUnbound.insert(&target_);
  return error(source, *problem);
}

// The classes of a set may each hold the pointer differently, and its values still go together.
Expr* BodyBinder::loadMember(const Expr& source) {
  const Expr& place = *source.operand();
  const auto loadFrom = [&](Expr* object) {
    return load(source, usable(place, member(place, object, *place.field)));
  };
  Expr* object = bind(*place.operand());
  round_.memberUses.noteAccess(target_, *object, *place.field);
  if (setIn(object->type) == nullptr) return loadFrom(object);
  return selectInSet(source, object, *place.field->parent,
                     [&](Expr* one) { return widen(source.type, loadFrom(one)); });
}

Expr* BodyBinder::bindNode(const Expr& source, Expr* copy) {
  Expr* first = copy->operands.empty() ? nullptr : copy->operand();
  switch (source.kind) {
    case ExprKind::Member:
      round_.memberUses.noteAccess(target_, *first, *source.field);
      return member(source, first, *source.field);
    case ExprKind::SelectedMember: {
      const Field* field = copy->operand(1)->type->field;
      if (field != nullptr) round_.memberUses.noteAccess(target_, *first, *field);
      return after(copy->operand(1), field != nullptr
                                         ? member(source, first, *field)
                                         : after(first, fail(source, "used a null pointer to a member")));
    }
    case ExprKind::Index:
    case ExprKind::Deref:
      if (first->type->element == nullptr) return after(first, fail(source, "used a null pointer"));
      // A set's switch fails by itself.
      if (source.type->record != nullptr && source.type->record->isCallable &&
          setIn(first->type) == nullptr && !first->is(ExprKind::AddressOf) &&
          source.operand()->is(ExprKind::Load))
        first = failIfNull(program_, first, fail(source, "called an empty std::function"));
      if (source.is(ExprKind::Deref)) return program_.deref(first);
      if (setIn(first->type) != nullptr && !first->isPlace)
        return error(source, steppingThroughSet(*first->type->element->record));
      return program_.index(first, copy->operand(1));
    case ExprKind::AddressOf: return program_.addressOf(first);
    case ExprKind::Load: return load(source, first);
    case ExprKind::Temporary: return program_.temporary(first);
    case ExprKind::Comma: return program_.comma(first, copy->operand(1));
    case ExprKind::Increment:
    case ExprKind::Assign: return assign(source, copy);
    case ExprKind::Binary:
      if (isComparison(source.op)) return compare(source, copy);
      for (const Expr* operand : copy->operands) {
        if (const Record* set = setIn(operand->type)) return error(source, steppingThroughSet(*set));
      }
      if (source.type->is(TypeKind::Pointer))
        copy->type = copy->operand(first->type->is(TypeKind::Pointer) ? 0 : 1)->type;
      return copy;
    case ExprKind::Cast: return cast(source, copy);
    case ExprKind::Aggregate: return aggregate(source, copy);
    case ExprKind::Call:
    case ExprKind::Construct:
    case ExprKind::VirtualCall:
      return call(source, *source.function, copy->operands, source.is(ExprKind::VirtualCall));
    case ExprKind::IndirectCall: return indirectCall(source, copy->operands);
    case ExprKind::ConstructAt:
      copy->type = first->type;
      return shapes_.unify(first->type->element, copy->operand(1)->type)
                 ? copy
                 : conflict(source, first->type, program_.pointerTo(copy->operand(1)->type));
    case ExprKind::Destroy: return destroy(source, first);
    case ExprKind::Intrinsic:
      if (source.function->intrinsic->effect == Effect::Allocates)
        copy->type = program_.pointerTo(undecided(source.type->element, &source));
      return copy;
    case ExprKind::Unary: return copy;
    default: return leaf(source, copy);
  }
}

// Raw storage has no shape of its own, so it takes that of the new object.
Expr* BodyBinder::constructInBytes(const Expr& source) {
  Expr* storage = bind(*source.operand(0)->operand());
  Expr* value = bind(*source.operand(1));
  const Type* pointer = program_.pointerTo(value->type);
  return program_.node(ExprKind::ConstructAt, pointer,
                       {program_.cast(CastKind::Reinterpret, storage, pointer, false), value},
                       source.location);
}

Expr* BodyBinder::leaf(const Expr& source, Expr* copy) {
  if (source.is(ExprKind::Variable)) {
    if (source.variable->storage == Storage::Shared && source.variable->value != nullptr)
      return sizedArray(source);
    const auto local = variables_.find(source.variable);
    return program_.place(local != variables_.end() ? local->second : round_.global(*source.variable),
                          source.location);
  }
  if (Function* target = source.type->function) {
    Expr* selector = program_.literal(shapes_.selectorFor(target), shapes_.numberOf(target));
    selector->text = target->name;
    return selector;
  }
  if (source.type->field == nullptr) copy->type = poison(source, source.kind)->type;
  return copy;
}

std::optional<Int> BodyBinder::knownSize(const Expr* bound) {
  if (const std::optional<Int> size = knownValue(bound)) return size;
  std::function<void(const Expr*)> learn = [&](const Expr* part) {
    const auto source =
        std::ranges::find(variables_, part->variable, [](const auto& entry) { return entry.second; });
    if (source == variables_.end() || !isOnlyRead(target_.origin->body, source->first)) return;
    if (part->variable->storage == Storage::Parameter && part->type->isIntegral())
      round_.discoveries.hasGrown |= round_.discoveries.sizing.insert(source->first).second;
    if (const auto value = initializers_.find(part->variable); value != initializers_.end())
      forEachExpr(value->second, learn);
  };
  forEachExpr(bound, learn);
  return std::nullopt;
}

Expr* BodyBinder::sizedArray(const Expr& source) {
  const std::optional<Int> length = knownSize(bind(*source.variable->value));
  if (length && *length > 0)
    return program_.place(round_.sharedArray(*source.variable, *length), source.location);
  if (length) return error(source, {{}, quote(source.variable->name) + " must have at least one element"});
  return error(source,
               {{},
                "the size of " + quote(source.variable->name) + " must be known when the kernel is made",
                {{{},
                  "list the member or parameter that it depends on under 'constants' in {config}, or use "
                  "inlay::dynamic_shared"}}});
}

// The branch that a constant rules out is dropped unseen, with any errors in it.
Expr* BodyBinder::choice(const Expr& source) {
  Expr* condition = bind(*source.operand());
  const std::optional<Int> known = knownValue(condition);
  if (source.is(ExprKind::Logical)) {
    if (known)
      return (*known != 0) == (source.op == Operator::And) ? bind(*source.operand(1))
                                                           : program_.boolean(*known != 0);
    return program_.binary(source.op, condition, bind(*source.operand(1)));
  }
  if (known) return bind(*source.operand(*known != 0 ? 1 : 2));
  Expr* ifTrue = widen(source.type, bind(*source.operand(1)));
  Expr* ifFalse = widen(source.type, bind(*source.operand(2)));
  if (!shapes_.unify(ifTrue->type, ifFalse->type)) {
    Expr* refusal = conflict(source, ifTrue->type, ifFalse->type);
    return anyExpr(ifTrue, std::mem_fn(&Expr::problem))    ? ifTrue
           : anyExpr(ifFalse, std::mem_fn(&Expr::problem)) ? ifFalse
                                                           : refusal;
  }
  return program_.conditional(condition, ifTrue, ifFalse);
}

Expr* BodyBinder::assign(const Expr& source, Expr* copy) {
  Expr*& target = copy->operands[0];
  if (source.type->is(TypeKind::Pointer) &&
      (target->type->record != nullptr || target->type->is(TypeKind::Null))) {
    if (target->type->record != nullptr)
      round_.discoveries.hasGrown |=
          round_.discoveries.reassigned.insert(source.type->element->record).second;
    return error(source,
                 {{},
                  "a pointer that is bound to null, or to one function, cannot be changed on the device",
                  {{{}, "bind it to a list, or copy it to a local pointer"}}});
  }
  if (target->type->is(TypeKind::Unknown)) return after(target, fail(source, "used a null pointer"));
  if (source.type->record != nullptr && target->type->record != nullptr) {
    Expr* sliced = slice(source, target, *source.type->record);
    if (sliced == nullptr) return after(copy->operand(1), target);
    target = sliced;
  }
  copy->type = source.isPlace ? target->type : target->type->unqualified;
  if (source.op != Operator::None || !shapes_.isOpen(source.type) ||
      shapes_.unify(target->type, copy->operand(1)->type))
    return copy;
  if (Expr* handle = intoSetOf(*target->type, copy->operand(1))) {
    copy->operands[1] = handle;
    return copy;
  }
  return conflict(source, target->type, copy->operand(1)->type);
}

Expr* BodyBinder::nullTest(Expr* pointer, const Type& imported) {
  round_.memberUses.noteNullTest(target_, imported);
  if (isAlwaysNull(pointer->type)) return after(pointer, program_.boolean(false));
  if (pointer->is(ExprKind::AddressOf) || (pointer->is(ExprKind::Literal) && pointer->integer != 0))
    return after(pointer, program_.boolean(true));
  return nullptr;
}

Expr* BodyBinder::compare(const Expr& source, Expr* copy) {
  Expr*& left = copy->operands[0];
  Expr*& right = copy->operands[1];
  const bool isEquality = source.op == Operator::Equal || source.op == Operator::NotEqual;
  for (const auto& [pointer, other] : {std::pair{left, right}, {right, left}}) {
    const bool isNull =
        isAlwaysNull(other->type) || (other->type->is(TypeKind::Pointer) && other->is(ExprKind::Literal));
    if (!isEquality || !isNull || mayHaveEffects(other)) continue;
    if (Expr* isSet = nullTest(pointer, *source.operand(pointer == left ? 0 : 1)->type))
      return source.op == Operator::NotEqual ? isSet : program_.negation(isSet);
    return program_.binary(source.op, pointer, program_.literal(pointer->type, 0));
  }
  for (const Expr* operand : copy->operands) {
    if (const Record* whole = operand->type->is(TypeKind::Pointer)
                                  ? hasTwice(*operand->type->element, objectType(*source.operand())->record)
                                  : nullptr) {
      return error(source,
                   {{},
                    quote(whole->displayName) + " contains " +
                        quote(describe(objectType(*source.operand())->unqualified)) +
                        " more than once, and the device cannot tell which of them this pointer means",
                    {{{}, "make it a virtual base"}}});
    }
  }
  if (objectType(*left)->via != objectType(*right)->via) return conflict(source, left->type, right->type);
  // The tag would come first in the order.
  for (Expr*& operand : copy->operands) {
    if (!isEquality && isComparison(source.op) && operand->type->is(TypeKind::Pointer) &&
        setIn(operand->type) != nullptr)
      operand = fromSet(operand, program_.voidType());
  }
  if (left->type->is(TypeKind::Pointer) && !isSimilar(left->type, right->type)) {
    // An address alone would lack the tag.
    if (Record* set = setIn(left->type) != nullptr ? setIn(left->type) : setIn(right->type)) {
      for (Expr*& operand : copy->operands) operand = toSet(operand, *set);
      return copy;
    }
    for (Expr*& operand : copy->operands)
      operand = program_.cast(CastKind::Reinterpret, operand,
                              program_.pointerTo(program_.qualified(program_.voidType(), true)), false);
  }
  if (left->type->field != right->type->field && left->type->field != nullptr &&
      right->type->field != nullptr)
    return conflict(source, left->type, right->type);
  return copy;
}

Expr* BodyBinder::cast(const Expr& source, Expr* copy) {
  Expr* operand = copy->operand();
  const Type* from = source.operand()->type;
  switch (source.cast) {
    case CastKind::Convert:
      if (Expr* isSet = source.type->is(TypeKind::Bool) && !from->isArithmetic() && !from->is(TypeKind::Enum)
                            ? nullTest(operand, *from)
                            : nullptr)
        return isSet;
      return copy;
    case CastKind::Decay:
      if (operand->type->element == nullptr) return after(operand, fail(source, "used a null pointer"));
      copy->type = program_.pointerTo(operand->type->element);
      return copy;
    case CastKind::Qualify:
      if (source.isPlace) {
        copy->type = program_.qualifiedLike(
            shapes_.adopt(program_.referenceTo(source.type), operand->type)->element, source.type);
      } else {
        copy->type = shapes_.adopt(source.type, operand->type);
      }
      return copy;
    case CastKind::ToDerived:
      if (!shapes_.keepsCompleteClass(*objectType(*source.operand())->record)) {
        if (shapes_.keepsCompleteClass(*objectType(source)->record))
          shapes_.track(*objectType(*source.operand())->record);
        return copy;
      }
      [[fallthrough]];
    case CastKind::ToVirtualBase:
    case CastKind::ToBase: return view(source, operand);
    case CastKind::Dynamic: {
      const Record* actual = objectType(*operand)->record;
      const Record* wanted = objectType(source)->record;
      const bool isSet = actual != nullptr && actual->is(RecordKind::Set);
      if (wanted == nullptr)
        return program_.cast(isSet ? CastKind::FromSet : CastKind::Reinterpret, operand, source.type, false);
      if (isSet) return castSet(source, operand);
      if (actual == nullptr || actual->castsDynamically(*objectType(*source.operand())->record, *wanted))
        return view(source, operand);
      return after(operand, source.isPlace ? fail(source, "threw 'std::bad_cast'")
                                           : program_.literal(undecided(source.type, &source), 0));
    }
    default:
      if (setIn(operand->type) != nullptr && !operand->isPlace)
        copy->operands[0] = fromSet(operand, program_.voidType());
      if (!shapes_.isOpen(source.isPlace ? program_.referenceTo(source.type) : source.type) ||
          operand->is(ExprKind::Error))
        return copy;
      // New memory takes the shape of what is put there.
      if (allocates(operand->isCast(CastKind::Reinterpret) ? operand->operand() : operand) &&
          (source.type->element->record == nullptr || !source.type->element->record->isPolymorphic)) {
        copy->type = program_.pointerTo(undecided(source.type->element, &source));
        return copy;
      }
      return error(source, {{},
                            "this cast hides which class the object has, or which functions it points to, "
                            "and the device has no way to find out",
                            {{{}, "keep the pointer's type"}}});
  }
}

Expr* BodyBinder::aggregate(const Expr& source, Expr* copy) {
  if (!shapes_.isOpen(source.type)) return copy;
  if (copy->operands.empty()) return poison(source, ExprKind::Zero);
  if (source.type->is(TypeKind::Array)) {
    const Type* element = copy->operand()->type;
    for (const Expr* operand : copy->operands) {
      if (!shapes_.unify(element, operand->type))
        return conflict(source, program_.withElement(source.type, element),
                        program_.withElement(source.type, operand->type));
    }
    copy->type = shapes_.adopt(source.type, program_.withElement(source.type, element));
    return copy;
  }
  Record& record = *source.type->record;
  std::vector<const Type*> parts =
      shapes_.partsOf(record.is(RecordKind::Union) ? *undecided(source.type, &source)->record : record);
  const std::size_t first = record.is(RecordKind::Union)
                                ? std::ranges::find(record.fields, source.field) - record.fields.begin()
                                : 0;
  for (std::size_t i = 0; i < copy->operands.size(); ++i) {
    parts[first + i] =
        shapes_.adopt(record.is(RecordKind::Union) ? source.field->type : parts[i], copy->operand(i)->type);
  }
  copy->type = program_.typeOf(shapes_.specialise(record, parts));
  if (record.is(RecordKind::Union)) copy->field = copy->type->record->fields[first];
  return copy;
}

}  // namespace inlay
