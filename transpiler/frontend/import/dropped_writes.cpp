#include "frontend/import/dropped_writes.hpp"

#include <llvm/Support/Regex.h>
#include <llvm/Support/SaveAndRestore.h>

#include "frontend/clang_versions.hpp"
#include "frontend/import/linking.hpp"
#include "frontend/import/write_access.hpp"
#include "frontend/library/library.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// How an expression relates to the caller's data.
enum class Reach : std::uint8_t { None, MayPointTo, Is };

Reach followed(Reach pointer) { return pointer == Reach::None ? Reach::None : Reach::Is; }
Reach copied(Reach value) { return std::min(value, Reach::MayPointTo); }

/// What it adds to a variable of its caller is a time, which no two runs share.
bool isTimer(Importer& importer, const clang::CXXRecordDecl& record) {
  const auto readsClock = [](const clang::Stmt* part) {
    const auto* call = dyn_cast<clang::CallExpr>(part);
    const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    return callee != nullptr &&
           llvm::any_of(std::array{"now", "time", "clock", "tick"},
                        [&](const char* word) { return simpleName(callee).contains_insensitive(word); });
  };
  if (!record.hasUserDeclaredDestructor()) return false;
  const Found<clang::ValueDecl> destructor =
      findDefinition(importer.everywhere<clang::FunctionDecl>(record.getDestructor())).found;
  return destructor && anyPart(destructor.decl->getBody(), readsClock);
}

struct Call {
  const clang::FunctionDecl* callee = nullptr;
  const clang::Expr* object = nullptr;
  llvm::ArrayRef<const clang::Expr*> arguments = {};
};

std::optional<Call> callIn(const clang::Stmt* code) {
  if (const auto* made = dyn_cast<clang::CXXConstructExpr>(code))
    return Call{made->getConstructor(), nullptr, {made->getArgs(), made->getNumArgs()}};
  const auto* call = dyn_cast<clang::CallExpr>(code);
  if (call == nullptr) return std::nullopt;
  Call parts{call->getDirectCallee(), nullptr, {call->getArgs(), call->getNumArgs()}};
  if (const auto* member = dyn_cast<clang::CXXMemberCallExpr>(call))
    parts.object = member->getImplicitObjectArgument();
  // In a generic lambda, the object is still part of what is called.
  if (call->isTypeDependent()) return Call{nullptr, call->getCallee(), parts.arguments};
  if (isa<clang::CXXOperatorCallExpr>(call) && llvm::isa_and_nonnull<clang::CXXMethodDecl>(parts.callee)) {
    parts.object = parts.arguments.front();
    parts.arguments = parts.arguments.drop_front();
  }
  return parts;
}

/// Whether it stores through what it is given for `...`, as scanf does, and printf with %n.
bool storesThroughRest(const Call& call) {
  static const llvm::Regex kCount("(^|[^%])(%%)*%[0-9$]*[hlqjzt]*n");
  return (call.callee != nullptr && simpleName(call.callee).ends_with("scanf")) ||
         llvm::any_of(call.arguments, [](const clang::Expr* argument) {
           const auto* format = dyn_cast<clang::StringLiteral>(argument->IgnoreParenImpCasts());
           return format != nullptr && kCount.match(format->getBytes());
         });
}

bool mayMoveFrom(const clang::FunctionDecl& callee, const std::vector<Reach>& arguments) {
  return llvm::any_of(llvm::zip(callee.parameters(), arguments), [&](const auto& pair) {
    const clang::QualType type = std::get<0>(pair)->getType();
    return std::get<1>(pair) == Reach::Is && type->isRValueReferenceType() &&
           !type->getPointeeType().isConstQualified() &&
           !type->getPointeeType().isTriviallyCopyableType(callee.getASTContext());
  });
}

/// Follows one argument through the bodies that it gets to, without regard to the order of statements.
class WriteFinder {
 public:
  WriteFinder(Importer& importer, llvm::function_ref<bool(const clang::Expr*)> servesHost)
      : importer_(&importer), servesHost_(servesHost) {}

