// The key `ignore`: globals, members, classes and functions that only serve the host, and whose uses are left
// out.
#include <clang/Basic/Builtins.h>

#include "frontend/clang_versions.hpp"
#include "frontend/import/body.hpp"
#include "frontend/import/dropped_writes.hpp"
#include "frontend/import/host_only.hpp"
#include "frontend/import/linking.hpp"
#include "frontend/import/write_access.hpp"
#include "frontend/library/library.hpp"
#include "frontend/library/locks.hpp"
#include "frontend/library/ownership.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// The operand that an assignment, an increment, printing, or a call of a member function or
/// through a pointer is done to.
const clang::Expr* targetOf(const clang::Expr* change) {
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(change))
    return unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(change))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  if (const auto* call = dyn_cast<clang::CXXMemberCallExpr>(change)) return call->getImplicitObjectArgument();
  const auto* call = dyn_cast<clang::CallExpr>(change);
  if (call == nullptr) return nullptr;
  if (isa<clang::CXXOperatorCallExpr>(call)) return call->getArg(0);
  if (call->getDirectCallee() == nullptr) return call->getCallee();
  const std::optional<unsigned> file = fileParameterOf(call->getDirectCallee());
  return file ? call->getArg(*file) : nullptr;
}

/// What a place is a member, an element or the target of, or the stream before the last `<<`.
const clang::Expr* ownerOf(const clang::Expr* place) {
  if (const auto* member = dyn_cast<clang::MemberExpr>(place))
    return isa<clang::VarDecl>(member->getMemberDecl()) ? nullptr : member->getBase();
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(place)) return element->getBase();
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(place))
    return unary->getOpcode() == clang::UO_Deref ? unary->getSubExpr() : nullptr;
  const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(place);
  if (call == nullptr) return nullptr;
  const clang::OverloadedOperatorKind op = call->getOperator();
  const bool leadsOn = op == clang::OO_Subscript || op == clang::OO_Arrow ||
                       (op == clang::OO_Star && call->getNumArgs() == 1) ||
                       (op == clang::OO_LessLess && call->isGLValue());
  return leadsOn ? call->getArg(0) : nullptr;
}

const clang::ValueDecl* variableNamedBy(const clang::Expr* place) {
  if (const auto* named = dyn_cast<clang::DeclRefExpr>(place))
    return dyn_cast<clang::VarDecl>(named->getDecl());
  const auto* member = dyn_cast<clang::MemberExpr>(place);
  return member != nullptr && !isa<clang::FunctionDecl>(member->getMemberDecl()) ? member->getMemberDecl()
                                                                                 : nullptr;
}

const clang::FunctionDecl* calleeOf(const clang::Expr* value) {
  if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(value))
    return construction->getConstructor();
  const auto* call = dyn_cast<clang::CallExpr>(value);
  return call != nullptr ? call->getDirectCallee() : nullptr;
}

const clang::Expr* bare(const clang::Expr* value) {
  return value->IgnoreParenCasts()->IgnoreImplicit()->IgnoreParens();
}

/// `?:`, `&&` or `||`. A branch that does nothing is null.
struct Choice {
  const clang::Expr* condition;
  const clang::Expr* ifTrue;
  const clang::Expr* ifFalse;
};

std::optional<Choice> choiceIn(const clang::Expr* value) {
  if (const auto* both = dyn_cast<clang::ConditionalOperator>(value))
    return Choice{both->getCond(), both->getTrueExpr(), both->getFalseExpr()};
  const auto* logical = dyn_cast<clang::BinaryOperator>(value);
  if (logical == nullptr || !logical->isLogicalOp()) return std::nullopt;
  if (logical->getOpcode() == clang::BO_LAnd) return Choice{logical->getLHS(), logical->getRHS(), nullptr};
  return Choice{logical->getLHS(), nullptr, logical->getRHS()};
}

bool doesNothing(const Block& code) {
  return std::ranges::all_of(code, [](const Stmt* stmt) {
    return stmt->is(StmtKind::Comment) ||
           (stmt->is(StmtKind::Expression) && stmt->expr->is(ExprKind::Zero)) ||
           (stmt->is(StmtKind::Scope) && doesNothing(stmt->body));
  });
}

bool startsWithError(const Block& code) {
  const auto first =
      std::ranges::find_if(code, [](const Stmt* stmt) { return !stmt->is(StmtKind::Comment); });
  if (first == code.end() || !(*first)->is(StmtKind::Expression)) return false;
  const Expr* value = (*first)->expr;
  return (value->is(ExprKind::Cast) ? value->operand() : value)->is(ExprKind::Error);
}

