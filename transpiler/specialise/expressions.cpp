// Folds what is known in an expression, and copies the rest.
#include "inline/unread_variables.hpp"
#include "ir/clone.hpp"
#include "ir/evaluate.hpp"
#include "ir/walk.hpp"
#include "specialise/specialiser.hpp"

namespace inlay {
namespace {

using enum Known::Kind;

bool isPointer(const Type* type) { return type->is(TypeKind::Pointer) || type->is(TypeKind::Null); }

const Type* objectOf(const Expr& expr) { return expr.isPlace ? expr.type : expr.type->element; }

Known numberOf(const Type* type, Int value) {
  if (!isWholeNumber(type)) return {};
  return Known::of(type->is(TypeKind::Selector) ? value : wrapTo(type, value));
}

KnownPart partNamedBy(const Expr& place) {
  return {place.field, place.field != nullptr ? nullptr : place.type->record};
}

}  // namespace

Expr* BodySpecialiser::inOrder(Expr* first, Expr* second) {
  return first != nullptr && second != nullptr ? program_.comma(first, second)
         : first != nullptr                    ? first
                                               : second;
}

Expr* BodySpecialiser::effectsOf(const Residual& residual) {
  return inOrder(residual.effect, inlay::effectsOf(program_, residual.code));
}

Expr* BodySpecialiser::codeOf(const Residual& residual, const Expr& source) {
  Expr* code = residual.code;
  if (code == nullptr && source.isPlace) {
    code = program_.deref(owner_.table.pointerTo(residual.known, program_.pointerTo(source.type), source));
  } else if (code == nullptr) {
    code = residual.known.is(At) ? owner_.table.pointerTo(residual.known, source.type, source)
                                 : program_.literal(source.type, residual.known.number);
  }
  if (residual.code == nullptr) code->regions = source.regions;
  return inOrder(residual.effect, code);
}

std::vector<Residual> BodySpecialiser::evaluateOperands(const Expr& source) {
  std::vector<Residual> operands;
  operands.reserve(source.operands.size());
  for (const Expr* operand : source.operands) operands.push_back(evaluate(*operand));
  return operands;
}

Residual BodySpecialiser::rebuilt(const Expr& source, std::span<const Residual> operands, Known known) {
  Expr* copy = program_.add(source);
  for (std::size_t i = 0; i < operands.size(); ++i)
    copy->operands[i] = codeOf(operands[i], *source.operand(i));
  const auto hide = [&](Expr*& number) {
    if (number->is(ExprKind::Literal) && isWholeNumber(number->type))
      number = owner_.table.hidden(*number, number->integer);
  };
  // The compiler would warn of code that may never run, and of CUDA's bit counts, which take signed numbers.
  if (isEvidentlyUndefined(copy) && !isEvidentlyUndefined(&source)) forEachExpr(copy->operands[1], hide);
  for (Expr*& operand : source.is(ExprKind::Intrinsic) ? std::span(copy->operands) : std::span<Expr*>()) {
    if (operand->type->is(TypeKind::Integer) && operand->integer >= Int{1} << (operand->type->count - 1))
      hide(operand);
  }
  return {copy, known};
}

Residual BodySpecialiser::folded(const Expr& source, std::span<const Residual> operands, Known known) {
  // Constants that the user wrote keep their spelling.
  const auto isAsWritten = [](const Residual& operand) {
    return operand.code != nullptr && operand.known.is(Number);
  };
  if (!known.isExact() || std::ranges::all_of(operands, isAsWritten)) return rebuilt(source, operands, known);
  Residual result{.known = known};
  for (const Residual& operand : operands) result.effect = inOrder(result.effect, effectsOf(operand));
  return result;
}

Residual BodySpecialiser::variable(const Expr& source) {
  if (source.variable->storage > Storage::Parameter) return {program_.add(source)};
  const Local local = locals_.lookup(source.variable);
  if (local.copy == nullptr) return {.known = local.target};
  Expr* copy = program_.add(source);
  copy->variable = local.copy;
  return {copy, source.variable->type->isReference() ? local.target : knowledge_.holding(current(source))};
}

Known BodySpecialiser::current(const Expr& place) {
  if (selectsOwnPart(place)) return knowledge_.partOf(current(*place.operand()), partNamedBy(place));
  const auto slot = tracked_.find(place.variable);
  return slot != tracked_.end() ? state_.values[slot->second] : Known();
}

void BodySpecialiser::store(const Expr& place, Known value) {
  if (place.variable == nullptr) {
    KnownPart part = partNamedBy(place);
    part.value = value;
    return store(*place.operand(), knowledge_.withPart(current(*place.operand()), part));
  }
  state_.values[tracked_.at(place.variable)] = value;
  ++stores_;
}

Residual BodySpecialiser::part(const Expr& source, const Type* whole, const KnownPart& which) {
  const Residual object = evaluate(*source.operand());
  Known known;
  if (object.known.is(Holding)) {
    known = knowledge_.holding(knowledge_.partOf(knowledge_.heldBy(object.known), which));
  } else if (object.known.is(Number)) {
    if (!source.isPlace) known = object.known;
  } else if (!object.known.is(Nothing) && (which.field == nullptr || !which.field->bitWidth)) {
    known = reader_.shifted(object.known, reader_.offsetOf(whole, which));
  }
  return folded(source, {&object, 1}, known);
}

Residual BodySpecialiser::index(const Expr& source) {
  const std::vector<Residual> operands = evaluateOperands(source);
  const Known first = operands[0].known;
  const Type* array = source.operand()->isPlace ? source.operand()->type : nullptr;
  Known known;
  if (array != nullptr && first.is(Holding)) {
    const auto element = [&](std::size_t at) {
      return knowledge_.partOf(knowledge_.heldBy(first), {.field = nullptr, .base = nullptr, .element = at});
    };
    const bool isKnown = operands[1].known.is(Number);
    known = element(isKnown ? static_cast<std::size_t>(operands[1].known.number) : 0);
    for (std::size_t i = 1; !isKnown && !known.is(Nothing) && i < array->count; ++i)
      known = knowledge_.join(known, element(i));
    known = knowledge_.holding(known);
  } else if (first.isZero() && isPointer(source.type)) {
    known = first;
  } else if (first.is(At) || first.is(Among)) {
    const std::size_t size = reader_.layoutOf(source.type).size;
    if (array == nullptr) {
      known = reader_.stepped(first, size, operands[1].known, true);
    } else if (operands[1].known.is(Number)) {
      known = reader_.shifted(first, operands[1].known.number * size);
    } else if (array->count <= Knowledge::kMostPlaces && holdsPointers(array)) {
      known = first;
      for (std::size_t i = 1; i < array->count; ++i)
        known = knowledge_.join(known, reader_.shifted(first, Int{i} * size));
    }
  }
  return folded(source, operands, known);
}

/// Null if it must be read where it is.
Expr* BodySpecialiser::copyOf(Known place, const Type* type, const Expr& source) {
  type = program_.unqualified(type);
  if (const Known value = type->record == nullptr ? reader_.read(place, type) : Known(); value.isExact())
    return codeOf({.known = value}, *program_.zero(type));
  if (!hasState(type) && isSimple(type)) return program_.zero(type);
  if (Expr* entry = type->is(TypeKind::Array) ? nullptr : owner_.table.copyOf(place, type, source))
    return program_.load(entry);
  Record* record = type->record;
  if (record == nullptr || record->is(RecordKind::Union) || record->intrinsic || !isSimple(type))
    return nullptr;
  std::vector<Expr*> parts;
  const auto add = [&](const KnownPart& part, Expr* named) {
    const Known own = reader_.shifted(place, reader_.offsetOf(type, part));
    parts.push_back(own.is(At) && (part.field == nullptr || !part.field->bitWidth)
                        ? copyOf(own, named->type, *named)
                        : nullptr);
  };
  Expr* whole = program_.add(source);
  for (const Base& base : record->bases)
    add({nullptr, base.record}, program_.cast(CastKind::ToBase, whole, program_.typeOf(base.record)));
  for (Field* field : record->fields) add({field, nullptr}, program_.member(whole, field));
  return std::ranges::count(parts, nullptr) == 0 ? program_.node(ExprKind::Aggregate, type, parts) : nullptr;
}

Residual BodySpecialiser::load(const Expr& source) {
  const Expr& place = *source.operand();
  if (place.variable != nullptr && place.variable->storage == Storage::Constant) {
    const std::optional<Int> value = constantValue(&source);
    return {clone(program_, &source), value ? Known::of(*value) : Known()};
  }
  if (place.is(ExprKind::Member) && place.field->bitWidth) {
    const Residual object = evaluate(*place.operand());
    const Known value = reader_.readBits(object.known, place.operand()->type, *place.field);
    if (value.isExact()) return {.known = value, .effect = effectsOf(object)};
    return {program_.load(rebuilt(place, {&object, 1}).code)};
  }
  const Residual at = evaluate(place, true);
  if (at.known.is(At)) touched_.push_back(at.known);
  if (place.field != nullptr && place.field->isFloatingBits) {
    Expr* entry = at.known.is(At) ? owner_.table.copyOf(at.known, source.type, place) : nullptr;
    return entry != nullptr ? Residual{program_.load(entry), {}, effectsOf(at)} : rebuilt(source, {&at, 1});
  }
  // An empty list has no elements, so such code is never reached.
  const Known value =
      at.known.isZero() && isPointer(place.type) ? at.known : reader_.read(at.known, place.type);
  if (value.isExact()) return {.known = value, .effect = effectsOf(at)};
  if (Expr* copy =
          at.known.is(At) && !place.type->isVolatile ? copyOf(at.known, source.type, place) : nullptr)
    return {copy, value, effectsOf(at)};
  return rebuilt(source, {&at, 1}, value);
}

Known BodySpecialiser::fromSet(Known handle, const Expr& source) {
  const Record& set = *objectOf(*source.operand())->record;
  const Record* wanted = objectOf(source)->record;  // null for a bare address
  std::optional<Targets> targets = knowledge_.targetsOf(reader_.asHandle(handle, set, wanted));
  if (!targets) return {};
  // The code gets here only for some classes.
  std::erase_if(targets->places, [&](const Target& target) {
    const auto object = std::ranges::find(set.cases, target.tag, &Record::tag);
    return wanted != nullptr && object != set.cases.end() && !(*object)->derivesFrom(*wanted);
  });
  if (targets->places.empty() && !handle.isZero()) return {};
  for (Target& target : targets->places) target.tag = 0;
  return knowledge_.among(*std::move(targets));
}

Residual BodySpecialiser::cast(const Expr& source) {
  const Expr& from = *source.operand();
  if (source.cast == CastKind::ToBase)
    return part(source, objectOf(from), {nullptr, objectOf(source)->record});
  const std::vector<Residual> operands = evaluateOperands(source);
  const Known value = operands[0].known;
  const Known inGraph = value.is(Holding) || value.is(Parts) ? Known() : value;
  std::optional<Targets> targets = knowledge_.targetsOf(inGraph);
  Known known;
  switch (source.cast) {
    case CastKind::Convert:
      if (!isPointer(from.type)) {
        known = value.is(Number) && !from.isPlace ? numberOf(source.type, value.number) : Known();
      } else if (isPointer(source.type)) {
        known = inGraph;
      } else if (source.type->is(TypeKind::Bool) && targets &&
                 targets->mayBeNull == targets->places.empty()) {
        known = Known::of(targets->mayBeNull ? 0 : 1);
      }
      break;
    case CastKind::Qualify:
      known = objectOf(from) != nullptr && objectOf(from)->isVolatile ? Known() : inGraph;
      break;
    case CastKind::Decay: known = inGraph; break;
    case CastKind::Reinterpret:
      if (from.isPlace || (isPointer(from.type) && isPointer(source.type))) known = inGraph;
      break;
    case CastKind::ToDerived:
      if (targets)
        known = reader_.shifted(inGraph,
                                -Int{reader_.offsetOf(objectOf(source), {nullptr, objectOf(from)->record})});
      break;
    case CastKind::ToSet:
      if (!targets || !operands[1].known.is(Number)) break;
      for (Target& target : targets->places) target.tag = static_cast<unsigned>(operands[1].known.number);
      known = knowledge_.among(*std::move(targets));
      break;
    case CastKind::FromSet: known = fromSet(value, source); break;
    case CastKind::TagOf:
      // If there are several, the handle stands for their tags.
      known = lastTagged_ = reader_.asHandle(value, *from.type->element->record);
      if (const std::optional<std::set<Int>> tags = valuesOf(known); tags && tags->size() == 1)
        known = Known::of(*tags->begin());
      break;
    default: break;
  }
  Residual result = folded(source, operands, known);
  if (known == value && known.is(Among)) result.choice = operands[0].choice;
  return result;
}

std::optional<std::set<Int>> BodySpecialiser::valuesOf(Known known) const {
  if (known.is(Number)) return std::set<Int>{known.number};
  const std::optional<Targets> targets = knowledge_.targetsOf(known);
  if (!targets) return std::nullopt;
  std::set<Int> tags;
  if (targets->mayBeNull) tags.insert(0);
  for (const Target& target : targets->places) tags.insert(target.tag);
  return tags;
}

Known BodySpecialiser::combine(Operator op, const Type* type, const Type* leftType, Known left, Known right) {
  const auto apply = [&](Int first, Int second) {
    const std::optional<Int> value =
        isWholeNumber(type) ? applyOperator(op, first, second, type) : std::nullopt;
    return value ? numberOf(type, *value) : Known();
  };
  if (!isPointer(leftType))
    return left.is(Number) && right.is(Number) && !isPointer(type) ? apply(left.number, right.number)
                                                                   : Known();
  const std::optional<Targets> targets = knowledge_.targetsOf(left);
  if (!targets) return {};
  if (isComparison(op)) {
    if (left.isExact() && right.isExact()) return apply(reader_.addressOf(left), reader_.addressOf(right));
    return right.isZero() && !targets->mayBeNull ? apply(1, 0) : Known();
  }
  if (leftType->element == nullptr || leftType->element->is(TypeKind::Void)) return {};
  const std::size_t size = reader_.layoutOf(leftType->element).size;
  if (isPointer(type)) {
    if (op == Operator::Subtract && right.is(Number)) right.number = -right.number;
    return reader_.stepped(left, size, right, false);
  }
  if (!left.isExact() || right.kind != left.kind || size == 0) return {};
  return numberOf(type, (Int{reader_.addressOf(left)} - Int{reader_.addressOf(right)}) / Int{size});
}

Residual BodySpecialiser::arithmetic(const Expr& source) {
  const std::vector<Residual> operands = evaluateOperands(source);
  const Known first = operands[0].known;
  if (source.is(ExprKind::Binary))
    return folded(source, operands,
                  combine(source.op, source.type, source.operand()->type, first, operands[1].known));
  if (!first.is(Number) || !isWholeNumber(source.operand()->type)) return rebuilt(source, operands);
  const Int value = source.op == Operator::Negate   ? -first.number
                    : source.op == Operator::BitNot ? ~first.number
                    : source.op == Operator::Not    ? Int{first.number == 0}
                                                    : first.number;
  return folded(source, operands, numberOf(source.type, value));
}

Residual BodySpecialiser::logical(const Expr& source) {
  const Known decisive = Known::of(source.op == Operator::Or ? 1 : 0);
  const Residual first = evaluate(*source.operand(0));
  if (first.known == decisive) return first;
  const State skipped = first.known.is(Number) ? State() : state_;
  Residual second = evaluate(*source.operand(1));
  if (first.known.is(Number)) {
    second.effect = inOrder(effectsOf(first), second.effect);
    return second;
  }
  merge(skipped);
  return rebuilt(source, std::array{first, second}, second.known == decisive ? decisive : Known());
}

Residual BodySpecialiser::conditional(const Expr& source) {
  const Residual test = evaluate(*source.operand(0));
  if (test.known.is(Number)) {
    const Expr& taken = *source.operand(test.known.isZero() ? 2 : 1);
    Residual result = evaluate(taken);
    result.effect = inOrder(effectsOf(test), result.effect);
    return result;
  }
  ++state_.tests;
  State other = state_;
  const Residual ifTrue = evaluate(*source.operand(1));
  std::swap(state_, other);
  const Residual ifFalse = evaluate(*source.operand(2));
  rejoin(other);
  const Known known = source.operand(1)->is(ExprKind::Fail)   ? ifFalse.known
                      : source.operand(2)->is(ExprKind::Fail) ? ifTrue.known
                                                              : knowledge_.join(ifTrue.known, ifFalse.known);
  Residual result = rebuilt(source, std::array{test, ifTrue, ifFalse}, known);
  if (known.isExact()) return {.known = known, .effect = effectsOf(result)};
  const auto isObject = [](const Residual& side) { return side.code == nullptr || side.choice != nullptr; };
  if (known.is(Among) && isObject(ifTrue) && isObject(ifFalse))
    result.choice = &choices_.emplace_back(Choice{result.code->operand(0), ifTrue, ifFalse});
  return result;
}

Residual BodySpecialiser::change(const Expr& source) {
  const Expr& target = *source.operand();
  const bool isAssignment = source.is(ExprKind::Assign);
  std::array<Residual, 2> operands;
  if (isAssignment) operands[1] = evaluate(*source.operand(1));
  operands[0] = evaluate(target);
  const std::span<const Residual> all(operands.data(), source.operands.size());
  if (!tracked_.contains(wholeVariableOf(target))) return rebuilt(source, all);

  const Known before = current(target);
  Known after = operands[1].known;
  if (!isAssignment) {
    const bool adds = source.op == Operator::PreIncrement || source.op == Operator::PostIncrement;
    after =
        combine(adds ? Operator::Add : Operator::Subtract, target.type, target.type, before, Known::of(1));
  } else if (source.op != Operator::None) {
    // The others depend on the type that C++ computes in.
    const bool onlyWraps =
        source.op == Operator::Add || source.op == Operator::Subtract || source.op == Operator::Multiply;
    const bool isInOwnType = isSimilar(target.type, source.operand(1)->type) && target.type->count >= 32;
    after = onlyWraps || isInOwnType ? combine(source.op, target.type, target.type, before, after) : Known();
  }
  store(target, after);
  const Known value = source.isPlace ? knowledge_.holding(after) : before;
  if (!after.isExact()) return rebuilt(source, all, value);
  Expr* assignment =
      program_.assign(operands[0].code, codeOf({.known = after}, *program_.load(operands[0].code)));
  assignment->location = source.location;
  Expr* effect = isAssignment ? effectsOf(operands[1]) : nullptr;
  return source.isPlace
             ? Residual{assignment, value, effect}
             : Residual{.known = before, .effect = program_.convert(assignment, program_.voidType())};
}

Residual BodySpecialiser::aggregate(const Expr& source) {
  const std::vector<Residual> operands = evaluateOperands(source);
  const Record* record = source.type->record;
  std::vector<KnownPart> parts;
  if (source.type->is(TypeKind::Array) && holdsPointers(source.type)) {
    for (const Residual& element : operands) parts.push_back({nullptr, nullptr, element.known, parts.size()});
  }
  if (record == nullptr || record->is(RecordKind::Union) || record->intrinsic)
    return rebuilt(source, operands, knowledge_.record(std::move(parts)));
  for (const Base& base : record->bases)
    parts.push_back({nullptr, base.record, operands[parts.size()].known});
  for (const Field* field : record->fields)
    parts.push_back({field, nullptr,
                     field->bitWidth || field->type->isVolatile ? Known() : operands[parts.size()].known});
  return rebuilt(source, operands, knowledge_.record(std::move(parts)));
}

Residual BodySpecialiser::evaluate(const Expr& source, bool isLoaded) {
  owner_.budget.spend();
  switch (source.kind) {
    case ExprKind::Literal:
    case ExprKind::Zero: {
      const bool isNull = isPointer(source.type) && source.integer == 0;
      return {program_.add(source), isNull ? Known::of(0) : numberOf(source.type, source.integer)};
    }
    case ExprKind::Variable: return variable(source);
    case ExprKind::Member: return part(source, source.operand()->type, {source.field, nullptr});
    case ExprKind::Index: return index(source);
    case ExprKind::Load: return load(source);
    case ExprKind::Deref:
    case ExprKind::AddressOf: {
      const Residual operand = evaluate(*source.operand());
      // The address of an element may be that of the array's end.
      const bool mayBeEnd = source.operand()->is(ExprKind::Index) && operand.known.is(Among);
      if (operand.known.isExact()) return {.known = operand.known, .effect = effectsOf(operand)};
      Residual result =
          rebuilt(source, {&operand, 1}, mayBeEnd ? knowledge_.widened(operand.known) : operand.known);
      result.choice = operand.choice;
      if (source.is(ExprKind::AddressOf)) result.known = forAlias(result.known, *source.operand());
      return result;
    }
    case ExprKind::Temporary: {
      const Residual value = evaluate(*source.operand());
      return rebuilt(source, {&value, 1}, isSimple(source.type) ? knowledge_.holding(value.known) : Known());
    }
    case ExprKind::Unary:
    case ExprKind::Binary: return arithmetic(source);
    case ExprKind::Logical: return logical(source);
    case ExprKind::Comma: {
      Expr* first = effectsOf(evaluate(*source.operand(0)));
      Residual second = evaluate(*source.operand(1));
      second.effect = inOrder(first, second.effect);
      return second;
    }
    case ExprKind::Conditional: return conditional(source);
    case ExprKind::Assign:
    case ExprKind::Increment: return change(source);
    case ExprKind::Cast: return cast(source);
    case ExprKind::Aggregate: return aggregate(source);
    case ExprKind::Call: return call(source, isLoaded);
    default: return rebuilt(source, evaluateOperands(source));
  }
}

// A temporary may be changed through a pointer to it, which nothing follows.
Known BodySpecialiser::forAlias(Known place, const Expr& source) {
  return place.is(Holding) && wholeVariableOf(source) == nullptr ? Known() : place;
}

}  // namespace inlay