  bool writes(const clang::Expr* use, const clang::Expr* argument) {
    if (passesWritingLambda(argument)) return true;
    startsAtCaller_ = true;
    const std::optional<Call> call = callIn(use);
    if (!call) return isKeptBy(*use, argument);
    const auto isIgnored = [&](clang::QualType type) { return importer_->isIgnored(type); };
    if (reachOf(call->object) != Reach::None && !isa<clang::CXXOperatorCallExpr>(use) &&
        isWritingCallable(argument->getType(), isIgnored))
      return true;
    std::vector<Reach> arguments;
    for (const clang::Expr* each : call->arguments)
      arguments.push_back(each == argument ? reachOf(argument) : Reach::None);
    startsAtCaller_ = false;
    return writesThrough(*call, Reach::None, arguments);
  }

 private:
  bool raise(const clang::Decl* holder, Reach reach) {
    Reach& known = reaches_[holder];
    return reach > std::exchange(known, std::max(known, reach));
  }

  bool hold(const clang::ValueDecl* variable, Reach value) {
    if (variable->getType()->isReferenceType()) return raise(variable, value);
    return mayHoldPointers(variable->getType()) && raise(variable, copied(value));
  }

  bool passesWritingLambda(const clang::Stmt* part) {
    const auto* value = llvm::dyn_cast_or_null<clang::Expr>(part);
    if (value == nullptr || value->getType().isNull()) return false;
    return holdsWritingLambda(value->getType()) ||
           (mayHoldPointers(value->getType()) &&
            llvm::any_of(value->children(),
                         [&](const clang::Stmt* inner) { return passesWritingLambda(inner); }));
  }

  bool holdsWritingLambda(clang::QualType type) {
    const clang::CXXRecordDecl* record =
        type.getNonReferenceType()->getPointeeOrArrayElementType()->getAsCXXRecordDecl();
    if (record != nullptr && record->isLambda()) return writesCaptures(*record);
    return llvm::any_of(typeArgumentsOf(record),
                        [&](clang::QualType part) { return holdsWritingLambda(part); });
  }

  bool writesCaptures(const clang::CXXRecordDecl& closure) {
    const clang::CXXMethodDecl* body = closure.getLambdaCallOperator();
    if (!closures_.insert(&closure).second) return false;
    for (const clang::LambdaCapture& capture : closure.captures()) {
      if (capture.capturesVariable() && holdsWritingLambda(capture.getCapturedVar()->getType())) return true;
      const bool isShared = capture.getCaptureKind() == clang::LCK_ByRef;
      if (capture.capturesVariable() && (isShared || mayHoldPointers(capture.getCapturedVar()->getType())))
        raise(capture.getCapturedVar(), isShared ? Reach::Is : Reach::MayPointTo);
    }
    raise(body, Reach::Is);
    const llvm::SaveAndRestore<const clang::FunctionDecl*> current(function_, body);
    return writesIn(*importer_, *body) || returnsAccess(*body);
  }

  /// What a lambda's caller does with the result is not followed.
  bool returnsAccess(const clang::CXXMethodDecl& lambda) {
    return anyPart(lambda.getBody(), [&](const clang::Stmt* part) {
      const auto* result = dyn_cast<clang::ReturnStmt>(part);
      return result != nullptr && escapes(result->getRetValue(), lambda.getReturnType());
    });
  }

