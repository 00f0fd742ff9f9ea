// Finds bases and members within complete objects, and copies objects.
#include "bind/binder.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

void findBase(Record& record, const Record& wanted, std::vector<Record*>& path,
              std::vector<std::vector<Record*>>& found) {
  if (record.origin == wanted.origin) return found.push_back(path);
  for (const Base& base : record.bases) {
    path.push_back(base.record);
    findBase(*base.record, wanted, path, found);
    path.pop_back();
  }
}

/// Whether a value of this shape holds what only the host's objects may: a bound object in the place of a
/// pointer, a constant, or a pointer to a mixed interface that is not to its set.
bool hasEmbedded(Shapes& shapes, const Type* source, const Type* shape) {
  if (source->is(TypeKind::Array) && shape->is(TypeKind::Array))
    return hasEmbedded(shapes, source->element, shape->element);
  if (shape->is(TypeKind::Fixed)) return true;
  if (source->is(TypeKind::Pointer)) {
    const Record* set = shapes.mixedSet(source->element->record);
    return shape->record != nullptr || shape->is(TypeKind::Null) ||
           (set != nullptr && shape->is(TypeKind::Pointer) && shape->element->record != set);
  }
  if (source->is(TypeKind::Selector)) return shape->is(TypeKind::Null);
  if (shape->record == nullptr || &shapes.sourceOf(*shape->record) == shape->record) return false;
  return !std::ranges::equal(
      shapes.partsOf(shapes.sourceOf(*shape->record)), shapes.partsOf(*shape->record),
      [&](const Type* from, const Type* to) { return !hasEmbedded(shapes, from, to); });
}

/// A base's destructor is bound without its complete object, yet that of a std::variant casts down to it. The
/// shape of a derived class that adds no data follows from the base's.
Record* withoutMoreData(Shapes& shapes, Record& derived, const Type* base) {
  if (derived.isPolymorphic || !derived.fields.empty()) return nullptr;
  std::vector<const Type*> parts = shapes.partsOf(derived);
  const auto own = std::ranges::find(parts, base->record->origin, &Type::record);
  if (own == parts.end() ||
      std::ranges::any_of(parts, [&](const Type* part) { return part != *own && shapes.isOpen(part); }))
    return nullptr;
  *own = base;
  return shapes.specialise(derived, parts);
}

}  // namespace

Expr* BodyBinder::upcast(const Expr& source, Expr* operand, const Record& base) {
  const Type* object = objectType(*operand);
  if (object->record->is(RecordKind::Set))
    return selectInSet(source, operand, base, [&](Expr* member) { return upcast(source, member, base); });
  std::vector<Record*> path;
  std::vector<std::vector<Record*>> paths;
  findBase(*object->record, base, path, paths);
  if (paths.size() > 1 && object->via != nullptr) {
    std::erase_if(paths, [&](const std::vector<Record*>& way) {
      return std::ranges::find(way, object->via, &Record::origin) == way.end();
    });
  }
  if (paths.size() > 1) {
    return error(source, {{},
                          quote(object->record->displayName) + " contains " + quote(base.displayName) +
                              " more than once, which is not supported here",
                          {{{}, "make it a virtual base"}}});
  }
  if (paths.empty()) {
    for (Field* field : object->record->fields) {
      if (!field->isVirtualBase || field->type->element->record == nullptr ||
          !field->type->element->record->derivesFrom(base))
        continue;
      Expr* pointer =
          program_.load(program_.member(operand->isPlace ? operand : program_.deref(operand), field));
      return upcast(source, operand->isPlace ? program_.deref(pointer) : pointer, base);
    }
    return nullptr;
  }
  for (Record* step : paths[0]) {
    const Type* type = program_.qualifiedLike(program_.typeOf(step), object);
    operand = program_.cast(CastKind::ToBase, operand, operand->isPlace ? type : program_.pointerTo(type));
  }
  return operand;
}

Expr* BodyBinder::slice(const Expr& source, Expr* operand, const Record& base) {
  round_.memberUses.noteSlice(*objectType(*operand)->record, base);
  return upcast(source, operand, base);
}

