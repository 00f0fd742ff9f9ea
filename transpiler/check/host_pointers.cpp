#include "check/host_pointers.hpp"

#include <span>

#include "analysis/touches.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// Compilers know that the access is misaligned if it names the packed class's member itself.
bool namesPackedMember(const Expr& place) {
  if (place.field != nullptr && place.field->parent->packing != 0) return true;
  const bool isPart = place.is(ExprKind::Member) || place.is(ExprKind::Index) || place.is(ExprKind::Assign) ||
                      place.is(ExprKind::Increment) || place.isCast(CastKind::Decay) ||
                      (place.isPlace && place.is(ExprKind::Cast));
  return isPart && namesPackedMember(*place.operand());
}

/// Also through a cast to an integer.
const Expr* pointerIn(const Expr* operand) {
  while (operand->is(ExprKind::Cast) && operand->type->isIntegral()) operand = operand->operand();
  return operand->type->is(TypeKind::Pointer) ? operand : nullptr;
}

/// With those of its bases, in the order of their addresses.
std::vector<Field*> allFieldsOf(const Record& record) {
  std::vector<Field*> fields;
  for (const Base& base : record.bases)
    std::ranges::copy(allFieldsOf(*base.record), std::back_inserter(fields));
  std::ranges::copy(record.fields, std::back_inserter(fields));
  return fields;
}

class PointerChecker {
 public:
  PointerChecker(HostAccesses& accesses, AddressedObjects& addressed, Diagnostics& diagnostics)
      : accesses_(accesses), addressed_(addressed), diagnostics_(diagnostics) {}

  /// The plain members in a row lie as they do on the host, if none of them is dropped.
  void keepNeighbours(const Object& object) {
    if (object.field == nullptr || object.field->type->is(TypeKind::Array)) return;
    const Type* owner = object.parent->type();
    const Record* whole = owner != nullptr ? owner->withoutArrays()->record : nullptr;
    const std::vector<Field*> fields = allFieldsOf(
        whole != nullptr && whole->derivesFrom(*object.field->parent) ? *whole : *object.field->parent);
    const auto isApart = [](const Field* field) { return !isPlain(field->type); };
    const auto own = std::ranges::find(fields, object.field->origin, &Field::origin);
    const auto first = std::find_if(std::make_reverse_iterator(own), fields.rend(), isApart).base();
    for (const Field* field : std::span(first, std::find_if(own, fields.end(), isApart))) {
      field->origin->isSteppedTo = true;
      if (object.argument != nullptr && !isPlain(object.root().type())) addressed_.insert(field->origin);
    }
    if (object.field->parent->fields.size() == 1) keepNeighbours(*object.parent);
  }

  void check(const Context& context, const Expr& expr) {
    context_ = &context;
    for (const Touch& touch : touchesOf(expr)) {
      checkAlignment(touch);
      if (touch.kind == Touch::Kind::Store) spareTailPadding(*touch.place);
    }
    // inlay's own code only looks at an address's alignment, or compares to choose a direction for copying.
    const bool isOwnCode = context.function->isNative || context.function->origin->name == "move_elements";
    if (takesAddressAsNumber(expr) && !isOwnCode)
      accesses_.ordersPointers |= !homesOf(*expr.operand()).empty();
    if (expr.isCast(CastKind::ToDerived) || expr.isCast(CastKind::Reinterpret)) {
      for (const Object* object : context.objectsOf(*expr.operand())) checkCast(expr, *object);
    }
    const Expr* left = expr.is(ExprKind::Binary) ? pointerIn(expr.operand(0)) : nullptr;
    const Expr* right = left != nullptr ? pointerIn(expr.operand(1)) : nullptr;
    if (right == nullptr) return;
    if (expr.op == Operator::Subtract) checkBytesBetween(expr, *left, *right);
    if (expr.op == Operator::Subtract) return noteDistance(expr, homesOf(*left), homesOf(*right));
    if (expr.op >= Operator::Less && expr.op <= Operator::GreaterEqual &&
        context.function->origin->name != "move_elements")
      accesses_.ordersPointers |= !homesOf(*left).empty() && !homesOf(*right).empty();
  }

 private:
  using Homes = std::set<const Object*, InOrderOfCreation>;

  void checkAlignment(const Touch& touch) {
    const bool takesBytes =
        touch.expr->is(ExprKind::Intrinsic) && touch.expr->function->intrinsic->effect == Effect::Bytes;
    if (takesBytes || (!touch.expr->is(ExprKind::Intrinsic) && namesPackedMember(*touch.place))) return;
    for (const Object* object : context_->objectsOf(*touch.place)) {
      for (const Object* part = object; part->field != nullptr; part = part->parent) {
        const Record& owner = *part->field->parent;
        const Type* type = targetTypeOf(*touch.place);
        if (owner.packing == 0 || type->is(TypeKind::Void) || layoutOf(type).alignment <= owner.packing)
          continue;
        return refuse(*touch.expr,
                      "this reaches " + part->name() + " through a pointer or a reference, but " +
                          quote(owner.displayName) + " is packed, and a GPU cannot use a misaligned address",
                      "copy the member to a local first");
      }
    }
  }