  Reach reachOf(const clang::Expr* value) {
    if (value == nullptr || value->getType().isNull() || servesHost_(value)) return Reach::None;
    if (!value->isGLValue() && !mayHoldPointers(value->getType())) return Reach::None;
    if (const auto* named = dyn_cast<clang::DeclRefExpr>(value)) {
      const auto* variable = dyn_cast<clang::VarDecl>(named->getDecl());
      if (const auto* part = dyn_cast<clang::BindingDecl>(named->getDecl()))
        return std::max(reaches_[part], reachOf(part->getBinding()));
      if (variable == nullptr || variable->hasGlobalStorage()) return Reach::None;
      return startsAtCaller_ ? Reach::Is : reaches_[variable];
    }
    const auto* unresolved = dyn_cast<clang::UnresolvedMemberExpr>(value);
    if (isa<clang::CXXThisExpr>(value) || (unresolved != nullptr && unresolved->isImplicitAccess()))
      return startsAtCaller_ ? Reach::MayPointTo : copied(reaches_[function_]);
    // A stream is handed on, and holds nothing of what it has printed.
    if (const auto* print = dyn_cast<clang::CXXOperatorCallExpr>(value);
        print != nullptr && print->getOperator() == clang::OO_LessLess && print->isGLValue() &&
        isSameUnqualifiedType(print->getType(), print->getArg(0)->getType()))
      return reachOf(print->getArg(0));
    Reach parts = Reach::None;
    for (const clang::Stmt* part : value->children())
      parts = std::max(parts, reachOf(llvm::dyn_cast_or_null<clang::Expr>(part)));
    if (!value->isGLValue() || isa<clang::MaterializeTemporaryExpr>(value)) return copied(parts);
    const auto* member = dyn_cast<clang::MemberExpr>(value);
    const auto* unary = dyn_cast<clang::UnaryOperator>(value);
    const bool follows =
        isa<clang::ArraySubscriptExpr, clang::CallExpr>(value) ||
        (unary != nullptr && unary->getOpcode() == clang::UO_Deref) ||
        (member != nullptr && (member->isArrow() || member->getMemberDecl()->getType()->isReferenceType()));
    return follows ? followed(parts) : parts;
  }

