#include "frontend/import/dropped_writes.hpp"

#include <llvm/Support/SaveAndRestore.h>

#include "frontend/import/linking.hpp"
#include "frontend/library/library.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// How an expression relates to the caller's data.
enum class Reach : std::uint8_t { None, MayPointTo, Is };

Reach followed(Reach pointer) { return pointer == Reach::None ? Reach::None : Reach::Is; }
Reach copied(Reach value) { return std::min(value, Reach::MayPointTo); }

bool mayHoldPointers(clang::QualType type) {
  const LibraryClass kind = classify(type);
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  // A lambda's body is examined where the lambda is passed.
  return !type->isArithmeticType() && !type->isEnumeralType() && !type->isFunctionPointerType() &&
         kind != LibraryClass::Vector && !hasNodes(kind) &&
         (record == nullptr || (!record->isLambda() && simpleName(record) != "basic_string"));
}

bool allowsWriting(clang::QualType parameter) {
  const clang::QualType value = parameter.getNonReferenceType();
  if (classify(value) == LibraryClass::Span) return !elementOf(value).isConstQualified();
  return classify(value) == LibraryClass::Function ||
         ((parameter->isPointerType() || parameter->isLValueReferenceType()) &&
          !parameter->getPointeeType().isConstQualified());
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
  if (isa<clang::CXXOperatorCallExpr>(call) && llvm::isa_and_nonnull<clang::CXXMethodDecl>(parts.callee)) {
    parts.object = parts.arguments.front();
    parts.arguments = parts.arguments.drop_front();
  }
  return parts;
}

/// Follows one argument through the bodies that it gets to, without regard to the order of statements.
class WriteFinder {
 public:
  WriteFinder(Importer& importer, llvm::function_ref<bool(const clang::Expr*)> servesHost)
      : importer_(&importer), servesHost_(servesHost) {}

  bool writes(const Call& call, const clang::Expr* argument) {
    const auto isWritingLambda = [&](const clang::Stmt* part) {
      const auto* value = dyn_cast<clang::Expr>(part);
      const clang::CXXRecordDecl* record =
          value != nullptr ? value->getType()->getAsCXXRecordDecl() : nullptr;
      return record != nullptr && record->isLambda() && writesCaptures(*record);
    };
    if (anyPart(argument, isWritingLambda)) return true;
    startsAtCaller_ = true;
    std::vector<Reach> arguments;
    for (const clang::Expr* each : call.arguments)
      arguments.push_back(each == argument ? reachOf(argument) : Reach::None);
    startsAtCaller_ = false;
    return writesThrough(call.callee, Reach::None, arguments);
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

  bool writesCaptures(const clang::CXXRecordDecl& closure) {
    const clang::CXXMethodDecl* body = closure.getLambdaCallOperator();
    for (const clang::LambdaCapture& capture : closure.captures()) {
      const bool isShared = capture.getCaptureKind() == clang::LCK_ByRef;
      if (capture.capturesVariable() && (isShared || mayHoldPointers(capture.getCapturedVar()->getType())))
        raise(capture.getCapturedVar(), isShared ? Reach::Is : Reach::MayPointTo);
    }
    return raise(body, Reach::Is) && writesIn(*importer_, *body);
  }

  Reach reachOf(const clang::Expr* value) {
    if (value == nullptr || value->getType().isNull() || servesHost_(value)) return Reach::None;
    if (!value->isGLValue() && !mayHoldPointers(value->getType())) return Reach::None;
    if (const auto* named = dyn_cast<clang::DeclRefExpr>(value)) {
      const auto* variable = dyn_cast<clang::VarDecl>(named->getDecl());
      if (const auto* part = dyn_cast<clang::BindingDecl>(named->getDecl()))
        return reachOf(part->getBinding());
      if (variable == nullptr || variable->hasGlobalStorage()) return Reach::None;
      return startsAtCaller_ ? Reach::Is : reaches_[variable];
    }
    if (isa<clang::CXXThisExpr>(value))
      return startsAtCaller_ ? Reach::MayPointTo : copied(reaches_[function_]);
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
    return anyPart(function.getBody(), [&](const clang::Stmt* part) { return isWrite(part); });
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
      if (const auto* named = dyn_cast<clang::DeclRefExpr>(store->getLHS()))
        hold(named->getDecl(), copied(reachOf(store->getRHS())));
      return reachOf(store->getLHS()) == Reach::Is;
    }
    const std::optional<Call> call = callIn(code);
    if (!call) return false;
    std::vector<Reach> arguments;
    for (const clang::Expr* argument : call->arguments) arguments.push_back(reachOf(argument));
    const Reach object = reachOf(call->object);
    const bool isPointer = call->object != nullptr && call->object->getType()->isPointerType();
    return writesThrough(call->callee, isPointer ? followed(object) : object, arguments);
  }

