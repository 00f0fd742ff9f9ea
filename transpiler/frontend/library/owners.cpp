// The members of the smart pointers that own on the device, as those of builtins/inlay/owners.hpp.
#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "frontend/library/ownership.hpp"
#include "support/text.hpp"

namespace inlay::frontend {

Expr* BodyImporter::callOwnerBuiltin(const std::string& name, clang::QualType first,
                                     const clang::FunctionDecl* original, std::vector<Expr*> operands,
                                     Arguments arguments, const clang::Expr* source) {
  std::vector<clang::QualType> types = {first};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const clang::QualType declared = original->getParamDecl(i)->getType();
    const clang::QualType given = declared.getNonReferenceType();
    const clang::QualType owner = name.starts_with("owner_") ? ownerFor(importer_, given) : clang::QualType();
    const clang::QualType passed = owner.isNull() ? given : owner.withCVRQualifiers(given.getCVRQualifiers());
    types.push_back(declared->isLValueReferenceType() ? context_.getLValueReferenceType(passed) : passed);
  }
  // Only the library's casts are known to keep the object that the count is for.
  const bool aliases = name == "owner_from" && arguments.size() > 1 && function_.location.inUserCode();
  if (aliases || importer_.unit->builtin(name, types) == nullptr) {
    return error(source,
                 "this use of " + quote(importer_.displayName(original)) + " is not supported on the device",
                 "there, a smart pointer has no deleter, and points to the class that was made or to a base "
                 "with virtual functions");
  }
  llvm::append_range(operands, exprs(arguments));
  return callBuiltin(name, types, std::move(operands), source);
}

Expr* BodyImporter::makeFunction(const clang::CXXMethodDecl* member, Arguments arguments,
                                 const clang::Expr* source) {
  const clang::QualType function = tagType(member->getParent());
  const clang::CXXRecordDecl* target = arguments[0]->getType()->getAsCXXRecordDecl();
  const auto isConst = [](const clang::NamedDecl* call) {
    const auto* method =
        llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call->getUnderlyingDecl()->getAsFunction());
    return method != nullptr && method->isConst();
  };
  const bool mayChange =
      target != nullptr && !target->isEmpty() &&
      (target->hasMutableFields() || !llvm::all_of(importer_.unit->lookUp(target, "operator()"), isConst));
  if (mayChange && importer_.linker.copiedFunctions.contains(importer_.spell(function))) {
    return error(
        source, "a call may change this target, and on the device the copies of a std::function share theirs",
        "make its operator() const and no member mutable, or move the std::function and pass it by "
        "reference");
  }
  if (importer_.hasObservableCopies(function, arguments[0]->getType()))
    return error(source, observableCopies());
  return callOwnerBuiltin("make_function", elementOf(function), member, {}, arguments, source);
}

Expr* BodyImporter::ownerConstruct(const clang::CXXConstructExpr* source, clang::QualType owner) {
  const clang::CXXConstructorDecl* constructor = source->getConstructor();
  const Arguments arguments(source->getArgs(), source->getNumArgs());
  if (constructor->isCopyOrMoveConstructor()) return constructLike(source, owner);
  if (classify(constructor->getParent()) == LibraryClass::Function && !arguments.empty() &&
      !arguments[0]->getType()->isNullPtrType())
    return makeFunction(constructor, arguments, source);
  // Further parameters of a template only constrain it.
  return callOwnerBuiltin(
      "owner_from", owner, constructor, {},
      arguments.take_while([](const clang::Expr* argument) { return !argument->isDefaultArgument(); }),
      source);
}

Expr* BodyImporter::ownerMethod(const clang::CallExpr* source, const clang::CXXMethodDecl* method,
                                clang::QualType owner, Expr* object, Arguments arguments) {
  const llvm::StringRef name = simpleName(method);
  const bool assigns = method->getOverloadedOperator() == clang::OO_Equal;
  if (name == "swap" || name == "release") {
    std::vector<Expr*> operands = {object};
    llvm::append_range(operands, exprs(arguments));
    return callBuiltin("owner_" + name.str(), owner, std::move(operands), source);
  }
  if (!assigns && name != "reset") return nullptr;
  const clang::QualType given = assigns ? arguments[0]->getType() : clang::QualType();
  Expr* call = nullptr;
  if (classify(method->getParent()) == LibraryClass::Function && classify(given) != LibraryClass::Function &&
      !given->isNullPtrType()) {
    Expr* made = makeFunction(method, arguments, source);
    call = callBuiltin("owner_reset", {owner, owner}, {object, made}, source);
  } else {
    call = callOwnerBuiltin("owner_reset", owner, method, {object}, arguments, source);
  }
  call->runsRightToLeft = llvm::isa<clang::CXXOperatorCallExpr>(source);
  return assigns ? call : program_.convert(call, program_.voidType());
}

}  // namespace inlay::frontend