bool isContainer(const clang::CXXRecordDecl* record) {
  return record != nullptr && (hasNodes(classify(record)) || simpleName(record) == "basic_string");
}

bool cannotChangeArguments(const clang::FunctionDecl& callee, const clang::Expr* call) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&callee);
  const auto isNull = [&](const clang::Expr* argument) {
    return argument->IgnoreImpCasts()->isNullPointerConstant(callee.getASTContext(),
                                                             clang::Expr::NPC_NeverValueDependent) != 0;
  };
  // As in time(nullptr).
  if (method == nullptr && llvm::all_of(llvm::cast<clang::CallExpr>(call)->arguments(), isNull)) return true;
  return (method == nullptr || method->isStatic() || method->isConst() || isAccessor(*method) ||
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

/// Whether an operand is such as `std::move(text)`, and no temporary.
bool movesFromObject(const clang::Expr* call) {
  return llvm::any_of(call->children(), [](const clang::Stmt* part) {
    const auto* operand = llvm::cast<clang::Expr>(part);
    return operand->isXValue() && isa<clang::CallExpr, clang::ExplicitCastExpr>(operand->IgnoreParens());
  });
}

/// Whether a function of the standard library may throw because of its operands' values, or runs the user's
/// code though it is const.
bool checksOrCalls(const clang::FunctionDecl& callee, const clang::Expr* call) {
  const llvm::StringRef name = simpleName(&callee);
  if (name == "substr") {
    const clang::Expr* start = llvm::cast<clang::CallExpr>(call)->getArg(0);
    const std::optional<llvm::APSInt> known = start->getIntegerConstantExpr(callee.getASTContext());
    return !known || !known->isZero();
  }
  return callee.getOverloadedOperator() == clang::OO_Call || name.starts_with("sto") ||
         llvm::is_contained({"at", "value", "test", "to_ulong", "to_ullong"}, name);
}

/// Whether a call does nothing but give a value, as the standard library's clocks and strings do.
bool onlyGivesValue(Importer& importer, const clang::FunctionDecl& callee, const clang::Expr* call) {
  // A replacement may be a generator of random numbers.
  if (!isOfToolchain(callee) || isInlays(&callee) || importer.markings(&callee).replacement) return false;
  return cannotChangeArguments(callee, call) && !movesFromObject(call) && !checksOrCalls(callee, call) &&
         !callee.isNoReturn() && callee.getBuiltinID() != clang::Builtin::BIprintf;
}

/// The ways that spare replacing the caller, each followed by "or".
std::string adviceOnDroppedWrite(Importer& importer, const clang::FunctionDecl* callee,
                                 const clang::Expr* argument) {
  std::string advice;
  if (callee != nullptr && !importer.unit->isLibrary(callee)) {
    const auto* method = dyn_cast<clang::CXXMethodDecl>(callee);
    const bool isOfClass = method != nullptr && importer.isIgnored(tagType(method->getParent()));
    const bool hasBody = callee->isPureVirtual() || findDefinition(importer.everywhere(callee)).found;
    if (!hasBody) advice = "add the source that defines it, so that inlay sees what it writes; or ";
    if (isOfClass || importer.isIgnored(callee)) {
      advice += "take " + std::string(isOfClass ? "its class" : "it") + " out of 'ignore', and " +
                (hasBody ? "list only the counters and logs that it uses"
                         : "name a version of it under 'replace'") +
                "; or ";
    }
  }
  const clang::CXXRecordDecl* record = bare(argument)->getType()->getAsCXXRecordDecl();
  if (record != nullptr && !record->isLambda() && !isOfToolchain(*record))
    advice += "if " + quote(importer.displayName(record)) +
              " only serves the host too, list it under 'ignore'; or ";
  return advice;
}

}  // namespace

bool Importer::isListedAsIgnored(const clang::Decl* decl) const {
  const auto found = decl != nullptr ? configured.find(decl->getCanonicalDecl()) : configured.end();
  return found != configured.end() && found->second.isIgnored;
}

bool Importer::isIgnored(const clang::ValueDecl* decl) const {
  const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(decl);
  return isListedAsIgnored(decl) ||
         (function != nullptr && isListedAsIgnored(function->getPrimaryTemplate()));
}

bool Importer::isIgnored(clang::QualType type) const {
  const clang::CXXRecordDecl* record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  if (record == nullptr) return false;
  const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  if (isListedAsIgnored(record) ||
      (instance != nullptr && isListedAsIgnored(instance->getSpecializedTemplate())))
    return true;
  return isOutputStream(record) && record->hasDefinition() &&
         llvm::any_of(record->bases(), [&](const auto& base) { return isIgnored(base.getType()); });
}