  bool writesThrough(const clang::FunctionDecl* callee, Reach object, const std::vector<Reach>& arguments) {
    if (object == Reach::None && llvm::count(arguments, Reach::None) == std::ssize(arguments)) return false;
    if (callee == nullptr) return true;
    const auto* method = dyn_cast<clang::CXXMethodDecl>(callee);
    const bool isLibrary = importer_->unit->isLibrary(callee);
    if (isa<clang::CXXConstructorDecl>(callee) && (isLibrary || callee->isDefaulted())) return false;
    Found<clang::ValueDecl> definition{importer_, callee->getDefinition()};
    if (!isLibrary && !definition) definition = findDefinition(importer_->everywhere(callee)).found;
    // The library's classes are known by what they promise, since their bodies write their own pointers.
    if (!definition || callee->isTrivial() || (method != nullptr && (isLibrary || method->isVirtual())))
      return signatureAllowsWriting(*callee, object, arguments);
    const clang::FunctionDecl* body = definition.decl->getAsFunction();
    bool isNew = raise(body, object);
    for (const auto [parameter, argument] : llvm::zip(body->parameters(), arguments))
      isNew |= hold(parameter, argument);
    return isNew && writesIn(*definition.importer, *body);
  }

  bool signatureAllowsWriting(const clang::FunctionDecl& callee, Reach object,
                              const std::vector<Reach>& arguments) {
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&callee);
    const bool isLibrary = importer_->unit->isLibrary(&callee);
    if (method != nullptr && object != Reach::None) {
      if (classify(method->getParent()) == LibraryClass::Function &&
          method->getOverloadedOperator() == clang::OO_Call)
        return true;
      if (object == Reach::Is && !method->isConst() && !(isLibrary && isAccessor(*method))) return true;
    }
    // Such as emplace_back, whose parameters take anything.
    if (isLibrary && method != nullptr && method->getPrimaryTemplate() != nullptr) return false;
    return llvm::any_of(llvm::zip(callee.parameters(), arguments), [](const auto& pair) {
      return std::get<1>(pair) != Reach::None && allowsWriting(std::get<0>(pair)->getType());
    });
  }

  Importer* importer_;
  llvm::function_ref<bool(const clang::Expr*)> servesHost_;
  const clang::FunctionDecl* function_ = nullptr;
  bool startsAtCaller_ = false;                  // all of whose variables are its data
  std::map<const clang::Decl*, Reach> reaches_;  // of variables, and of the objects of member functions
};

}  // namespace

bool isAccessor(const clang::CXXMethodDecl& method) {
  return llvm::any_of(method.getParent()->lookup(method.getDeclName()), [&](const clang::NamedDecl* decl) {
    const auto* twin = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(decl->getAsFunction());
    return twin != nullptr && twin->isConst() && twin->getNumParams() == method.getNumParams() &&
           !twin->getReturnType()->isVoidType();
  });
}

const clang::Expr* writtenArgument(Importer& importer, const clang::Expr* call,
                                   llvm::function_ref<bool(const clang::Expr*)> servesHost) {
  const std::optional<Call> parts = callIn(call);
  if (!parts) return nullptr;
  const auto* found = llvm::find_if(parts->arguments, [&](const clang::Expr* argument) {
    return WriteFinder(importer, servesHost).writes(*parts, argument);
  });
  return found != parts->arguments.end() ? *found : nullptr;
}

}  // namespace inlay::frontend
