#include "analysis/regions.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;

/// The launch converts such a value, so no array of the host's shares its bytes.
bool isConverted(const Transfer* transfer) { return transfer != nullptr && transfer->form != Form::Bytes; }

bool writesConverted(const Kernel& kernel, const HostAccesses& accesses) {
  return std::ranges::any_of(kernel.transfers,
                             [&](const auto& upload) {
                               return accesses.of(*upload).isWritten && isConverted(upload->element);
                             }) ||
         std::ranges::any_of(kernel.arguments, [&](const Argument& argument) {
           return accesses.of(argument).isWritten && isConverted(argument.transfer);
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
  if (!expr.is(ExprKind::Intrinsic) || expr.function->intrinsic->effect == Effect::Bytes) return false;
  return expr.isPlace || holdsPointers(expr.type) ||
         std::ranges::any_of(expr.operands, [&](const Expr* operand) {
           return holdsAny(operand->isPlace ? operand->type : operand->type->element);
         });
}

}  // namespace

void RegionFinder::reach(const Expr& expr, const Refs& objects) {
  Reached& reached = reached_[&expr];
  for (const Object::Ref ref : objects) {
    const Object& object = *ref.object;
    const Storage storage = object.variable != nullptr ? object.variable->storage : Storage::Local;
    if (object.standsForSet) {
      reached.settled.add({Region::Graph, Region::Array});
    } else if (object.upload != nullptr) {
      reached.uploads.insert(object.upload);
    } else if (object.argument != nullptr) {
      reached.arguments.insert(object.argument);
    } else {
      reached.settled.add({storage == Storage::Constant ? Region::Constant
                           : storage == Storage::Shared ? Region::Shared
                                                        : Region::Local});
    }
  }
}

RegionMap RegionFinder::regions(const Kernel& kernel, const HostAccesses& accesses) const {
  bool isBlind = false;
  CallGraph({kernel.function}).forEachExpr([&](const Expr* expr) { isBlind |= hidesPointer(*expr); });
  const bool writesGraph = writesConverted(kernel, accesses);
  RegionMap found;
  for (const auto& [expr, reached] : reached_) {
    Regions& regions = found[expr] = isBlind ? Regions::all() : reached.settled;
    for (const Transfer* upload : reached.uploads)
      regions.add({isConverted(upload->element) && !writesGraph ? Region::Graph : Region::Array});
    for (const Argument* argument : reached.arguments) {
      const HostAccess access = accesses.of(*argument);
      const bool mayChange = access.isScratch || access.isWritten ||
                             (access.needsAddress && (writesGraph || !isConverted(argument->transfer)));
      regions.add(mayChange ? Regions{Region::Local, Region::Array} : Regions{Region::Argument});
    }
  }
  return found;
}

}  // namespace inlay