bool BodyImporter::isIgnoredUse(const clang::Expr* value) const {
  const clang::FunctionDecl* callee = calleeOf(value);
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
  if (importer_.isIgnored(callee) || (method != nullptr && importer_.isIgnored(tagType(method->getParent()))))
    return true;
  const clang::Expr* place = targetOf(value);
  // A pointer that is itself changed may still be tested elsewhere.
  for (bool isFollowed = callee != nullptr; place != nullptr; place = ownerOf(place), isFollowed = true) {
    place = place->IgnoreParenImpCasts();
    if (importer_.isIgnored(variableNamedBy(place)) || importer_.isIgnored(place->getType()) ||
        (isFollowed && importer_.isIgnored(place->getType()->getPointeeType())))
      return true;
  }
  return false;
}

bool BodyImporter::endsInIgnoredUse(const clang::Expr* value) const {
  if (value == nullptr) return false;
  value = bare(value);
  if (const std::optional<Choice> choice = choiceIn(value))
    return endsInIgnoredUse(choice->ifTrue) || endsInIgnoredUse(choice->ifFalse);
  const auto* both = dyn_cast<clang::BinaryOperator>(value);
  if (both == nullptr || !both->isCommaOp()) return isIgnoredUse(value);
  return endsInIgnoredUse(both->getLHS()) || endsInIgnoredUse(both->getRHS());
}

Expr* BodyImporter::effectsOfChoice(const clang::Expr* source,
                                    llvm::function_ref<Expr*(const clang::Expr*)> effectsOfBranch) {
  const std::optional<Choice> choice = choiceIn(source);
  if (!choice) return nullptr;
  const auto branch = [&](const clang::Expr* operand) {
    if (operand == nullptr || !operand->HasSideEffects(context_)) return program_.nothing();
    return program_.convert(importer_.endings.of(operand) ? failureOr(operand) : effectsOfBranch(operand),
                            program_.voidType());
  };
  Expr* ifTrue = branch(choice->ifTrue);
  Expr* ifFalse = branch(choice->ifFalse);
  if (ifTrue->is(ExprKind::Zero) && ifFalse->is(ExprKind::Zero)) return sideEffectsOf(choice->condition);
  return program_.conditional(expr(choice->condition), ifTrue, ifFalse);
}

Expr* BodyImporter::sideEffectsOf(const clang::Stmt* source) {
  const auto* value = llvm::dyn_cast_or_null<clang::Expr>(source);
  const bool isAggregate =
      llvm::isa_and_nonnull<clang::InitListExpr>(value) && importer_.isIgnored(value->getType());
  if (Expr* refusal = isAggregate ? refuseDroppedWrite(value) : nullptr) return refusal;
  if (value == nullptr || !value->HasSideEffects(context_) || isa<clang::LambdaExpr>(value))
    return program_.nothing();
  if (const auto* omitted = dyn_cast<clang::CXXDefaultArgExpr>(value))
    return sideEffectsOf(omitted->getExpr());
  if (Expr* effects =
          effectsOfChoice(value, [&](const clang::Expr* branch) { return sideEffectsOf(branch); }))
    return effects;
  const clang::FunctionDecl* callee = calleeOf(value);
  const bool isOfIgnored = isIgnoredUse(value);
  const bool onlyComputes =
      callee != nullptr ? onlyGivesValue(importer_, *callee, value)
                        : targetOf(value) == nullptr &&
                              !isa<clang::CallExpr, clang::BinaryConditionalOperator, clang::CXXThrowExpr,
                                   clang::CXXNewExpr, clang::CXXDeleteExpr, clang::CXXDynamicCastExpr,
                                   clang::StmtExpr, clang::AtomicExpr>(value);
  if (!isOfIgnored && !onlyComputes) return program_.convert(expr(value), program_.voidType());
  if (Expr* refusal = isOfIgnored ? refuseDroppedWrite(value) : nullptr) return refusal;
  hasDroppedLock_ |= isOfIgnored && (callee != nullptr || isa<clang::CallExpr>(value)) &&
                     keepsThreadsApart(importer_, callee, Foreign::MayLock);
  Expr* effects = program_.nothing();
  for (const clang::Stmt* part : value->children()) {
    Expr* next = sideEffectsOf(part);
    if (!next->is(ExprKind::Zero))
      effects = effects->is(ExprKind::Zero) ? next : program_.comma(effects, next);
  }
  return effects;
}

