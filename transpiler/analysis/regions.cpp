#include "analysis/regions.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;

/// The launch converts such a value, so no array of the host's shares its bytes.
bool isConverted(const Transfer* transfer) { return transfer != nullptr && transfer->form != Form::Bytes; }

/// The imported classes of the converted objects that the kernel writes, with null for a list of pointers.
/// Only objects of one class can be the same memory on the device.
using Written = std::set<const Record*>;

const Record* classOf(const Transfer& object) {
  const Record* record = object.type->withoutArrays()->record;
  return record != nullptr ? record->origin : nullptr;
}

Written findWrittenClasses(const Kernel& kernel, const HostAccesses& accesses) {
  Written written;
  for (const auto& upload : kernel.transfers) {
    if (accesses.of(*upload).isWritten && isConverted(upload->element))
      written.insert(classOf(*upload->element));
  }
  for (const Argument& argument : kernel.arguments) {
    if (accesses.of(argument).isWritten && isConverted(argument.transfer))
      written.insert(classOf(*argument.transfer));
  }
  return written;
}

/// A base and a class that adds nothing to it may have one layout.
bool mayChange(const Transfer* object, const Written& written) {
  if (!isConverted(object)) return true;
  const Record* own = classOf(*object);
  return std::ranges::any_of(written, [&](const Record* other) {
    return own == other ||
           (own != nullptr && other != nullptr && own->hostSize == other->hostSize && !own->isPolymorphic);
  });
}

/// Makes a pointer in a way that the points-to analysis cannot follow.
bool hidesPointer(const Expr& expr) {
  const auto holdsAny = [](const Type* type) { return type != nullptr && holdsPointers(type); };
  if (expr.isCast(CastKind::Bits)) return holdsPointers(expr.type);
  if (expr.isCast(CastKind::Reinterpret)) {
    const Type* from = expr.operand()->type;
    if (expr.isPlace) return holdsPointers(from) || holdsPointers(expr.type);
    if (setIn(from) != nullptr && setIn(expr.type) != nullptr) return false;
    return expr.type->is(TypeKind::Pointer) &&
           (from->isIntegral() || holdsAny(from->element) || holdsAny(expr.type->element));
  }
  if (expr.is(ExprKind::Member))
    return expr.field->parent->is(RecordKind::Union) &&
           std::ranges::count_if(expr.field->parent->fields, holdsPointers, &Field::type) > 1;
  if (!expr.is(ExprKind::Intrinsic) || expr.function->intrinsic->effect == Effect::Bytes ||
      allocates(&expr) || expr.function->intrinsic->effect == Effect::Marks)
    return false;
  return expr.isPlace || holdsPointers(expr.type) ||
         std::ranges::any_of(expr.operands, [&](const Expr* operand) {
           return holdsAny(operand->isPlace ? operand->type : operand->type->element);
         });
}

Regions regionsOf(const Object& object, const HostAccesses& accesses, const Written& written,
                  const std::set<const Field*>& perThread) {
  const Variable* source = object.argument != nullptr ? object.argument->source : object.variable;
  if (source != nullptr && source->isRandomStream) return {Region::Stream};
  if (object.standsForSet) return {Region::Graph, Region::Array};
  // A thread's own copy of a member may be in a table, while the argument round it stays as it is.
  if ((object.isHosts() && object.isWithin(perThread)) ||
      (object.upload != nullptr && accesses.of(*object.upload).isCopiedFirst))
    return {Region::Local, Region::Array};
  if (object.upload != nullptr)
    return {mayChange(object.upload->element, written) ? Region::Array : Region::Graph};
  if (const Argument* argument = object.argument) {
    const HostAccess access = accesses.of(*argument);
    const bool changes = access.isScratch || access.isWritten ||
                         (access.needsAddress && mayChange(argument->transfer, written));
    return changes ? Regions{Region::Local, Region::Array} : Regions{Region::Argument};
  }
  const Storage storage = object.variable != nullptr ? object.variable->storage : Storage::Local;
  return {storage == Storage::Constant ? Region::Constant
          : storage == Storage::Shared ? Region::Shared
                                       : Region::Local};
}

}  // namespace

RegionMap findRegions(const Kernel& kernel, const PointsTo& pointsTo, const HostAccesses& accesses,
                      const std::set<const Field*>& perThread) {
  bool isBlind = false;
  CallGraph({kernel.function}).forEachExpr([&](const Expr* expr) { isBlind |= hidesPointer(*expr); });
  const Written written = findWrittenClasses(kernel, accesses);
  std::vector<Regions> ofObjects;
  ofObjects.reserve(pointsTo.objects.size());
  for (const Object& object : pointsTo.objects)
    ofObjects.push_back(regionsOf(object, accesses, written, perThread));
  RegionMap found;
  for (const Context& context : pointsTo.contexts) {
    for (const auto& [expr, objects] : context.reached) {
      Regions& regions = found[expr];
      if (isBlind) regions = Regions::all();
      for (const Object* object : objects) regions.add(ofObjects[object->number]);
    }
  }
  return found;
}

}  // namespace inlay
