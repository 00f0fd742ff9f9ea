#include "check/host_pointers.hpp"

#include <span>

#include "analysis/address_numbers.hpp"
#include "analysis/touches.hpp"
#include "check/compared_objects.hpp"
#include "ir/layout.hpp"
#include "ir/transfers.hpp"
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

/// With those of its bases, in the order of their addresses.
std::vector<Field*> allFieldsOf(const Record& record) {
  std::vector<Field*> fields;
  for (const Base& base : record.bases)
    std::ranges::copy(allFieldsOf(*base.record), std::back_inserter(fields));
  std::ranges::copy(record.fields, std::back_inserter(fields));
  return fields;
}

bool leadsToHost(const Object& object) {
  return std::ranges::any_of(object.targets, &Object::isHosts) ||
         std::ranges::any_of(object.members, [](const auto& member) { return leadsToHost(*member.second); });
}

/// An element of a list, deque, map or set from the host, or a member of one that is no array.
bool isInNode(const Object* object) {
  return object->upload != nullptr && object->upload->host.storage == HostType::Storage::Nodes &&
         (object->field == nullptr || !object->isIndexed);
}

class PointerChecker {
 public:
  PointerChecker(const Kernel& kernel, HostAccesses& accesses, AddressedObjects& addressed,
                 Diagnostics& diagnostics)
      : accesses_(accesses), addressed_(addressed), diagnostics_(diagnostics) {
    for (const Argument& argument : kernel.arguments) {
      for (const Transfer* transfer : transfersOf(std::span(&argument, 1))) ++argumentsReaching_[transfer];
    }
  }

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
    const Field* outer = object.parent->field;
    const bool hasTwin =
        outer != nullptr && std::ranges::count(outer->parent->fields, outer->type, &Field::type) > 1;
    if (object.field->parent->fields.size() == 1 || hasTwin) keepNeighbours(*object.parent);
  }

  void check(const Context& context) {
    context_ = &context;
    const AddressNumbers numbers(*context.function);
    // inlay's own code only looks at an address's alignment, or compares to choose a direction for copying.
    const bool onlyCopies = context.function->origin->name == "move_elements";
    forEachExpr(*context.function, [&](const Expr* expr) {
      checkAccess(*expr);
      if ((expr->is(ExprKind::Binary) || isThreeWay(*expr)) && !onlyCopies) checkRelation(*expr, numbers);
    });
    if (onlyCopies || context.function->isNative) return;
    for (const auto& [pointer, isComputedWith] : numbers.uses) {
      accesses_.ordersPointers |= !homesOf(context.objectsOf(*pointer)).empty();
      numbered_.insert(context.objectsOf(*pointer).begin(), context.objectsOf(*pointer).end());
      if (isComputedWith) computedWith_.emplace_back(&context, pointer);
    }
  }

  /// Where a number is not followed, it may get to be subtracted from any other address.
  void checkComputedAddresses() {
    for (const auto& [context, pointer] : computedWith_) {
      context_ = context;
      const Refs& objects = context->objectsOf(*pointer);
      Refs others = numbered_;
      std::erase_if(others, [&](Object* other) { return objects.contains(other); });
      checkBytesBetween(*pointer, objects, others, true);
      noteDistance(*pointer, objects, others);
    }
  }

 private:
  using Homes = std::set<const Object*, InOrderOfCreation>;

  void checkAccess(const Expr& expr) {
    for (const Touch& touch : touchesOf(expr)) {
      checkAlignment(touch);
      if (touch.kind == Touch::Kind::Store) spareTailPadding(*touch.place);
    }
    for (const Context* outer = context_; takesAddressAsNumber(expr) && outer != nullptr;
         outer = outer->caller) {
      if (outer->function->role == Role::Hashes)
        refuse(expr, "this key's hash is of an address, which is another on the device",
               "use a std::map or a std::set, or a number as the key");
    }
    if (expr.isCast(CastKind::ToDerived) || expr.isCast(CastKind::Reinterpret)) {
      for (const Object* object : context_->objectsOf(*expr.operand())) checkCast(expr, *object);
    }
  }

  void checkRelation(const Expr& expr, const AddressNumbers& numbers) {
    const Expr* first = numbers.pointerBehind(expr.operand(0));
    const Expr* second = first != nullptr ? numbers.pointerBehind(expr.operand(1)) : nullptr;
    if (second == nullptr) return;
    const Refs& left = context_->objectsOf(*first);
    const Refs& right = context_->objectsOf(*second);
    const bool isRange = walksOneRange(expr, left, right);
    if (isRange) {
      for (Object* either : left) noteRelated({either}, {either});
    } else {
      noteRelated(left, right);
    }
    // The points-to analysis reports only the comparisons of pointers.
    for (const Object* one : first != expr.operand() ? left : Refs()) {
      for (const Object* other : right) noteCompared(accesses_, *one, *other);
    }
    const bool isShifted =
        !std::ranges::all_of(expr.operands, [&](Expr* side) { return numbers.pointerIn(side); });
    if (expr.op == Operator::Subtract || isShifted)
      checkBytesBetween(expr, left, right, first != expr.operand() || first->isCast(CastKind::Reinterpret));
    if (expr.op == Operator::Subtract) noteDistance(expr, left, right);
    const bool orders = isThreeWay(expr) || (expr.op >= Operator::Less && expr.op <= Operator::GreaterEqual);
    const Homes leftHomes = homesOf(left);
    const Homes rightHomes = homesOf(right);
    accesses_.ordersPointers |= orders && !leftHomes.empty() && !rightHomes.empty();
    if (!isRange) noteAcrossArguments(leftHomes, rightHomes, orders);
    if (orders && !expr.isImplicit && std::ranges::any_of(left, isInNode) &&
        std::ranges::any_of(right, isInNode)) {
      refuse(expr,
             "this orders the addresses of elements of " +
                 (*std::ranges::find_if(left, isInNode))->root().name() +
                 ", which the device keeps in the container's order and not in that of the host's memory",
             "compare their positions or keys; to visit each pair once, start the inner loop after the outer "
             "element");
    }
  }

  /// A position and an end that may both be in any of several arrays, as a loop or an algorithm tests them.
  [[nodiscard]] bool walksOneRange(const Expr& test, const Refs& left, const Refs& right) const {
    const auto isVariable = [](const Expr* side) {
      return side->is(ExprKind::Load) && side->operand()->is(ExprKind::Variable) &&
             !side->operand()->variable->type->isReference();
    };
    const auto endsLoop = [&](const Stmt* stmt) { return stmt->is(StmtKind::Loop) && stmt->expr == &test; };
    if (left != right || left.size() < 2 || !std::ranges::all_of(left, &Object::isIndexed)) return false;
    return context_->function->isLibrary() ? std::ranges::all_of(test.operands, isVariable)
                                           : anyStmt(context_->function->body, endsLoop);
  }

  void noteAcrossArguments(const Homes& left, const Homes& right, bool orders) {
    // A loop whose pointer and end may both be in either array stays in one of them.
    const auto isOnBothSides = [&](const Object* home) {
      return home->isIndexed && left.contains(home) && right.contains(home);
    };
    // All ways to a closed set, or into a linked structure, share its objects.
    const auto isOfOneArgument = [&](const Object* home) { return argumentsReaching_[home->upload] <= 1; };
    for (const Object* one : left) {
      for (const Object* other : right) {
        if (one->argument == other->argument && isOfOneArgument(one) && isOfOneArgument(other)) continue;
        accessOf(accesses_, *one).use.isCompared = accessOf(accesses_, *other).use.isCompared = true;
        if (!orders || (isOnBothSides(one) && isOnBothSides(other))) continue;
        accessOf(accesses_, *one).use.isOrdered = accessOf(accesses_, *other).use.isOrdered = true;
      }
    }
  }

  void noteRelated(const Refs& left, const Refs& right) {
    const auto placesOf = [](const Refs& objects) {
      std::vector<const Transfer*> homes;
      for (const Object* object : objects) {
        if (object->anyCase != nullptr) {
          homes.push_back(object->anyCase);
        } else if (object->isHosts()) {
          homes.push_back(object->upload != nullptr ? object->upload : object->argument->transfer);
        }
      }
      return homes;
    };
    HostAccesses::Relation relation(placesOf(left), placesOf(right));
    if (!relation.first.empty() && !relation.second.empty() && related_.insert(relation).second)
      accesses_.related.push_back(std::move(relation));
  }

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

  void checkBytesBetween(const Expr& difference, const Refs& objects, const Refs& others, bool countsBytes) {
    for (const Object* object : objects) {
      const Type* whole = object->root().type();
      const bool isInPlainArray = object->field != nullptr && object->field->type->is(TypeKind::Array) &&
                                  isPlain(object->field->type);
      const bool crossesMembers =
          !others.contains(object) &&
          std::ranges::any_of(others, [&](const Object* other) { return &other->root() == &object->root(); });
      const bool crossesOwners = object->field != nullptr && !holdsArrays(object->field->type) &&
                                 object->root().isIndexed && others.contains(object);
      if (!object->isHosts() || whole == nullptr || isPlain(whole) ||
          (!crossesMembers && !crossesOwners && (!countsBytes || isInPlainArray)))
        continue;
      return refuse(
          difference,
          "this counts the bytes between addresses in " + object->root().name() +
              ", which the device lays out otherwise than the host",
          crossesMembers ? "use offsetof, or an array" : "compare or subtract the pointers themselves");
    }
  }

  void checkCast(const Expr& cast, const Object& object) {
    const Type* target = targetTypeOf(cast);
    const Type* known = object.type();
    if (context_->function->isLibrary() && context_->function->origin->name == "memcmp" &&
        leadsToHost(object)) {
      return refuse(
          cast, "this compares the bytes of pointers, which the device does not keep as they are on the host",
          "compare the pointers themselves, or use std::equal");
    }
    if (!object.isHosts() || target == nullptr || known == nullptr) return;
    if (target->isArithmetic() && known->withoutArrays()->record != nullptr && !isPlain(known)) {
      return refuse(cast,
                    quote(describe(known->withoutArrays()->unqualified)) +
                        " is laid out differently on the device, so its bytes cannot be used",
                    "name its members");
    }
    if (target->record == nullptr) return;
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

  static Homes homesOf(const Refs& objects) {
    Homes homes;
    for (const Object* object : objects) {
      if (object->isHosts() && !object->standsForSet) homes.insert(&object->root());
    }
    return homes;
  }

  void noteDistance(const Expr& expr, const Refs& from, const Refs& to) {
    const Homes left = homesOf(from);
    const Homes right = homesOf(to);
    const bool share = std::ranges::any_of(left, [&](const Object* home) { return right.contains(home); });
    for (const Object* one : left) {
      for (const Object* other : right) {
        // Two places in one array have their distance, but single objects are uploaded one by one.
        const bool isSingle = one->upload != nullptr && one->upload->form == Transfer::Form::Pointer &&
                              !one->isIndexed && one->upload->extent == nullptr && from.contains(one);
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
  std::map<const Transfer*, int> argumentsReaching_;
  const Context* context_ = nullptr;
  std::set<std::pair<const Object*, const Object*>> measured_;
  std::set<HostAccesses::Relation> related_;
  Refs numbered_;  // their addresses are cast to integers
  std::vector<std::pair<const Context*, const Expr*>> computedWith_;
};

}  // namespace

void checkHostPointers(const Kernel& kernel, const PointsTo& pointsTo, HostAccesses& accesses,
                       AddressedObjects& addressed, Diagnostics& diagnostics) {
  PointerChecker checker(kernel, accesses, addressed, diagnostics);
  for (const Object& object : pointsTo.objects) {
    if (object.isIndexed) checker.keepNeighbours(object);
  }
  for (const Context& context : pointsTo.contexts) checker.check(context);
  checker.checkComputedAddresses();
}

}  // namespace inlay