Expr* BodyImporter::refuseDroppedWrite(const clang::Expr* call) {
  const auto servesHost = [&](const clang::Expr* value) {
    return importer_.isIgnored(variableNamedBy(value)) || importer_.isIgnored(value->getType()) ||
           importer_.isIgnored(value->getType()->getPointeeType()) ||
           textBuffers_.contains(variableNamedBy(value));
  };
  const clang::Expr* argument = writtenArgument(importer_, call, servesHost);
  if (argument == nullptr) return nullptr;
  const clang::FunctionDecl* callee = calleeOf(call);
  const clang::Expr* target = targetOf(call);
  const clang::NamedDecl* used = callee;
  if (callee == nullptr && target != nullptr) used = variableNamedBy(bare(target));
  const std::string name = quote(used != nullptr ? importer_.displayName(used)
                                                 : importer_.spell(call->getType().getUnqualifiedType()));
  Expr* refusal =
      error(argument, "'ignore' leaves out this use of " + name + ", which may write through this argument",
            adviceOnDroppedWrite(importer_, callee, argument) + "name a device version of " +
                quote(function_.displayName) + " under 'replace' in {config}");
  return program_.convert(refusal, program_.voidType());
}

Expr* BodyImporter::refuseIgnoredArgument(const clang::FunctionDecl* callee, Arguments arguments,
                                          const clang::Expr* source) {
  const auto* ignored = llvm::find_if(arguments, [&](const clang::Expr* argument) {
    argument = bare(argument);
    return importer_.isIgnored(argument->getType()) ||
           (argument->getType()->isRecordType() && importer_.isIgnored(variableNamedBy(argument)));
  });
  if (ignored == arguments.end()) return nullptr;
  const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(callee);
  const clang::NamedDecl* user = callee;
  if (constructor != nullptr) user = constructor->getParent();
  const std::string name = importer_.displayName(user);
  return error(source,
               {{},
                quote(name) + " is given something that is listed under 'ignore'",
                {{{}, adviceToIgnore(name) + "; or name a device version of its caller under 'replace'"}},
                adviceToIgnore(name)});
}

bool BodyImporter::dropTextBuffer(const clang::VarDecl* local) {
  const clang::ArrayType* array = context_.getAsConstantArrayType(local->getType());
  const auto* owner = dyn_cast<clang::FunctionDecl>(local->getDeclContext());
  if (array == nullptr || !array->getElementType()->isCharType() || owner == nullptr ||
      (local->hasInit() && local->getInit()->HasSideEffects(context_)))
    return false;
  const auto isLocal = [&](const clang::Expr* value) { return variableNamedBy(value) == local; };
  int uses = 0;
  int dropped = 0;
  anyPart(owner->getBody(), [&](const clang::Stmt* part) {
    const auto* named = dyn_cast<clang::DeclRefExpr>(part);
    uses += named != nullptr && named->isNonOdrUse() == clang::NOUR_None && isLocal(named) ? 1 : 0;
    if (const auto* call = dyn_cast<clang::CallExpr>(part); call != nullptr && isIgnoredUse(call))
      dropped += static_cast<int>(llvm::count_if(call->arguments(), [&](const clang::Expr* argument) {
        return isLocal(argument->IgnoreUnlessSpelledInSource());
      }));
    return false;
  });
  if (uses == 0 || uses != dropped) return false;
  textBuffers_.insert(local);
  return true;
}

bool BodyImporter::postponeIgnoredValue(const clang::VarDecl* local, const Expr* value) {
  const auto isIgnoredPart = [&](const clang::Stmt* part) {
    const auto* operand = dyn_cast<clang::Expr>(part);
    return operand != nullptr && (isIgnoredUse(operand) || importer_.isIgnored(variableNamedBy(operand)) ||
                                  withoutValue_.contains(variableNamedBy(operand)));
  };
  const Expr* lack = nullptr;
  const auto isError = [&](const Expr* part) { return part->is(ExprKind::Error) && (lack = part); };
  const clang::QualType type = local->getType();
  if (!anyExpr(value, isError) || type->isReferenceType() || type.isDestructedType() != 0 ||
      isa<clang::DecompositionDecl>(local) || !anyPart(local->getInit(), isIgnoredPart))
    return false;
  locals_.erase(local);
  withoutValue_[local] = *lack->problem;
  return true;
}

