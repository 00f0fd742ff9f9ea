#include "frontend/host/stores.hpp"

#include "frontend/library/library.hpp"

namespace inlay::frontend {

using llvm::dyn_cast;
using llvm::isa;

const clang::Expr* bareValue(const clang::Expr* value) {
  value = value->IgnoreImplicit()->IgnoreParenCasts();
  if (const auto* fallback = dyn_cast<clang::CXXDefaultInitExpr>(value))
    return bareValue(fallback->getExpr());
  if (const auto* braces = dyn_cast<clang::InitListExpr>(value);
      braces != nullptr && braces->getNumInits() == 1)
    return bareValue(braces->getInit(0));
  if (const auto* list = dyn_cast<clang::ParenListExpr>(value); list != nullptr && list->getNumExprs() == 1)
    return bareValue(list->getExpr(0));
  const auto* wrapper = dyn_cast<clang::CXXConstructExpr>(value);
  return wrapper != nullptr && wrapper->getNumArgs() == 1 ? bareValue(wrapper->getArg(0)) : value;
}

bool mayNarrow(const clang::Expr* value, const clang::ASTContext& context) {
  const auto* cast = dyn_cast<clang::CastExpr>(value->IgnoreParens());
  if (cast == nullptr) return false;
  // A count that needs more bits is not worth a doubt about every `int`.
  const auto bitsOf = [&](clang::QualType type) {
    return !type->isDependentType() && type->isIntegerType() ? std::min(context.getIntWidth(type), 32U) : 32U;
  };
  const clang::QualType from = cast->getSubExpr()->getType();
  return bitsOf(cast->getType()) < bitsOf(from) || from->isFloatingType() ||
         cast->getType()->isFloatingType() || mayNarrow(cast->getSubExpr(), context);
}

const clang::ValueDecl* ownMember(const clang::Expr* place) {
  const auto* member = dyn_cast<clang::MemberExpr>(place->IgnoreParenImpCasts());
  return member != nullptr && isa<clang::CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())
             ? member->getMemberDecl()
             : nullptr;
}

namespace {

/// The target and the value.
std::pair<const clang::Expr*, const clang::Expr*> sidesOf(const clang::Stmt* code) {
  if (const auto* whole = dyn_cast<clang::FullExpr>(code)) return sidesOf(whole->getSubExpr());
  if (const auto* store = dyn_cast<clang::BinaryOperator>(code);
      store != nullptr && store->getOpcode() == clang::BO_Assign)
    return {store->getLHS(), store->getRHS()};
  const auto* call = dyn_cast<clang::CallExpr>(code);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  if (callee == nullptr) return {};
  if (call->getNumArgs() == 2 &&
      (callee->getOverloadedOperator() == clang::OO_Equal || simpleName(callee) == "swap"))
    return {call->getArg(0), call->getArg(1)};
  const auto* method = dyn_cast<clang::CXXMemberCallExpr>(call);
  if (method == nullptr || call->getNumArgs() != 1 || simpleName(callee) != "reset") return {};
  return {method->getImplicitObjectArgument(), call->getArg(0)};
}

bool mayThrow(const clang::Stmt* part) {
  const auto* call = dyn_cast<clang::CallExpr>(part);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  const bool isSafe = callee != nullptr && (callee->isExternC() || callee->isInStdNamespace());
  return isa<clang::CXXThrowExpr>(part) || (call != nullptr && !isSafe);
}

bool changesThis(const clang::Stmt* part) {
  const auto* call = dyn_cast<clang::CXXMemberCallExpr>(part);
  return call != nullptr && ownMember(call->getCallee()) != nullptr && call->getMethodDecl() != nullptr &&
         !call->getMethodDecl()->isConst();
}

/// The class whose members this sets in braces, or hands out as bytes or under other names.
const clang::CXXRecordDecl* exposedBy(const clang::Stmt* part) {
  const auto writable = [](clang::QualType type) {
    type = type->isPointerType() ? type->getPointeeType() : type.getNonReferenceType();
    return type.isConstQualified() ? nullptr : type->getAsCXXRecordDecl();
  };
  if (const auto* cast = dyn_cast<clang::CastExpr>(part)) {
    const bool retypes =
        cast->getCastKind() == clang::CK_BitCast || cast->getCastKind() == clang::CK_LValueBitCast;
    const clang::QualType to = cast->isGLValue() ? cast->getType() : cast->getType()->getPointeeType();
    return retypes && !to.isNull() && !to.isConstQualified() ? writable(cast->getSubExpr()->getType())
                                                             : nullptr;
  }
  if (const auto* declaration = dyn_cast<clang::DeclStmt>(part)) {
    const auto* names = dyn_cast<clang::DecompositionDecl>(*declaration->decl_begin());
    return names != nullptr ? writable(names->getType()) : nullptr;
  }
  const auto* braces = dyn_cast<clang::InitListExpr>(part);
  const bool setsMembers =
      isa<clang::CXXParenListInitExpr>(part) ||
      (braces != nullptr &&
       (braces->isSyntacticForm() ? braces : braces->getSyntacticForm())->getNumInits() != 0);
  return setsMembers ? llvm::cast<clang::Expr>(part)->getType()->getAsCXXRecordDecl() : nullptr;
}

}  // namespace