  bool writesIn(Importer& importer, const clang::FunctionDecl& function) {
    const llvm::SaveAndRestore unit(importer_, &importer);
    const llvm::SaveAndRestore current(function_, &function);
    const auto hasWrite = [&](const clang::Stmt* code) {
      return anyPart(code, [&](const clang::Stmt* part) { return isWrite(part); });
    };
    const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function);
    if (constructor == nullptr) return hasWrite(function.getBody());
    const bool keepsAccess = llvm::any_of(constructor->inits(), [&](const clang::CXXCtorInitializer* member) {
      const clang::FieldDecl* field = member->getAnyMember();
      return hasWrite(member->getInit()) ||
             (field != nullptr && escapes(member->getInit(), field->getType()));
    });
    return (keepsAccess && !isTimer(importer, *constructor->getParent())) || hasWrite(function.getBody());
  }

  /// Whether storing this leaves a way to write the data later, which is not followed.
  bool escapes(const clang::Expr* value, clang::QualType holder) {
    return reachOf(value) != Reach::None && holdsWriteAccess(holder);
  }

  bool isKeptBy(const clang::Expr& aggregate, const clang::Expr* member) {
    const clang::CXXRecordDecl* record = aggregate.getType()->getAsCXXRecordDecl();
    const clang::QualType type = member->getType();
    return escapes(member, member->isGLValue() ? importer_->context().getLValueReferenceType(type) : type) &&
           (record == nullptr || !isTimer(*importer_, *record));
  }

  bool isWrite(const clang::Stmt* code) {
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(code)) {
      for (const clang::Decl* decl : declarations->decls()) {
        if (const auto* variable = dyn_cast<clang::VarDecl>(decl))
          hold(variable, reachOf(variable->getInit()));
      }
    }
    if (const auto* step = dyn_cast<clang::UnaryOperator>(code))
      return step->isIncrementDecrementOp() && reachOf(step->getSubExpr()) == Reach::Is;
    if (const auto* store = dyn_cast<clang::BinaryOperator>(code);
        store != nullptr && store->isAssignmentOp()) {
      const auto* named = dyn_cast<clang::DeclRefExpr>(store->getLHS());
      const auto* variable = named != nullptr ? dyn_cast<clang::VarDecl>(named->getDecl()) : nullptr;
      if (variable != nullptr && variable->hasLocalStorage() && !variable->getType()->isReferenceType()) {
        hold(variable, reachOf(store->getRHS()));
      } else if (escapes(store->getRHS(), store->getType())) {
        return true;
      }
      return reachOf(store->getLHS()) == Reach::Is;
    }
    // Its destructor may use what it was given.
    if (const auto* list = dyn_cast<clang::InitListExpr>(code);
        list != nullptr && list->getType().isDestructedType() != 0)
      return llvm::any_of(list->inits(), [&](const clang::Expr* member) { return isKeptBy(*list, member); });
    if (const auto* lambda = dyn_cast<clang::LambdaExpr>(code))
      return returnsAccess(*lambda->getCallOperator());
    if (isa<clang::VAArgExpr>(code))
      return !variadic_.empty() && allowsWriting(llvm::cast<clang::Expr>(code)->getType());
    const std::optional<Call> call = callIn(code);
    if (!call) return false;
    std::vector<Reach> arguments;
    for (const clang::Expr* argument : call->arguments) arguments.push_back(reachOf(argument));
    const Reach object = reachOf(call->object);
    const bool isPointer = call->object != nullptr && call->object->getType()->isPointerType();
    return writesThrough(*call, isPointer ? followed(object) : object, arguments);
  }

  bool writesThrough(const Call& call, Reach object, const std::vector<Reach>& arguments) {
    if (object == Reach::None && llvm::count(arguments, Reach::None) == std::ssize(arguments)) return false;
    const clang::FunctionDecl* callee = call.callee;
    if (callee == nullptr) return object != Reach::None || mayWriteUnseen(call, arguments);
    // Such as std::forward, whose result is followed.
    if (callee->isInStdNamespace() && callee->getBuiltinID() != 0 && callee->getNumParams() == 1)
      return false;
    if (passesMore(*callee, arguments) && storesThroughRest(call)) return true;
    const auto* method = dyn_cast<clang::CXXMethodDecl>(callee);
    const bool isLibrary = importer_->unit->isLibrary(callee);
    if (isa<clang::CXXConstructorDecl>(callee) && (isLibrary || callee->isDefaulted()))
      return mayMoveFrom(*callee, arguments);
    if (method != nullptr && method->isVirtual())
      return signatureAllowsWriting(*callee, object, arguments) ||
             anyOverriderWrites(*method, object, arguments);
    if (method != nullptr && object != Reach::None && holdsWritingLambda(tagType(method->getParent())))
      return true;
    // A mutable lambda's own copies are state that its next call sees.
    if (object == Reach::Is && method != nullptr && method->getParent()->isLambda() && !method->isConst())
      return true;
    Found<clang::ValueDecl> definition{importer_, callee->getDefinition()};
    if (!isLibrary && !definition) definition = findDefinition(importer_->everywhere(callee)).found;
    if (!definition && !callee->isTrivial() && !isOfToolchain(*callee) && (method == nullptr || !isLibrary) &&
        mayWriteUnseen(*callee, object, arguments))
      return true;
    // The library's classes are known by what they promise, since their bodies write their own pointers.
    if (!definition || callee->isTrivial() || (method != nullptr && isLibrary))
      return signatureAllowsWriting(*callee, object, arguments);
    return bodyWrites(definition, object, arguments);
  }

  /// Of a call through a pointer, or one that a generic lambda has yet to resolve.
  static bool mayWriteUnseen(const Call& call, const std::vector<Reach>& arguments) {
    return storesThroughRest(call) ||
           llvm::any_of(llvm::zip(call.arguments, arguments), [](const auto& pair) {
             const auto& [argument, reach] = pair;
             const clang::QualType type = argument->getType();
             return reach != Reach::None &&
                    (argument->isTypeDependent() || mayLetWrite(type) ||
                     (argument->isGLValue() && reach == Reach::Is && !type.isConstQualified()));
           });
  }

  static bool mayWriteUnseen(const clang::FunctionDecl& callee, Reach object,
                             const std::vector<Reach>& arguments) {
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&callee);
    if (method != nullptr && object != Reach::None && holdsWriteAccess(tagType(method->getParent())))
      return true;
    return llvm::any_of(llvm::zip(callee.parameters(), arguments), [](const auto& pair) {
      return std::get<1>(pair) != Reach::None && mayLetWrite(std::get<0>(pair)->getType());
    });
  }

  static bool passesMore(const clang::FunctionDecl& callee, const std::vector<Reach>& arguments) {
    return callee.isVariadic() && llvm::any_of(llvm::drop_begin(arguments, callee.getNumParams()),
                                               [](Reach reach) { return reach != Reach::None; });
  }

  bool bodyWrites(Found<clang::ValueDecl> definition, Reach object, const std::vector<Reach>& arguments) {
    const clang::FunctionDecl* body = definition.decl->getAsFunction();
    bool isNew = raise(body, object);
    isNew |= passesMore(*body, arguments) && variadic_.insert(body).second;
    for (const auto [parameter, argument] : llvm::zip(body->parameters(), arguments))
      isNew |= hold(parameter, argument);
    return isNew && writesIn(*definition.importer, *body);
  }

  /// A const one may still write a mutable member, or through a pointer.
  bool anyOverriderWrites(const clang::CXXMethodDecl& method, Reach object,
                          const std::vector<Reach>& arguments) {
    if (!importer_->unit->isLibrary(&method)) importer_->want(Topic::Implementations, method.getParent());
    return llvm::any_of(overridersOf(*importer_, method), [&](const Found<clang::FunctionDecl>& overrider) {
      const auto [home, decl] = overrider;
      if (home->unit->isLibrary(decl)) return false;
      const Found<clang::ValueDecl> definition = findDefinition(home->everywhere(decl)).found;
      return definition ? bodyWrites(definition, object, arguments)
                        : mayWriteUnseen(*decl, object, arguments);
    });
  }

  bool signatureAllowsWriting(const clang::FunctionDecl& callee, Reach object,
                              const std::vector<Reach>& arguments) {
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&callee);
    const bool isLibrary = importer_->unit->isLibrary(&callee);
    if (method != nullptr && object != Reach::None) {
      const clang::CXXRecordDecl& owner = *method->getParent();
      const bool isStandard = isLibrary && isOfToolchain(owner);
      // Such as std::function and what std::bind returns.
      if (isStandard && method->getOverloadedOperator() == clang::OO_Call && !owner.isEmpty()) return true;
      // Another library's object may be a view, whose copy writes the same data.
      const bool isShared = object == Reach::Is || (isLibrary && !isStandard);
      if (isShared && !method->isConst() && !(isLibrary && isAccessor(*method))) return true;
      if (object == Reach::Is && !isStandard && !method->isVirtual() && owner.hasMutableFields()) return true;
    }
    if (mayMoveFrom(callee, arguments)) return true;
    if (method != nullptr && method->isTrivial() && method->getOverloadedOperator() == clang::OO_Equal &&
        arguments[0] != Reach::None && holdsWriteAccess(tagType(method->getParent())) && !isLibrary)
      return true;
    // A container of pointers keeps them.
    const LibraryClass owner = method != nullptr ? classify(method->getParent()) : LibraryClass::None;
    if ((owner == LibraryClass::Vector || hasNodes(owner)) && object == Reach::None && !method->isConst() &&
        allowsWriting(elementOf(tagType(method->getParent()))))
      return true;
    // Such as emplace_back, whose parameters take anything.
    if (isLibrary && method != nullptr && method->getPrimaryTemplate() != nullptr) return false;
    return llvm::any_of(llvm::zip(callee.parameters(), arguments), [](const auto& pair) {
      return std::get<1>(pair) != Reach::None && allowsWriting(std::get<0>(pair)->getType());
    });
  }

  Importer* importer_;
  llvm::function_ref<bool(const clang::Expr*)> servesHost_;
  const clang::FunctionDecl* function_ = nullptr;
  std::set<const clang::Decl*> closures_;        // that have been examined
  std::set<const clang::Decl*> variadic_;        // the functions that have been given the data under `...`
  bool startsAtCaller_ = false;                  // all of whose variables are its data
  std::map<const clang::Decl*, Reach> reaches_;  // of variables, and of the objects of member functions
};

}  // namespace

const clang::Expr* writtenArgument(Importer& importer, const clang::Expr* use,
                                   llvm::function_ref<bool(const clang::Expr*)> servesHost) {
  const auto* aggregate = dyn_cast<clang::InitListExpr>(use);
  llvm::ArrayRef<const clang::Expr*> arguments = callIn(use).value_or(Call()).arguments;
  if (aggregate != nullptr) arguments = aggregate->inits();
  const auto* store = dyn_cast<clang::BinaryOperator>(use);
  const clang::Expr* stored = store != nullptr ? store->getRHS() : nullptr;
  if (stored != nullptr) arguments = stored;
  const auto* found = llvm::find_if(arguments, [&](const clang::Expr* argument) {
    return WriteFinder(importer, servesHost).writes(use, argument);
  });
  return found != arguments.end() ? *found : nullptr;
}

}  // namespace inlay::frontend
