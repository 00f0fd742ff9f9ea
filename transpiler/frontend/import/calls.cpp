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

/// Of what a pointer to a function or to a member function leads to.
const clang::FunctionProtoType* prototypeOf(const clang::Expr* callee) {
  const auto* selection = dyn_cast<clang::BinaryOperator>(callee);
  const clang::QualType type =
      (selection != nullptr && selection->isPtrMemOp() ? selection->getRHS() : callee)->getType();
  return (type->isFunctionType() ? type : type->getPointeeType())->castAs<clang::FunctionProtoType>();
}

}  // namespace

std::vector<Expr*> BodyImporter::exprs(Arguments sources) {
  std::vector<Expr*> imported;
  imported.reserve(sources.size());
  for (const clang::Expr* source : sources) imported.push_back(expr(source));
  return imported;
}

std::size_t BodyImporter::argumentsTaken(const clang::FunctionDecl* callee, Arguments arguments) {
  const auto isIntrinsic = [](const Found<clang::FunctionDecl>& twin) {
    return twin.importer->markings(twin.decl).intrinsic.has_value();
  };
  return callee->isVariadic() && llvm::none_of(importer_.everywhere(callee), isIntrinsic)
             ? callee->getNumParams()
             : arguments.size();
}

// The order of arguments is open, so the effects of the rest go with the last that is taken.
Expr* BodyImporter::pass(Arguments arguments, std::size_t taken, const clang::Expr* source,
                         llvm::function_ref<Expr*(std::vector<Expr*>)> makeCall) {
  std::vector<Expr*> values = exprs(arguments.take_front(taken));
  const auto afterRest = [&](Expr* value) {
    for (const clang::Expr* argument : llvm::reverse(arguments.drop_front(taken))) {
      if (argument->HasSideEffects(context_))
        value = program_.comma(program_.convert(expr(argument), program_.voidType()), value);
    }
    return value;
  };
  if (!values.empty()) {
    values.back() = afterRest(values.back());
    return makeCall(std::move(values));
  }
  Expr* call = makeCall({});
  Expr* whole = afterRest(call);
  const auto* written = dyn_cast<clang::CallExpr>(source);
  const bool hasNoObject = written != nullptr && written->getDirectCallee() != nullptr &&
                           !isa<clang::CXXMethodDecl>(written->getDirectCallee());
  if (whole == call || hasNoObject) return whole;
  return error(
      source, "this function takes only '...', so its arguments must have no side effects on the device",
      "compute them before the call; or if the function only serves the host, list it under 'ignore' "
      "in {config}");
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
  const Arguments arguments(source->getArgs(), source->getNumArgs());
  const std::size_t taken = prototypeOf(callee)->getNumParams();
  return pass(arguments, taken, source, [&](const std::vector<Expr*>& values) {
    llvm::append_range(operands, values);
    const Type* type = importer_.type(source->getType());
    const bool isPlace = source->isGLValue() && !source->getType()->isFunctionType();
    Expr* call = program_.node(ExprKind::IndirectCall, isPlace ? type : program_.unqualified(type),
                               std::move(operands));
    call->isPlace = isPlace;
    if (taken < arguments.size()) call->text = "...";
    return call;
  });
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
  return callWith(source, callee, arguments);
}

Expr* BodyImporter::callWith(const clang::CallExpr* source, const clang::FunctionDecl* callee,
                             Arguments arguments) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(callee);
  const auto* access = dyn_cast<clang::MemberExpr>(source->getCallee()->IgnoreParenImpCasts());
  const auto* asOperator = dyn_cast<clang::CXXOperatorCallExpr>(source);
  if (method == nullptr || !method->isImplicitObjectMemberFunction()) {
    const clang::Expr* ignored = access != nullptr ? access->getBase() : nullptr;
    if (asOperator != nullptr && method != nullptr && method->isStatic()) ignored = takeFirst(arguments);
    Expr* call = pass(arguments, argumentsTaken(callee, arguments), source, [&](std::vector<Expr*> values) {
      return directCall(importer_.function(callee), std::move(values), source);
    });
    call->runsRightToLeft = asOperator != nullptr && asOperator->isAssignmentOp();
    return ignored != nullptr ? after(ignored, call) : call;
  }

  const clang::Expr* written = asOperator != nullptr ? takeFirst(arguments) : access->getBase();
  Expr* object = objectOf(written, asOperator == nullptr && access->isArrow());
  if (object->type->is(TypeKind::Opaque)) return error(source, lackOf(written, *object->type));
  // The function's own body is beside the point then.
  if (object->is(ExprKind::Error) && importer_.isIgnored(tagType(method->getParent())))
    return program_.error(importer_.type(source->getType()), source->isGLValue(), *object->problem);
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

  Expr* call = pass(arguments, argumentsTaken(callee, arguments), source, [&](std::vector<Expr*> values) {
    values.insert(values.begin(), object);
    return directCall(importer_.function(method), std::move(values), source);
  });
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
