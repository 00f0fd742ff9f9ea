#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "frontend/library/plain_values.hpp"
#include "support/text.hpp"

namespace inlay::frontend {

using llvm::dyn_cast;
using llvm::isa;

namespace {

/// A member whose type the user of a class template chose.
bool isOfParameterType(const clang::Expr* object) {
  const auto* member = dyn_cast<clang::MemberExpr>(object->IgnoreParenImpCasts());
  return member != nullptr && member->getMemberDecl()
                                      ->getType()
                                      .getNonReferenceType()
                                      ->getAs<clang::SubstTemplateTypeParmType>() != nullptr;
}

}  // namespace

std::vector<Expr*> BodyImporter::exprs(Arguments sources) {
  std::vector<Expr*> imported;
  imported.reserve(sources.size());
  for (const clang::Expr* source : sources) imported.push_back(expr(source));
  return imported;
}

Expr* BodyImporter::directCall(Function* callee, std::vector<Expr*> arguments, const clang::Expr* source) {
  for (const auto [parameter, argument] : llvm::zip(callee->parameters, arguments)) {
    // One error says it all; the library's body would only add more.
    if (argument->is(ExprKind::Error) && callee->isLibrary()) {
      return program_.error(importer_.type(source->getType()), source->isGLValue(), *argument->problem);
    }
    argument = parameter->type->isReference() ? asPlace(argument) : asValue(argument);
  }
  return program_.call(callee, std::move(arguments), locate(source));
}

Expr* BodyImporter::indirectCall(const clang::CallExpr* source) {
  const clang::Expr* callee = source->getCallee()->IgnoreParens();
  if (const auto* scalar = dyn_cast<clang::CXXPseudoDestructorExpr>(callee))
    return after(scalar->getBase(), program_.nothing());
  std::vector<Expr*> operands;
  if (const auto* selection = dyn_cast<clang::BinaryOperator>(callee);
      selection != nullptr && selection->isPtrMemOp()) {
    operands = {expr(selection->getRHS()),
                objectOf(selection->getLHS(), selection->getOpcode() == clang::BO_PtrMemI)};
  } else {
    operands = {asValue(expr(callee))};
  }
  llvm::append_range(operands, exprs({source->getArgs(), source->getNumArgs()}));
  const Type* type = importer_.type(source->getType());
  const bool isPlace = source->isGLValue() && !source->getType()->isFunctionType();
  Expr* call =
      program_.node(ExprKind::IndirectCall, isPlace ? type : program_.unqualified(type), std::move(operands));
  call->isPlace = isPlace;
  return call;
}

Expr* BodyImporter::call(const clang::CallExpr* source) {
  const clang::FunctionDecl* callee = source->getDirectCallee();
  if (callee == nullptr) return indirectCall(source);
  if (importer_.isIgnored(callee)) return neededThoughIgnored(source, quote(importer_.displayName(callee)));
  if (Expr* builtin = builtinCall(source, callee)) return builtin;
  if (Expr* stepwise = nodeIteratorCall(source, callee)) return stepwise;
  if (const auto* suffixed = dyn_cast<clang::UserDefinedLiteral>(source);
      suffixed && importer_.unit->isLibrary(callee)) {
    // Such as 2.0i, whose long double operand is no concern of the user's.
    if (Expr* value = evaluated(source); !value->is(ExprKind::Error)) return value;
  }

  const Arguments arguments(source->getArgs(), source->getNumArgs());
  if (Expr* refusal = isa<clang::CXXOperatorCallExpr>(source)
                          ? nullptr
                          : refuseIgnoredArgument(callee, arguments, source))
    return refusal;
  // No body that the device runs can get at what stands for `...`.
  const auto isIntrinsic = [](const Found<clang::FunctionDecl>& twin) {
    return twin.importer->markings(twin.decl).intrinsic.has_value();
  };
  const bool dropsRest = callee->isVariadic() && llvm::none_of(importer_.everywhere(callee), isIntrinsic);
  const Arguments rest =
      dropsRest
          ? arguments.drop_front(callee->getNumParams() + (isa<clang::CXXOperatorCallExpr>(source) ? 1 : 0))
          : Arguments();
  Expr* result = callWith(source, callee, arguments.drop_back(rest.size()));
  for (const clang::Expr* argument : llvm::reverse(rest)) {
    if (!argument->HasSideEffects(context_)) continue;
    // It would run before the object is chosen.
    if (isa<clang::CXXMethodDecl>(callee)) {
      return error(source,
                   "what a member function is given for '...' must have no side effects on the device",
                   "compute the argument before the call, or name a device version of the caller under "
                   "'replace' in {config}");
    }
    result = program_.comma(program_.convert(expr(argument), program_.voidType()), result);
  }
  return result;
}

Expr* BodyImporter::callWith(const clang::CallExpr* source, const clang::FunctionDecl* callee,
                             Arguments arguments) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(callee);
  const auto* access = dyn_cast<clang::MemberExpr>(source->getCallee()->IgnoreParenImpCasts());
  const auto* asOperator = dyn_cast<clang::CXXOperatorCallExpr>(source);
  if (method == nullptr || !method->isImplicitObjectMemberFunction()) {
    const clang::Expr* ignored = access != nullptr ? access->getBase() : nullptr;
    if (asOperator != nullptr && method != nullptr && method->isStatic()) ignored = takeFirst(arguments);
    Expr* call = directCall(importer_.function(callee), exprs(arguments), source);
    call->runsRightToLeft = asOperator != nullptr && asOperator->isAssignmentOp();
    return ignored != nullptr ? after(ignored, call) : call;
  }