Stmt* BodyImporter::withoutIdleTest(Stmt* branch, const clang::IfStmt* source) {
  const auto isIgnoredPart = [&](const clang::Stmt* part) {
    const auto* value = dyn_cast<clang::Expr>(part);
    return value != nullptr && isIgnoredUse(value);
  };
  if (!anyPart(source->getThen(), isIgnoredPart) && !anyPart(source->getElse(), isIgnoredPart)) return branch;
  // The test may well be left out once the branch is mended, and the branch's error is sure to be reported.
  const auto isError = [](const Expr* part) { return part->is(ExprKind::Error); };
  if (anyExpr(branch->expr, isError) && startsWithError(branch->body))
    branch->expr = program_.literal(program_.boolType(), 1);
  if (!doesNothing(branch->body) || !doesNothing(branch->orElse)) return branch;
  Stmt* effects = program_.evaluate(sideEffectsOf(source->getCond()));
  // The branches may still mark a lock.
  const auto isCritical = [](const Stmt* stmt) { return stmt->sharing == Sharing::Critical; };
  hasDroppedLock_ |= anyStmt(branch->body, isCritical) || anyStmt(branch->orElse, isCritical);
  return effects;
}

// Without its lock, a loop whose iterations the user has said to be independent may no longer be so.
void BodyImporter::markDroppedLock(Block& out) {
  if (std::exchange(hasDroppedLock_, false))
    out.emplace_back(program_.scope({}))->sharing = Sharing::Critical;
}

Expr* BodyImporter::discarded(const clang::Expr* source) {
  const clang::Expr* value = bare(source);
  if (isIgnoredUse(value)) return sideEffectsOf(value);
  const auto discard = [&](const clang::Expr* branch) { return discarded(branch); };
  if (Expr* effects = endsInIgnoredUse(value) ? effectsOfChoice(value, discard) : nullptr) return effects;
  if (const auto [target, from] = copiedMember(value);
      target != nullptr && isUnread(importer_, llvm::cast<clang::FieldDecl>(target->getMemberDecl())))
    return after(from->getBase(), after(target->getBase(), program_.nothing()));
  // Macros write this to silence a warning about an unused variable.
  if (isa<clang::DeclRefExpr>(value) && importer_.isIgnored(value->getType())) return program_.nothing();
  // Under -fwrapv the old value is computed from the new one, which would count as a use.
  if (const auto* step = dyn_cast<clang::UnaryOperator>(source->IgnoreParens());
      step != nullptr && step->isPostfix()) {
    Expr* update = expr(source);
    while (update->is(ExprKind::Cast) || update->is(ExprKind::Binary) || update->is(ExprKind::Load))
      update = update->operand();
    return update;
  }
  const auto* both =
      dyn_cast<clang::BinaryOperator>(endsInIgnoredUse(value) ? value : source->IgnoreParens());
  if (both == nullptr || !both->isCommaOp()) return expr(source);
  Expr* first = discarded(both->getLHS());
  return program_.comma(first, discarded(both->getRHS()));
}

Expr* BodyImporter::neededThoughIgnored(const clang::Expr* source, const std::string& name) {
  const auto nameToIgnore = [&](const clang::CXXRecordDecl* record) {
    return isOutputStream(record) ? "std::ostream" : importer_.displayName(record);
  };
  const clang::FunctionDecl* giver = calleeOf(source);
  const bool isGiven = giver != nullptr && !importer_.unit->isLibrary(giver) && !isIgnoredUse(source);
  const clang::CXXRecordDecl* record =
      source->getType()->getPointeeOrArrayElementType()->getAsCXXRecordDecl();
  std::string advice =
      "if that value is only passed to a function that serves the host, list the function too";
  if (isGiven) {
    // As in `LogLine().stream() << x`, where the destructor would need the same.
    const clang::Expr* object = isa<clang::CXXMemberCallExpr>(source) ? targetOf(source) : nullptr;
    const clang::NamedDecl* ignorable = giver;
    if (object != nullptr && isa<clang::MaterializeTemporaryExpr>(object->IgnoreParenNoopCasts(context_)))
      ignorable = object->getType()->getAsCXXRecordDecl();
    advice = adviceToIgnore(importer_.displayName(ignorable));
  } else if (record != nullptr && giver == nullptr && source->getType()->isPointerType()) {
    advice = "to keep the tests of a pointer, list its class " + quote(nameToIgnore(record)) +
             " in its place; or " + advice;
  } else if (record != nullptr && giver != nullptr && !importer_.isIgnored(tagType(record))) {
    advice = adviceToIgnore(nameToIgnore(record));
  }
  return error(source, {{},
                        name + " is listed under 'ignore', but this code needs a value from it",
                        {{{},
                          advice + "; or name a device version of " + quote(function_.displayName) +
                              " under 'replace' in {config}"}},
                        isGiven ? advice : "the value of " + name + " in " + function_.displayName});
}

}  // namespace inlay::frontend
