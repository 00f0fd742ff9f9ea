// The built-in operators.
#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "ir/evaluate.hpp"

namespace inlay::frontend {

using llvm::dyn_cast;

Operator binaryOperator(clang::BinaryOperatorKind kind) {
  if (clang::BinaryOperator::isCompoundAssignmentOp(kind))
    kind = clang::BinaryOperator::getOpForCompoundAssignment(kind);
  const std::string_view symbol = clang::BinaryOperator::getOpcodeStr(kind);
  for (auto op = Operator::Add; op <= Operator::Or; op = static_cast<Operator>(static_cast<int>(op) + 1)) {
    if (spelling(op) == symbol) return op;
  }
  return Operator::None;
}

Expr* BodyImporter::unary(const clang::UnaryOperator* source, const Type* type) {
  static const std::map<clang::UnaryOperatorKind, Operator> kOperators = {
      {clang::UO_Plus, Operator::Plus},
      {clang::UO_Minus, Operator::Negate},
      {clang::UO_Not, Operator::BitNot},
      {clang::UO_LNot, Operator::Not},
      {clang::UO_PreInc, Operator::PreIncrement},
      {clang::UO_PreDec, Operator::PreDecrement},
      {clang::UO_PostInc, Operator::PostIncrement},
      {clang::UO_PostDec, Operator::PostDecrement}};
  const clang::UnaryOperatorKind kind = source->getOpcode();
  const clang::QualType operandType = source->getSubExpr()->getType();
  if (kind == clang::UO_AddrOf && source->getType()->isMemberPointerType()) return evaluated(source);
  Expr* operand = expr(source->getSubExpr());
  const auto* complex = operandType->getAs<clang::ComplexType>();
  switch (kind) {
    case clang::UO_Extension:
    case clang::UO_Plus: return operand;
    case clang::UO_Deref: return source->getType()->isFunctionType() ? operand : program_.deref(operand);
    case clang::UO_AddrOf:
      return operandType->isFunctionType() ? asValue(operand) : program_.addressOf(operand);
    case clang::UO_Real:
    case clang::UO_Imag: {
      if (complex == nullptr || operand->is(ExprKind::Error)) return evaluated(source);
      Expr* part =
          program_.member(asPlace(operand), operand->type->record->fields[kind == clang::UO_Real ? 0 : 1]);
      return source->isGLValue() ? part : program_.load(part);
    }
    default: break;
  }
  if (complex != nullptr)
    return callBuiltin(kind == clang::UO_Minus ? "cneg" : "conj", complex->getElementType(), {operand},
                       source);
  if (!kOperators.contains(kind)) return evaluated(source);
  Expr* result = program_.node(source->isIncrementDecrementOp() ? ExprKind::Increment : ExprKind::Unary, type,
                               {operand});
  result->op = kOperators.at(kind);
  result->isPlace = source->isGLValue();
  return wrapping(result);
}

// Neither CUDA compiler has -fwrapv, so signed arithmetic that may overflow is done unsigned.
Expr* BodyImporter::wrapping(Expr* arithmetic) {
  using enum Operator;
  const bool isCompound = arithmetic->is(ExprKind::Assign);
  const Type* type =
      (isCompound && arithmetic->op != ShiftLeft ? arithmetic->operand(1) : arithmetic)->type->unqualified;
  const bool mayOverflow = arithmetic->is(ExprKind::Increment) ||
                           llvm::is_contained({Add, Subtract, Multiply, Negate}, arithmetic->op);
  const bool hasPointer = llvm::any_of(
      arithmetic->operands, [](const Expr* operand) { return operand->type->is(TypeKind::Pointer); });
  if (!context_.getLangOpts().isSignedOverflowDefined() || !mayOverflow || hasPointer ||
      !type->is(TypeKind::Integer) || !type->isSigned || type->count < 32 || constantValue(arithmetic)) {
    return arithmetic;
  }
  const Type* modular = program_.integerType(type->count, false);
  const auto one = [&] { return program_.literal(modular, 1); };
  if (arithmetic->is(ExprKind::Increment)) {
    const bool adds = arithmetic->op == PreIncrement || arithmetic->op == PostIncrement;
    Expr* stepped = program_.assign(arithmetic->operand(), one(), adds ? Add : Subtract);
    if (arithmetic->isPlace) return stepped;
    return program_.convert(
        program_.binary(adds ? Subtract : Add, program_.convert(program_.load(stepped), modular), one()),
        type);
  }
  for (Expr*& operand : llvm::drop_begin(arithmetic->operands, isCompound ? 1 : 0))
    operand = program_.convert(operand, modular);
  if (isCompound) return arithmetic;
  arithmetic->type = modular;
  return program_.convert(arithmetic, type);
}

// No pragma keeps CUDA's compilers from fusing a product with a sum, but they never fuse an intrinsic.
Expr* BodyImporter::unfusedProduct(const clang::BinaryOperator* source, Expr* left, Expr* right) {
  if (binaryOperator(source->getOpcode()) != Operator::Multiply || !right->type->is(TypeKind::Floating) ||
      source->getFPFeaturesInEffect(context_.getLangOpts()).getFPContractMode() !=
          clang::LangOptions::FPM_Off)
    return nullptr;
  function_.strictness.keepsProducts = true;
  const Type* type = right->type->unqualified;
  const auto multiply = [&](Expr* one, Expr* other) {
    Function* product = program_.nativeFunction("product", type);
    product->intrinsic = {Intrinsic::Kind::Function, type->count == 32 ? "__fmul_rn" : "__dmul_rn",
                          Effect::None, true};
    product->parameters = {program_.parameter("left", type), program_.parameter("right", type)};
    return program_.call(product, {one, other}, locate(source));
  };
  if (!source->isAssignmentOp()) return multiply(left, right);
  const auto isAtomic = [](const Directive& directive) { return directive.has("atomic"); };
  if (!directed_.empty() &&
      llvm::any_of(importer_.unit->directives().before(directed_.back()->getBeginLoc()), isAtomic))
    return nullptr;  // it must stay an assignment, and goes straight to memory
  if (source->getLHS()->HasSideEffects(context_) || source->getRHS()->HasSideEffects(context_)) {
    Expr* call = callBuiltin("multiply_by", {source->getLHS()->getType(), source->getRHS()->getType()},
                             {left, right}, source);
    call->runsRightToLeft = true;
    return call;
  }
  Expr* old = program_.convert(program_.load(expr(source->getLHS())), type);
  return program_.assign(left, program_.convert(multiply(old, right), left->type->unqualified));
}

Expr* BodyImporter::binary(const clang::BinaryOperator* source, const Type* type) {
  const clang::BinaryOperatorKind kind = source->getOpcode();
  if (kind == clang::BO_Cmp) return threeWay(source, type);
  const bool isComplex =
      source->getLHS()->getType()->isAnyComplexType() || source->getRHS()->getType()->isAnyComplexType();
  if (isComplex && kind != clang::BO_Assign && kind != clang::BO_Comma) return complexBinary(source);
  Expr* left = source->isPtrMemOp()  ? objectOf(source->getLHS(), kind == clang::BO_PtrMemI)
               : source->isCommaOp() ? discarded(source->getLHS())
                                     : expr(source->getLHS());
  Expr* right = source->isLogicalOp() ? failureOr(source->getRHS()) : expr(source->getRHS());
  if (kind == clang::BO_Comma) return program_.comma(left, right);
  if (source->isPtrMemOp()) {
    Expr* place = program_.node(ExprKind::SelectedMember, type, {left, right});
    place->isPlace = true;
    return place;
  }
  if (Expr* product = unfusedProduct(source, left, right)) return product;
  if (source->isAssignmentOp()) {
    if (left->type->is(TypeKind::Enum) && kind != clang::BO_Assign)
      return error(source, "arithmetic cannot be assigned to an enum");
    return wrapping(program_.assign(left, right, binaryOperator(kind)));
  }
  Expr* result = program_.binary(binaryOperator(kind), left, right);
  result->type = type;
  return wrapping(result);
}

Expr* BodyImporter::complexBinary(const clang::BinaryOperator* source) {
  static const std::map<Operator, std::string> kNames = {
      {Operator::Add, "cadd"},    {Operator::Subtract, "csub"}, {Operator::Multiply, "cmul"},
      {Operator::Divide, "cdiv"}, {Operator::Equal, "cequal"},  {Operator::NotEqual, "cequal"}};
  const Operator op = binaryOperator(source->getOpcode());
  const auto* complex = source->getLHS()->getType()->getAs<clang::ComplexType>();
  if (complex == nullptr || (source->isAssignmentOp() && source->getLHS()->HasSideEffects(context_)))
    return evaluated(source);
  const clang::QualType part = complex->getElementType();
  Expr* right = expr(source->getRHS());
  const bool isReal = !source->getRHS()->getType()->isAnyComplexType();
  if (isReal) {
    right = program_.convert(right, importer_.type(part));
  } else if (!isSameUnqualifiedType(source->getLHS()->getType(), source->getRHS()->getType())) {
    right = callBuiltin("cconvert",
                        {part, source->getRHS()->getType()->castAs<clang::ComplexType>()->getElementType()},
                        {right}, source);
  }
  if (source->isAssignmentOp() && !isReal && (op == Operator::Add || op == Operator::Subtract)) {
    Expr* update = callBuiltin(kNames.at(op) + "To", part, {expr(source->getLHS()), right}, source);
    update->runsRightToLeft = true;
    return update;
  }
  Expr* result = callBuiltin(kNames.at(op) + (isReal ? "Real" : ""), part,
                             {asValue(expr(source->getLHS())), right}, source);
  if (source->isAssignmentOp()) return program_.assign(expr(source->getLHS()), result);
  return op == Operator::NotEqual ? program_.negation(result) : result;
}

Expr* BodyImporter::threeWay(const clang::BinaryOperator* source, const Type* type) {
  std::vector<Expr*> arguments = {expr(source->getLHS()), expr(source->getRHS())};
  const clang::ComparisonCategoryInfo& category = context_.CompCategories.getInfoForType(source->getType());
  if (category.isPartial())
    arguments.push_back(
        program_.literal(program_.intType(), category.getUnordered()->getIntValue().getSExtValue()));
  Expr* order = callBuiltin(category.isPartial() ? "compare_partially" : "compare",
                            source->getLHS()->getType().getUnqualifiedType(), arguments, source);
  return program_.node(ExprKind::Aggregate, type,
                       {program_.convert(order, type->record->fields.at(0)->type)});
}

Expr* BodyImporter::conditional(const clang::AbstractConditionalOperator* source, const Type* type) {
  if (const auto* brief = dyn_cast<clang::BinaryConditionalOperator>(source);
      brief && brief->getCommon()->HasSideEffects(context_)) {
    return error(source,
                 "'?:' without a middle operand is not supported on the device if its condition has effects");
  }
  const auto branch = [&](const clang::Expr* operand) {
    Expr* value = failureOr(importer_.unit->hostsBranch(operand));
    if (value->is(ExprKind::Fail)) {
      value->type = type;
      value->isPlace = source->isGLValue();
    }
    return type->is(TypeKind::Selector) && !source->getType()->isPointerType() &&
                   !source->getType()->isMemberPointerType()
               ? asValue(value)
               : value;
  };
  Expr* condition = expr(source->getCond());
  Expr* ifTrue = branch(source->getTrueExpr());
  return program_.conditional(condition, ifTrue, branch(source->getFalseExpr()));
}

// Iterators compare as the pointers that they are, without the detour through <=>.
Expr* BodyImporter::comparison(const clang::CXXRewrittenBinaryOperator* source) {
  const auto [op, left, right, inner] = source->getDecomposedForm();
  const auto isIterator = [](const clang::Expr* side) {
    return llvm::is_contained({LibraryClass::Iterator, LibraryClass::NodeIterator},
                              classify(side->getType()));
  };
  if (op == clang::BO_Cmp || !isIterator(left) || !isIterator(right)) return expr(source->getSemanticForm());
  Expr* first = asValue(expr(left));
  Expr* result = program_.binary(binaryOperator(op), first, asValue(expr(right)));
  result->isImplicit = true;
  return result;
}

}  // namespace inlay::frontend