  const clang::Expr* written = asOperator != nullptr ? takeFirst(arguments) : access->getBase();
  Expr* object = objectOf(written, asOperator == nullptr && access->isArrow());
  if (object->type->is(TypeKind::Opaque)) return error(source, lackOf(written, *object->type));
  if (isa<clang::CXXDestructorDecl>(method))
    return program_.node(ExprKind::Destroy, program_.voidType(), {object});
  if (Expr* native = libraryMethod(source, method, object, arguments)) return native;
  const bool isAssignment = method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator();
  const clang::QualType own = tagType(method->getParent());
  const bool isWritten = asOperator != nullptr && asOperator->getOperator() == clang::OO_Equal;
  if (isWritten && fillsPlainOptional(importer_, own, arguments[0]))
    return program_.assign(object,
                           optionalWith(program_, object->type, program_.load(asPlace(expr(arguments[0])))));
  const bool isAsTrivial = isWritten && isAssignment &&
                           (method->isCopyAssignmentOperator() || isExpiring(arguments[0])) &&
                           isPlainValue(importer_, own);
  if (isAssignment && (method->isTrivial() || isAsTrivial)) {
    Expr* value = program_.load(asPlace(expr(arguments[0])));
    if (asOperator != nullptr || !source->HasSideEffects(context_) ||
        !access->getBase()->HasSideEffects(context_))
      return program_.assign(object, value);
    return error(source, "write this call of 'operator=' as an assignment");
  }

  std::vector<Expr*> operands = {object};
  llvm::append_range(operands, exprs(arguments));
  Expr* call = directCall(importer_.function(method), std::move(operands), source);
  if (!call->is(ExprKind::Call)) return call;
  if (method->isVirtual() && (access == nullptr || !access->hasQualifier()))
    call->kind = ExprKind::VirtualCall;
  call->runsRightToLeft = asOperator != nullptr && asOperator->isAssignmentOp();
  const bool isPassedIn = (object->variable != nullptr && object->variable->storage == Storage::Parameter) ||
                          (asOperator != nullptr && isOfParameterType(asOperator->getArg(0)));
  const bool isDispatched =
      method->getParent()->isPolymorphic() || method->getParent()->isLambda() ||
      (method->getOverloadedOperator() == clang::OO_Call && function_.isNative && definition_ != nullptr &&
       isInlays(definition_)) ||
      (method->getOverloadedOperator() == clang::OO_Call && isPassedIn && object->variable != self_ &&
       method->isConst() && !method->getReturnType()->isReferenceType());
  if (isDispatched) call->dispatch = Dispatch::Static;
  return call;
}

}  // namespace inlay::frontend
