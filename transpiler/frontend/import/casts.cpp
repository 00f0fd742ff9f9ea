#include "frontend/import/body.hpp"

namespace inlay::frontend {

using llvm::dyn_cast;

Expr* BodyImporter::hierarchyCast(const clang::CastExpr* source, Expr* operand) {
  const bool isPointer = source->getType()->isPointerType();
  const clang::QualType target = isPointer ? source->getType()->getPointeeType() : source->getType();
  const bool goesUp = source->getCastKind() != clang::CK_BaseToDerived;
  std::vector<clang::QualType> steps;
  for (const clang::CXXBaseSpecifier* base : source->path()) steps.push_back(base->getType());
  if (!goesUp) {
    steps.pop_back();
    std::ranges::reverse(steps);
    steps.push_back(target);
  }
  if (!isPointer) operand = asPlace(operand);
  for (const clang::QualType step : steps) {
    const Type* type =
        program_.qualified(importer_.type(step), target.isConstQualified(), target.isVolatileQualified());
    if (isPointer) type = program_.pointerTo(type);
    if (!isSimilar(type, operand->type))
      operand = program_.cast(goesUp ? CastKind::ToBase : CastKind::ToDerived, operand, type, goesUp);
  }
  return source->isPRValue() && !isPointer ? program_.load(operand) : operand;
}

Expr* BodyImporter::conversion(const clang::CastExpr* source, const Type* type) {
  const clang::Expr* inner = source->getSubExpr();
  const auto* implicit = dyn_cast<clang::ImplicitCastExpr>(source);
  const bool isImplicit = implicit != nullptr && !implicit->isPartOfExplicitCast();
  if (source->getCastKind() == clang::CK_ToVoid && !inner->HasSideEffects(context_))
    return program_.nothing();
  Expr* operand = expr(inner);
  if (operand->is(ExprKind::Error)) {
    operand->type = type;
    operand->isPlace = source->isGLValue();
    return operand;
  }
  const auto partOf = [](clang::QualType complex) {
    return complex->castAs<clang::ComplexType>()->getElementType();
  };
  switch (source->getCastKind()) {
    case clang::CK_LValueToRValue:
    case clang::CK_FunctionToPointerDecay: return asValue(operand);
    case clang::CK_ConstructorConversion:
    case clang::CK_UserDefinedConversion:
    case clang::CK_BaseToDerivedMemberPointer:
    case clang::CK_DerivedToBaseMemberPointer: return operand;
    case clang::CK_NoOp:
      if (!operand->isPlace && !type->is(TypeKind::Pointer)) return operand;
      return losesQualifiers(operand->type, type) ? program_.cast(CastKind::Qualify, operand, type) : operand;
    case clang::CK_ArrayToPointerDecay:
      return program_.cast(CastKind::Decay, asPlace(operand), program_.pointerTo(operand->type->element));
    case clang::CK_NullToPointer:
    case clang::CK_NullToMemberPointer: return after(inner, program_.literal(type, 0));
    case clang::CK_DerivedToBase:
    case clang::CK_UncheckedDerivedToBase:
    case clang::CK_BaseToDerived: return hierarchyCast(source, operand);
    case clang::CK_Dynamic: return program_.cast(CastKind::Dynamic, operand, type, false);
    case clang::CK_LValueToRValueBitCast: return program_.cast(CastKind::Bits, asValue(operand), type, false);
    case clang::CK_BitCast:
    case clang::CK_LValueBitCast:
      if (type->is(TypeKind::Selector) || operand->type->is(TypeKind::Selector))
        return error(source, "a pointer to a function cannot change its type on the device");
      [[fallthrough]];
    case clang::CK_PointerToIntegral:
      if (isSimilar(type, operand->type) && !losesQualifiers(operand->type, type)) return operand;
      return program_.cast(CastKind::Reinterpret, operand, type, isImplicit);
    case clang::CK_IntegralToPointer:
      return error(source,
                   "an integer cannot become a pointer on the device, where addresses are not the host's");
    case clang::CK_FloatingRealToComplex:
      return program_.node(ExprKind::Aggregate, type, {operand, program_.literal(operand->type, 0)});
    case clang::CK_FloatingComplexCast:
      return callBuiltin("cconvert", {partOf(source->getType()), partOf(inner->getType())}, {operand},
                         source);
    case clang::CK_FloatingComplexToReal:
      return callBuiltin("creal", partOf(inner->getType()), {operand}, source);
    case clang::CK_ToVoid:
    case clang::CK_IntegralCast:
    case clang::CK_IntegralToBoolean:
    case clang::CK_IntegralToFloating:
    case clang::CK_FloatingToIntegral:
    case clang::CK_FloatingToBoolean:
    case clang::CK_FloatingCast:
    case clang::CK_PointerToBoolean:
    case clang::CK_MemberPointerToBoolean:
      return operand->type == type ? operand : program_.cast(CastKind::Convert, operand, type, isImplicit);
    default: return evaluated(source);
  }
}

}  // namespace inlay::frontend