// The object as the class that `source` has. It stays the complete object wherever that is still needed.
Expr* BodyBinder::view(const Expr& source, Expr* operand) {
  const Record* wanted = objectType(source)->record;
  const Type* actual = objectType(*operand);
  if (wanted == nullptr || operand->is(ExprKind::Error)) return operand;
  if (actual->record == nullptr) {
    if (shapes_.keepsCompleteClass(*wanted)) return operand;
    return after(operand,
                 source.isPlace ? fail(source, "used a null pointer") : program_.literal(source.type, 0));
  }
  if (!actual->record->is(RecordKind::Set) && !actual->record->derivesFrom(*wanted)) {
    if (Record* whole = withoutMoreData(shapes_, *wanted->origin, program_.typeOf(actual->record))) {
      const Type* type = program_.qualifiedLike(program_.typeOf(whole), actual);
      return program_.cast(CastKind::ToDerived, operand, operand->isPlace ? type : program_.pointerTo(type),
                           false);
    }
    return after(operand, fail(source, "cast a " + quote(actual->record->displayName) + " to " +
                                           quote(wanted->displayName)));
  }
  if (!actual->record->repeatedAncestors.empty()) {
    const Record* from = source.isCast(CastKind::ToBase) ? objectType(*source.operand())->record : nullptr;
    Type marked = *actual;
    marked.via = !actual->record->repeats(wanted)                    ? nullptr
                 : from != nullptr && !actual->record->repeats(from) ? from
                                                                     : actual->via;
    operand->type = operand->isPlace ? program_.intern(marked) : program_.pointerTo(program_.intern(marked));
  }
  if (shapes_.keepsCompleteClass(*wanted) && source.cast != CastKind::ToVirtualBase) return operand;
  Expr* base = slice(source, operand, *wanted);
  if (base != nullptr) return base;
  return error(source, {{},
                        quote(actual->record->displayName) + " cannot be used as " +
                            quote(wanted->displayName) + " on the device"});
}

Expr* BodyBinder::member(const Expr& source, Expr* object, const Field& field) {
  if (object->type->record == nullptr) return after(object, fail(source, "used a null pointer"));
  // A bit-field has no address for a switch to choose, so that goes as far as its class.
  if (object->type->record->is(RecordKind::Set) && !field.bitWidth)
    return selectInSet(source, object, *field.parent, [&](Expr* one) { return member(source, one, field); });
  object = upcast(source, object, *field.parent);
  if (object == nullptr)
    return error(source, {{}, quote(field.name) + " cannot be reached from here on the device"});
  if (object->is(ExprKind::Error) || object->type->record == nullptr) return object;  // a set may be empty
  Expr* place =
      program_.member(object, *std::ranges::find(object->type->record->fields, field.origin, &Field::origin));
  place->location = source.location;
  round_.memberUses.noteField(target_, *place->field);
  return place->type->is(TypeKind::Fixed) ? after(object, program_.place(place->type->constant)) : place;
}

