// Arithmetic on _Float16, in terms of builtins/inlay/half.hpp.
#include "frontend/import/body.hpp"

namespace inlay::frontend {

using llvm::dyn_cast;

Expr* BodyImporter::widened(Expr* value, const clang::Expr* source) {
  return value->type->record != nullptr ? callBuiltin("from_half", {}, {asValue(value)}, source)
                                        : asValue(value);
}

Expr* BodyImporter::narrowed(Expr* value, clang::QualType to, const clang::Expr* source) {
  if (!to->isFloat16Type()) return program_.convert(value, importer_.type(to)->unqualified);
  const bool isFloat = value->type->unqualified == program_.floatingType(32);
  return callBuiltin("to_half", clang::QualType(isFloat ? context_.FloatTy : context_.DoubleTy), {value},
                     source);
}

/// `target` takes the result of `op` on itself and `operand`, which is computed in the latter's type.
Expr* BodyImporter::updateHalf(const clang::Expr* target, Operator op, Expr* operand, bool yieldsOld,
                               const clang::Expr* source) {
  Expr* place = expr(target);
  const bool isOfHalves = operand->type->record != nullptr;
  operand = widened(operand, source);
  Function* update = program_.nativeFunction(
      "update", yieldsOld ? place->type : program_.referenceTo(place->type), locate(source));
  Variable* self =
      update->parameters.emplace_back(program_.parameter("place", program_.referenceTo(place->type)));
  Variable* by = update->parameters.emplace_back(program_.parameter("operand", operand->type));
  Variable* old = program_.incidental("old", place->type->unqualified);
  const auto rounded = [&](Expr* value) {
    return isOfHalves && !target->getType()->isFloat16Type()
               ? widened(narrowed(value, context_.Float16Ty, source), source)
               : value;
  };
  Expr* left = rounded(program_.convert(widened(program_.value(old), source), by->type));
  Expr* next = narrowed(rounded(program_.binary(op, left, program_.value(by))), target->getType(), source);
  update->body = {
      program_.declare(old, program_.value(self)), program_.store(program_.place(self), next),
      program_.statement(StmtKind::Return, yieldsOld ? program_.value(old) : program_.place(self))};
  Expr* call = program_.call(update, {place, operand}, locate(source));
  call->runsRightToLeft = true;
  return call;
}

Expr* BodyImporter::halfOperation(const clang::Expr* source) {
  const auto isHalf = [](const clang::Stmt* part) {
    return llvm::isa_and_nonnull<clang::Expr>(part) &&
           llvm::cast<clang::Expr>(part)->getType()->isFloat16Type();
  };
  if (!isHalf(source) && llvm::none_of(source->children(), isHalf)) return nullptr;
  const auto wide = [&](const clang::Expr* operand) { return widened(expr(operand), source); };
  if (const auto* cast = dyn_cast<clang::CastExpr>(source)) {
    const bool converts = llvm::is_contained({clang::CK_FloatingCast, clang::CK_IntegralToFloating,
                                              clang::CK_FloatingToIntegral, clang::CK_FloatingToBoolean},
                                             cast->getCastKind());
    if (!converts) return nullptr;
    return source->isEvaluatable(context_) ? evaluated(source)
                                           : narrowed(wide(cast->getSubExpr()), source->getType(), source);
  }
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(source)) {
    if (unary->getOpcode() == clang::UO_Minus) {
      Expr* negated = program_.node(ExprKind::Unary, program_.floatingType(32), {wide(unary->getSubExpr())});
      negated->op = Operator::Negate;
      return narrowed(negated, source->getType(), source);
    }
    if (!unary->isIncrementDecrementOp()) return nullptr;
    return updateHalf(unary->getSubExpr(), unary->isIncrementOp() ? Operator::Add : Operator::Subtract,
                      program_.convert(program_.number(1), program_.floatingType(32)), unary->isPostfix(),
                      source);
  }
  const auto* binary = dyn_cast<clang::BinaryOperator>(source);
  if (binary == nullptr || binary->isCommaOp() || binary->isPtrMemOp() ||
      binary->getOpcode() == clang::BO_Assign)
    return nullptr;
  if (binary->getOpcode() == clang::BO_Cmp)
    return error(source, "'<=>' of '_Float16' is not supported on the device");
  const Operator op = binaryOperator(binary->getOpcode());
  if (binary->isAssignmentOp())
    return updateHalf(binary->getLHS(), op, expr(binary->getRHS()), false, source);
  Expr* left = wide(binary->getLHS());
  return narrowed(program_.binary(op, left, wide(binary->getRHS())), source->getType(), source);
}

}  // namespace inlay::frontend
