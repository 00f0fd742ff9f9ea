#include "resumable/objects.hpp"

#include "ir/clone.hpp"
#include "ir/layout.hpp"
#include "ir/parts.hpp"
#include "resumable/homes.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

bool isObjectValue(const Expr* expr) { return !expr->isPlace && !isSimple(expr->type); }

}  // namespace

Expr* ObjectBuilder::sequence(const std::vector<Expr*>& effects) {
  Expr* all = nullptr;
  for (Expr* effect : effects) {
    effect = program_.convert(effect, program_.voidType());
    all = all != nullptr ? program_.comma(all, effect) : effect;
  }
  return all != nullptr ? all : program_.nothing();
}

Expr* ObjectBuilder::withCleanups(Expr* effects) {
  if (temporaries_.cleanups.empty()) return effects;
  std::vector<Expr*> steps = temporaries_.resets;
  steps.push_back(effects);
  steps.insert(steps.end(), temporaries_.cleanups.rbegin(), temporaries_.cleanups.rend());
  return sequence(steps);
}

Expr* ObjectBuilder::evaluate(Expr* root, Block& out) {
  temporaries_ = {&out};
  Expr* value = rewrite(root);
  if (temporaries_.cleanups.empty()) return value;
  const Type* type = value->isPlace ? program_.referenceTo(value->type) : value->type;
  Variable* held = program_.incidental("value", homeType(program_, type), root->location);
  out.push_back(program_.declare(held));
  Expr* place = viewOfHome(program_, program_.place(held), type);
  return program_.comma(withCleanups(storeInHome(program_, program_.place(held), type, value)),
                        value->isPlace ? place : program_.load(place));
}

Expr* ObjectBuilder::discard(Expr* root, Block& out) {
  temporaries_ = {&out};
  return withCleanups(rewrite(root));
}

Expr* ObjectBuilder::initialise(Expr* place, Expr* value, Block& out) {
  temporaries_ = {&out};
  return withCleanups(construct(place, value));
}

void ObjectBuilder::initialiseMembers(Expr* object, Expr* value, Block& out) {
  const bool isWhole = !value->is(ExprKind::Aggregate);
  for (std::size_t i = 0; i < (isWhole ? 1 : value->operands.size()); ++i) {
    Expr* part = isWhole ? object : partOf(program_, object, *value, i);
    if (part->field != nullptr && part->field->name.empty()) continue;
    Expr* building = initialise(part, isWhole ? value : value->operand(i), out);
    out.push_back(program_.evaluate(building));
  }
}

Expr* ObjectBuilder::storageFor(const std::string& name, const Type* type, std::size_t alignment,
                                Block& out) {
  const Type*& storage = storageTypes_[type];
  if (storage == nullptr) {
    const Layout layout = layoutOf(type);
    Record* record =
        program_.record("StorageFor" + type->withoutArrays()->record->name,
                        {{"bytes", program_.arrayOf(program_.integerType(8, false), layout.size)}});
    record->alignment = layout.alignment;
    storage = program_.typeOf(record);
  }
  Variable* bytes = program_.add(
      Variable{.name = name + "_storage", .type = storage, .alignment = alignment, .inlineDepth = 1});
  out.push_back(program_.declare(bytes));
  Expr* address =
      program_.cast(CastKind::Decay, program_.member(program_.place(bytes), storage->record->fields[0]),
                    program_.pointerTo(program_.integerType(8, false)));
  return program_.deref(program_.cast(CastKind::Reinterpret, address, program_.pointerTo(type), false));
}

// Each step names the place, which must be found only once.
Expr* ObjectBuilder::destroyExplicitly(Expr* place) {
  Variable* address = program_.incidental("address", program_.pointerTo(place->type));
  temporaries_.declarations->push_back(program_.declare(address));
  return sequence({program_.assign(program_.place(address), program_.addressOf(place)),
                   destroy(program_.deref(program_.value(address, place->location)))});
}

Expr* ObjectBuilder::underCondition(const std::function<Expr*()>& rewriting) {
  ++temporaries_.conditions;
  Expr* rewritten = rewriting();
  --temporaries_.conditions;
  return rewritten;
}