Expr* BodyBinder::copyOut(const Expr& source, const Type* sourceType, const std::function<Expr*()>& place,
                          Discriminant discriminant) {
  const Type* shape = program_.unqualified(place()->type);
  if (shape->is(TypeKind::Opaque)) return program_.node(ExprKind::Zero, shape, {});
  if (shape->is(TypeKind::Fixed)) return program_.value(shape->constant);
  if (shape->is(TypeKind::Null) && !sourceType->is(TypeKind::Null))
    return program_.literal(undecided(sourceType, &source), 0);
  if (sourceType->is(TypeKind::Pointer))
    return widen(sourceType, shape->record != nullptr ? program_.addressOf(place()) : program_.load(place()));
  if (!shape->is(TypeKind::Array) && !hasEmbedded(shapes_, sourceType, shape)) return program_.load(place());

  Expr* copy = program_.node(ExprKind::Aggregate, shape, {});
  if (shape->is(TypeKind::Array)) {
    for (std::size_t i = 0; i < shape->count; ++i) {
      copy->operands.push_back(copyOut(source, sourceType->element, [&] {
        return program_.index(place(), program_.literal(program_.intType(), i));
      }));
    }
    copy->type =
        shapes_.adopt(program_.unqualified(sourceType), program_.withElement(shape, copy->operand()->type));
    return copy;
  }
  Record& record = shapes_.sourceOf(*shape->record);
  round_.memberUses.noteSlice(record, record);
  std::vector<const Type*> parts = shapes_.partsOf(record);
  // The copy may not mention a member that is null or constant, which a launch must still check.
  for (const Field* field : shape->record->fields) {
    if (hasEmbedded(shapes_, field->origin->type, field->type)) round_.memberUses.noteField(target_, *field);
  }
  const std::vector<Field*>& fields = shape->record->fields;
  const auto which =
      std::ranges::find_if(fields, [](const Field* field) { return field->origin->isDiscriminant; });
  if (which != fields.end())
    discriminant = {[&] { return program_.load(program_.member(place(), *which)); }, 0};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto part = [&] {
      if (i >= record.bases.size()) return program_.member(place(), fields[i - record.bases.size()]);
      return program_.cast(CastKind::ToBase, place(),
                           program_.qualified(program_.typeOf(shape->record->bases[i].record), true));
    };
    const int passed = record.is(RecordKind::Union) ? static_cast<int>(i) : 0;
    copy->operands.push_back(
        copyOut(source, parts[i], part, {discriminant.value, discriminant.first + passed}));
    parts[i] = shapes_.adopt(parts[i], copy->operands.back()->type);
  }
  copy->type = program_.typeOf(shapes_.specialise(record, parts));
  return record.is(RecordKind::Union) ? chooseMember(source, *copy, discriminant) : copy;
}

Expr* BodyBinder::chooseMember(const Expr& source, Expr& copies, const Discriminant& discriminant) {
  const std::vector<Field*>& fields = copies.type->record->fields;
  if (!discriminant.value || fields.size() > 2 || !fields.back()->origin->alternative) {
    return program_.error(copies.type, false,
                          {source.location,
                           "a union that holds a pointer to a bound object cannot be copied",
                           {{{}, "copy the member that is in use, or make it a std::variant"}}});
  }
  const auto holding = [&](std::size_t position) {
    Expr* whole = program_.node(ExprKind::Aggregate, copies.type, {copies.operand(position)});
    whole->field = fields[position];
    return whole;
  };
  if (fields.size() == 1) return holding(0);
  // An optional's first member is empty, and so it is the one for 0 too.
  Expr* isFirst = program_.binary(Operator::Equal, program_.convert(discriminant.value(), program_.intType()),
                                  program_.number(discriminant.first));
  return program_.conditional(isFirst, holding(0), holding(1));
}

Expr* BodyBinder::load(const Expr& source, Expr* place) {
  if (place->type->is(TypeKind::Unknown)) return after(place, fail(source, "used a null pointer"));
  if (!source.type->is(TypeKind::Null) && place->type->is(TypeKind::Null))
    return after(place, program_.literal(undecided(source.type, &source), 0));
  if (source.type->is(TypeKind::Pointer) && place->type->record != nullptr) return program_.addressOf(place);
  if (source.type->record == nullptr || place->type->record == nullptr) return program_.load(place);

  // Each class of a set may hold its pointers differently, and the copies still go together.
  if (place->type->record->is(RecordKind::Set) && shapes_.isOpen(source.type))
    return selectInSet(source, place, *source.type->record, [&](Expr* one) { return load(source, one); });
  Expr* sliced = slice(source, place, *source.type->record);
  if (sliced == nullptr) return after(place, program_.node(ExprKind::Zero, source.type, {}));
  if (!hasEmbedded(shapes_, source.type, sliced->type)) return program_.load(sliced);
  // A copy must share the bound objects with the original, so it gets pointers to them.
  Function* copier = program_.nativeFunction("copyOf", nullptr);
  Variable* original = copier->parameters.emplace_back(
      program_.parameter("original", program_.referenceTo(program_.qualified(sliced->type, true))));
  Expr* copy = copyOut(source, source.type, [&] { return program_.place(original, source.location); });
  copier->result = copy->type;
  copier->body = {program_.statement(StmtKind::Return, copy)};
  return program_.call(copier, {sliced}, source.location);
}

}  // namespace inlay
