// The key `ignore`: counters that device code only writes, and objects that it only makes and destroys.
#include <clang/Basic/Builtins.h>

#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "frontend/library/ownership.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// The FILE that a call of the C library prints to.
const clang::Expr* fileOf(const clang::CallExpr* call) {
  const clang::FunctionDecl* callee = call->getDirectCallee();
  if (callee == nullptr || !callee->isExternC() || call->getNumArgs() == 0) return nullptr;
  if (llvm::is_contained({"fprintf", "fflush"}, simpleName(callee))) return call->getArg(0);
  return llvm::is_contained({"fputs", "fputc", "putc", "fwrite"}, simpleName(callee))
             ? call->getArg(call->getNumArgs() - 1)
             : nullptr;
}

/// The operand that an assignment, an increment, printing or a call of a member function is done to.
const clang::Expr* targetOf(const clang::Expr* change) {
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(change))
    return unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(change))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  if (const auto* call = dyn_cast<clang::CXXMemberCallExpr>(change)) return call->getImplicitObjectArgument();
  const auto* call = dyn_cast<clang::CallExpr>(change);
  return call == nullptr ? nullptr : isa<clang::CXXOperatorCallExpr>(call) ? call->getArg(0) : fileOf(call);
}

/// The variable that a place is, or is a member or an element of, or that a chain of `<<` starts with.
const clang::ValueDecl* variableOf(const clang::Expr* place) {
  if (place == nullptr) return nullptr;
  place = place->IgnoreParenImpCasts();
  if (const auto* named = dyn_cast<clang::DeclRefExpr>(place)) return named->getDecl();
  if (const auto* member = dyn_cast<clang::MemberExpr>(place))
    return isa<clang::VarDecl>(member->getMemberDecl()) ? member->getMemberDecl()
                                                        : variableOf(member->getBase());
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(place)) return variableOf(element->getBase());
  const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(place);
  const bool leadsOn = call != nullptr && (call->getOperator() == clang::OO_Subscript ||
                                           (call->getOperator() == clang::OO_LessLess && call->isLValue()));
  return leadsOn ? variableOf(call->getArg(0)) : nullptr;
}

bool isContainer(const clang::CXXRecordDecl* record) {
  return record != nullptr && (hasNodes(classify(record)) || simpleName(record) == "basic_string");
}

bool cannotChangeArguments(const clang::FunctionDecl& callee) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&callee);
  return (method == nullptr || method->isStatic() || method->isConst() ||
          isa<clang::CXXConstructorDecl>(method)) &&
         llvm::all_of(callee.parameters(), [](const clang::ParmVarDecl* parameter) {
           // It may call a functor, or write through an iterator.
           const clang::CXXRecordDecl* record =
               parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
           if (record != nullptr && !isContainer(record) &&
               !llvm::is_contained({"duration", "time_point", "allocator"}, simpleName(record)))
             return false;
           const clang::QualType target = parameter->getType()->getPointeeType();
           return target.isNull() || target.isConstQualified() ||
                  (parameter->getType()->isRValueReferenceType() &&
                   isContainer(target->getAsCXXRecordDecl()));
         });
}

}  // namespace

bool BodyImporter::isIgnored(const clang::ValueDecl* decl) {
  return decl != nullptr && isa<clang::VarDecl>(decl) && importer_.markings(decl).isIgnored;
}

bool BodyImporter::isIgnored(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const auto* instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(record);
  const auto isListed = [&](const clang::Decl* decl) {
    const auto found = importer_.configured.find(decl->getCanonicalDecl());
    return found != importer_.configured.end() && found->second.isIgnored;
  };
  return record != nullptr &&
         (isListed(record) || (instance != nullptr && isListed(instance->getSpecializedTemplate())));
}

Expr* BodyImporter::sideEffectsOf(const clang::Stmt* source) {
  const auto* value = llvm::dyn_cast_or_null<clang::Expr>(source);
  if (value == nullptr || !value->HasSideEffects(context_) || isa<clang::LambdaExpr>(value))
    return program_.nothing();
  const auto* call = dyn_cast<clang::CallExpr>(value);
  const auto* construction = dyn_cast<clang::CXXConstructExpr>(value);
  const clang::FunctionDecl* callee = call != nullptr           ? call->getDirectCallee()
                                      : construction != nullptr ? construction->getConstructor()
                                                                : nullptr;
  const auto* binary = dyn_cast<clang::BinaryOperator>(value);
  const bool isOfIgnored =
      isIgnored(variableOf(targetOf(value))) || (construction != nullptr && isIgnored(value->getType()));
  // The library's clocks and strings only serve what is ignored.
  const bool onlyComputes =
      callee != nullptr
          ? importer_.unit->isLibrary(callee) && cannotChangeArguments(*callee) &&
                callee->getBuiltinID() != clang::Builtin::BIprintf
          : call == nullptr && targetOf(value) == nullptr &&
                !isa<clang::AbstractConditionalOperator, clang::CXXThrowExpr, clang::CXXNewExpr>(value) &&
                (binary == nullptr || !binary->isLogicalOp());
  if (!isOfIgnored && !onlyComputes) return program_.convert(expr(value), program_.voidType());
  hasDroppedLock_ |= isOfIgnored && keepsThreadsApart(callee);
  Expr* effects = program_.nothing();
  for (const clang::Stmt* part : value->children()) {
    Expr* next = sideEffectsOf(part);
    if (!next->is(ExprKind::Zero))
      effects = effects->is(ExprKind::Zero) ? next : program_.comma(effects, next);
  }
  return effects;
}

// Without its lock, a loop whose iterations the user has said to be independent may no longer be so.
void BodyImporter::markDroppedLock(Block& out) {
  if (std::exchange(hasDroppedLock_, false))
    out.emplace_back(program_.scope({}))->sharing = Sharing::Critical;
}

Expr* BodyImporter::discarded(const clang::Expr* source) {
  const clang::Expr* bare = source->IgnoreParenCasts()->IgnoreImplicit()->IgnoreParens();
  if (isIgnored(variableOf(targetOf(bare))) ||
      (isa<clang::CXXConstructExpr>(bare) && isIgnored(bare->getType())))
    return sideEffectsOf(bare);
  if (const auto [target, from] = copiedMember(bare);
      target != nullptr && isUnread(importer_, llvm::cast<clang::FieldDecl>(target->getMemberDecl())))
    return after(from->getBase(), after(target->getBase(), program_.nothing()));
  // Macros write this to silence a warning about an unused variable.
  if (isa<clang::DeclRefExpr>(bare) && isIgnored(bare->getType())) return program_.nothing();
  // Under -fwrapv the old value is computed from the new one, which would count as a use.
  if (const auto* step = dyn_cast<clang::UnaryOperator>(source->IgnoreParens());
      step != nullptr && step->isPostfix()) {
    Expr* update = expr(source);
    while (update->is(ExprKind::Cast) || update->is(ExprKind::Binary) || update->is(ExprKind::Load))
      update = update->operand();
    return update;
  }
  const auto* both = dyn_cast<clang::BinaryOperator>(source->IgnoreParens());
  if (both == nullptr || !both->isCommaOp()) return expr(source);
  Expr* first = discarded(both->getLHS());
  return program_.comma(first, discarded(both->getRHS()));
}

}  // namespace inlay::frontend