  /// What the host refers to may be the base of an object that has members in its padding.
  void spareTailPadding(const Expr& place) {
    Record* record = place.type->record;
    if (record == nullptr || !record->mayLendTailPadding) return;
    for (const Object* object : context_->objectsOf(place)) {
      const bool isElement = object->upload != nullptr && object->upload->form != Transfer::Form::Pointer;
      record->lendsTailPadding |= object->isHosts() && object->field == nullptr && !isElement;
    }
  }

  void checkBytesBetween(const Expr& difference, const Expr& left, const Expr& right) {
    const bool countsBytes = &left != difference.operand() || left.isCast(CastKind::Reinterpret);
    const Refs& others = context_->objectsOf(right);
    for (const Object* object : context_->objectsOf(left)) {
      const Type* whole = object->root().type();
      const bool isInPlainArray = object->field != nullptr && object->field->type->is(TypeKind::Array) &&
                                  isPlain(object->field->type);
      const bool crossesMembers =
          !others.contains(object) &&
          std::ranges::any_of(others, [&](const Object* other) { return &other->root() == &object->root(); });
      if (!object->isHosts() || whole == nullptr || isPlain(whole) ||
          (!crossesMembers && (!countsBytes || isInPlainArray)))
        continue;
      return refuse(difference,
                    "this counts the bytes between addresses in " + object->root().name() +
                        ", which the device lays out otherwise than the host",
                    crossesMembers ? "use offsetof, or an array" : "subtract the pointers themselves");
    }
  }

  void checkCast(const Expr& cast, const Object& object) {
    const Type* target = targetTypeOf(cast);
    const Type* known = object.type();
    if (!object.isHosts() || target == nullptr || target->record == nullptr || known == nullptr) return;
    const Record& wanted = *target->record;
    const Record* record = known->withoutArrays()->record;
    if (record != nullptr && (record->derivesFrom(wanted) || record->isPolymorphic)) return;
    if (cast.cast == CastKind::Reinterpret) {
      if (wanted.isPlain || !wanted.isComplete || holdsPointers(known)) return;
      return refuse(cast,
                    "this takes " + object.name() + " for part of a " + quote(wanted.displayName) +
                        ", which the device lays out otherwise than the host",
                    "keep a pointer to the whole object");
    }
    // The class of a member, or of an array's element, is certain.
    const bool mayBeBase = object.field == nullptr &&
                           (object.upload == nullptr || object.upload->form == Transfer::Form::Pointer);
    if (!mayBeBase || record == nullptr || !wanted.derivesFrom(*record) || !addsState(wanted)) return;
    refuse(cast,
           "this casts " + object.name() + " down to " + quote(wanted.displayName) +
               ", but a launch copies only its " + quote(record->displayName) +
               ", since nothing tells it the object's class",
           "give " + quote(record->displayName) +
               " a virtual destructor and bind it to its classes, or pass the derived class");
  }

  static bool addsState(const Record& derived) { return !derived.fields.empty() || derived.bases.size() > 1; }

  [[nodiscard]] Homes homesOf(const Expr& pointer) const {
    Homes homes;
    for (const Object* object : context_->objectsOf(pointer)) {
      if (object->isHosts() && !object->standsForSet) homes.insert(&object->root());
    }
    return homes;
  }

  void noteDistance(const Expr& expr, const Homes& left, const Homes& right) {
    const bool share = std::ranges::any_of(left, [&](const Object* home) { return right.contains(home); });
    for (const Object* one : left) {
      for (const Object* other : right) {
        // Two places in one array have their distance, but single objects are uploaded one by one.
        const bool isSingle = one->upload != nullptr && one->upload->form == Transfer::Form::Pointer &&
                              !one->isIndexed && one->upload->extent == nullptr &&
                              context_->objectsOf(*pointerIn(expr.operand())).contains(one);
        if ((one == other ? !isSingle : share) || !measured_.insert(std::minmax(one, other)).second) continue;
        const std::size_t bit = 2 * accesses_.distances.size() % 64;
        accesses_.distances.push_back(context_->explain({expr.location, ""}).location);
        accessOf(accesses_, *one).use.measuredIn |= std::uint64_t{1} << bit;
        accessOf(accesses_, *other).use.measuredIn |= std::uint64_t{2} << bit;
      }
    }
  }

  void refuse(const Expr& expr, std::string text, std::string advice) {
    diagnostics_.error(context_->explain({expr.location, std::move(text), {{{}, std::move(advice)}}}));
  }

  HostAccesses& accesses_;
  AddressedObjects& addressed_;
  Diagnostics& diagnostics_;
  const Context* context_ = nullptr;
  std::set<std::pair<const Object*, const Object*>> measured_;
};

}  // namespace

void checkHostPointers(const PointsTo& pointsTo, HostAccesses& accesses, AddressedObjects& addressed,
                       Diagnostics& diagnostics) {
  PointerChecker checker(accesses, addressed, diagnostics);
  for (const Object& object : pointsTo.objects) {
    if (object.isIndexed) checker.keepNeighbours(object);
  }
  for (const Context& context : pointsTo.contexts)
    forEachExpr(*context.function, [&](const Expr* expr) { checker.check(context, *expr); });
}

}  // namespace inlay