Expr* ObjectBuilder::materialise(Expr* value) {
  Block& out = *temporaries_.declarations;
  const Type* type = program_.unqualified(value->type);
  const bool isObject = !isSimple(type);
  Variable* variable = program_.incidental(type->record != nullptr ? lowerFirst(type->record->name) : "value",
                                           isObject ? program_.referenceTo(type) : type, value->location);
  Expr* storage = isObject ? storageFor(variable->name, type, 0, out) : nullptr;
  out.push_back(program_.declare(variable, storage));
  std::vector<Expr*> steps = {construct(program_.place(variable), value)};
  if (needsDestruction(type)) {
    Expr* cleanup = destroy(program_.place(variable));
    if (temporaries_.conditions > 0) {
      Variable* isMade = program_.incidental(variable->name + "_is_made", program_.boolType());
      out.push_back(program_.declare(isMade));
      temporaries_.resets.push_back(program_.assign(program_.place(isMade), program_.boolean(false)));
      steps.push_back(program_.assign(program_.place(isMade), program_.boolean(true)));
      cleanup = program_.conditional(program_.value(isMade), cleanup, program_.nothing());
    }
    temporaries_.cleanups.push_back(cleanup);
  }
  return program_.comma(sequence(steps), program_.place(variable, value->location));
}

Expr* ObjectBuilder::rewriteOperands(Expr* expr) {
  const bool isGuard = expr->is(ExprKind::Logical) || expr->is(ExprKind::Conditional);
  const bool isReversed = expr->is(ExprKind::Assign) || (expr->runsRightToLeft && expr->operands.size() > 1);
  for (std::size_t i = 0; i < expr->operands.size(); ++i) {
    Expr*& operand = expr->operands[isReversed && i < 2 ? 1 - i : i];
    if (isGuard && i > 0) {
      operand = underCondition([&] { return rewrite(operand); });
    } else if (expr->is(ExprKind::Assign) && isObjectValue(operand)) {
      operand =
          program_.load(operand->is(ExprKind::Load) ? rewrite(operand->operand()) : materialise(operand));
    } else {
      operand = rewrite(operand);
    }
  }
  return expr;
}

// An object that initialises nothing is a temporary.
Expr* ObjectBuilder::rewrite(Expr* expr) {
  if (isObjectValue(expr)) return materialise(expr);
  if (expr->is(ExprKind::Destroy) && destructors_.runsMovedBody(expr->operand()->type))
    return destroyExplicitly(rewrite(expr->operand()));
  if (expr->is(ExprKind::Temporary) && (!isSimple(expr->type) || temporaries_.conditions > 0))
    return materialise(expr->operand());
  if (!expr->is(ExprKind::ConstructAt) || isSimple(expr->operand(1)->type)) return rewriteOperands(expr);
  Variable* address = program_.incidental("address", expr->type);
  temporaries_.declarations->push_back(program_.declare(address));
  Expr* locating = program_.assign(program_.place(address), rewrite(expr->operand(0)));
  return program_.comma(
      sequence({locating, construct(program_.deref(program_.value(address)), expr->operand(1))}),
      program_.value(address));
}

Expr* ObjectBuilder::construct(Expr* place, Expr* value) {
  const Type* type = value->type;
  if (value->is(ExprKind::Fail)) return program_.failure(value->text, value->location);
  if (type->is(TypeKind::Opaque) || (isSimple(type) && value->is(ExprKind::Uninitialized)))
    return program_.nothing();
  if (isSimple(type)) {
    if (!type->is(TypeKind::Array)) return sequence({program_.assign(place, rewrite(value))});
    Expr* whole = program_.cast(CastKind::Reinterpret, place, homeType(program_, place->type), false);
    return sequence({storeInHome(program_, whole, place->type, rewrite(value))});
  }
  if (value->is(ExprKind::Comma))
    return sequence({rewrite(value->operand(0)), construct(place, value->operand(1))});
  if (value->is(ExprKind::Conditional)) {
    Expr* condition = rewrite(value->operand(0));
    Expr* ifTrue = underCondition([&] { return construct(clone(program_, place), value->operand(1)); });
    return program_.conditional(condition, ifTrue,
                                underCondition([&] { return construct(place, value->operand(2)); }));
  }
  if (value->is(ExprKind::Aggregate) || type->is(TypeKind::Array)) {
    const ExprKind rest = value->is(ExprKind::Uninitialized) ? ExprKind::Uninitialized : ExprKind::Zero;
    std::vector<Expr*> parts;
    for (std::size_t i = 0; i < (type->is(TypeKind::Array) ? type->count : value->operands.size()); ++i) {
      Expr* part = partOf(program_, place, *value, i);
      if (part->field == nullptr || !part->field->name.empty())
        parts.push_back(construct(
            part, i < value->operands.size() ? value->operand(i) : program_.node(rest, type->element, {})));
    }
    return sequence(parts);
  }
  rewriteOperands(value);
  if (!builders_.contains(value->function)) {
    Expr* address = program_.addressOf(place);
    return sequence({program_.node(ExprKind::ConstructAt, address->type, {address, value}, value->location)});
  }
  value->kind = ExprKind::Call;
  value->type = program_.voidType();
  value->operands.insert(value->operands.begin(), place);
  value->runsRightToLeft = false;
  return value;
}

}  // namespace inlay