const std::set<const clang::FieldDecl*>& writtenFromOutside(const Index& index) {
  if (index.writtenFromOutside) return *index.writtenFromOutside;
  std::set<const clang::FieldDecl*>& written = index.writtenFromOutside.emplace();
  const auto noteExposed = [&](const clang::Stmt* part) {
    const auto* name = dyn_cast<clang::DeclRefExpr>(part);
    if (const auto* field = name != nullptr ? dyn_cast<clang::FieldDecl>(name->getDecl()) : nullptr)
      written.insert(field);
    if (const clang::CXXRecordDecl* record = exposedBy(part))
      written.insert(record->field_begin(), record->field_end());
    return false;
  };
  forEachCode(index, [&](const clang::Stmt* code) { anyPart(code, noteExposed); });
  for (const clang::FunctionDecl* function : index.functions) {
    if (!function->doesThisDeclarationHaveABody()) continue;
    std::set<const clang::FieldDecl*> named;
    anyPart(function->getBody(), [&](const clang::Stmt* part) {
      const auto* access = dyn_cast<clang::MemberExpr>(part);
      const auto* field = access != nullptr ? dyn_cast<clang::FieldDecl>(access->getMemberDecl()) : nullptr;
      if (field != nullptr && !field->getParent()->Equals(function->getDeclContext())) named.insert(field);
      return false;
    });
    llvm::copy_if(named, std::inserter(written, written.end()),
                  [&](const clang::FieldDecl* field) { return mayWrite(function->getBody(), field); });
  }
  return written;
}

Stores::Stores(const clang::FunctionDecl& function)
    : isConstructor_(isa<clang::CXXConstructorDecl>(function)) {
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function)) {
    hasCalled_ = constructor->isDelegatingConstructor();
    for (const clang::CXXCtorInitializer* part : constructor->inits()) {
      rest.push_back(part->getInit());
      if (part->getMember() != nullptr) addStore(part->getMember(), part->getInit(), false);
    }
  }
  add(function.getBody());
}

void Stores::addStore(const clang::ValueDecl* member, const clang::Expr* value, bool followsCall) {
  all.push_back({member, bareValue(value), run_, followsCall, mayNarrow(value, member->getASTContext())});
}

void Stores::add(const clang::Stmt* code) {
  if (code == nullptr) return;
  if (isa<clang::CompoundStmt>(code))
    return static_cast<void>(llvm::for_each(code->children(), [&](const clang::Stmt* part) { add(part); }));
  const unsigned outer = run_;
  const auto [target, value] = sidesOf(code);
  if (isa<clang::IfStmt>(code)) {
    for (const clang::Stmt* part : code->children()) {
      run_ = ++runs_;
      add(part);
    }
  } else {
    const clang::ValueDecl* member = target != nullptr ? ownMember(target) : nullptr;
    hasCalled_ |= anyPart(code, changesThis);
    rest.push_back(member != nullptr ? value : code);
    if (member != nullptr) addStore(member, value, hasCalled_);
  }
  // A constructor that throws leaves no object.
  const bool isStore = target != nullptr;
  const bool mayLeave = anyPart(code, [&](const clang::Stmt* part) {
    return isa<clang::ReturnStmt, clang::GotoStmt>(part) || (!isConstructor_ && !isStore && mayThrow(part));
  });
  run_ = mayLeave ? ++runs_ : outer;
}

const Store* Stores::lastTo(llvm::StringRef member) const {
  const auto found = llvm::find_if(llvm::reverse(all),
                                   [&](const Store& store) { return store.member->getName() == member; });
  return found != all.rend() ? &*found : nullptr;
}

bool Stores::mayChange(const clang::ValueDecl* variable) const {
  return llvm::any_of(rest, [&](const clang::Stmt* code) { return mayWrite(code, variable); });
}

}  // namespace inlay::frontend
