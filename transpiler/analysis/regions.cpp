#include "analysis/regions.hpp"

#include "analysis/points_to.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;

/// The launch converts such a value, so no array of the host's shares its bytes.
bool isConverted(const Transfer* transfer) { return transfer != nullptr && transfer->form != Form::Bytes; }

bool writesConverted(const Kernel& kernel) {
  return std::ranges::any_of(
             kernel.transfers,
             [](const auto& upload) { return upload->written && isConverted(upload->element); }) ||
         std::ranges::any_of(kernel.arguments, [](const Argument& argument) {
           return argument.written && isConverted(argument.transfer);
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
    return expr.field->parent->isUnion &&
           std::ranges::count_if(expr.field->parent->fields, holdsPointers, &Field::type) > 1;
  if (!expr.is(ExprKind::Intrinsic) || expr.function->intrinsic->effect == Effect::Bytes) return false;
  return expr.isPlace || holdsPointers(expr.type) ||
         std::ranges::any_of(expr.operands, [&](const Expr* operand) {
           return holdsAny(operand->isPlace ? operand->type : operand->type->element);
         });
}

class RegionFinder final : public AccessListener {
 public:
  RegionFinder(const Kernel& kernel, std::unordered_map<const Expr*, Regions>& found)
      : found_(found), writesConverted_(writesConverted(kernel)) {
    CallGraph({kernel.function}).forEachExpr([&](const Expr* expr) { isBlind_ |= hidesPointer(*expr); });
  }

  void reach(const Expr& expr, const Refs& objects) override {
    Regions& regions = found_[&expr];
    if (isBlind_) return regions.add(Regions::all());
    for (const Object::Ref ref : objects) regions.add(regionsOf(*ref.object));
  }

 private:
  [[nodiscard]] Regions regionsOf(const Object& object) const {
    if (object.standsForSet) return {Region::Graph, Region::Array};
    if (object.upload != nullptr)
      return {isConverted(object.upload->element) && !writesConverted_ ? Region::Graph : Region::Array};
    if (const Argument* argument = object.argument) {
      const bool mayChange = argument->isScratch || argument->written ||
                             (argument->byAddress && (writesConverted_ || !isConverted(argument->transfer)));
      return mayChange ? Regions{Region::Local, Region::Array} : Regions{Region::Argument};
    }
    const Storage storage = object.variable != nullptr ? object.variable->storage : Storage::Local;
    return {storage == Storage::Constant ? Region::Constant
            : storage == Storage::Shared ? Region::Shared
                                         : Region::Local};
  }

  std::unordered_map<const Expr*, Regions>& found_;
  bool writesConverted_;
  bool isBlind_ = false;
};

}  // namespace

std::unordered_map<const Expr*, Regions> findRegions(Kernels& kernels) {
  std::unordered_map<const Expr*, Regions> found;
  for (Kernel& kernel : kernels) {
    RegionFinder finder(kernel, found);
    followAccesses(kernel, finder, Iterations::All);
  }
  return found;
}

}  // namespace inlay
