// Static locals that are set up on first use.
#include "frontend/host/host.hpp"
#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// The global or static that an expression only looks at, as `*p`, `!x`, `v.empty()` and `p == nullptr` do.
const clang::VarDecl* staticSeenBy(const clang::Expr* view) {
  view = view->IgnoreParenCasts()->IgnoreImplicit();
  if (const auto* named = dyn_cast<clang::DeclRefExpr>(view)) {
    const auto* variable = dyn_cast<clang::VarDecl>(named->getDecl());
    return variable != nullptr && variable->hasGlobalStorage() ? variable : nullptr;
  }
  if (const auto* member = dyn_cast<clang::MemberExpr>(view)) return staticSeenBy(member->getBase());
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(view))
    return unary->isIncrementDecrementOp() ? nullptr : staticSeenBy(unary->getSubExpr());
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(view); binary != nullptr && binary->isEqualityOp())
    return binary->getRHS()->IgnoreParenImpCasts()->children().empty() ? staticSeenBy(binary->getLHS())
                                                                       : nullptr;
  if (const auto* copy = dyn_cast<clang::CXXConstructExpr>(view))
    return copy->getNumArgs() == 1 && (copy->getConstructor()->getParent()->isInStdNamespace() ||
                                       copy->getConstructor()->isTrivial())
               ? staticSeenBy(copy->getArg(0))
               : nullptr;
  const auto* call = dyn_cast<clang::CallExpr>(view);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  if (callee == nullptr) return nullptr;
  if (const auto* method = dyn_cast<clang::CXXMemberCallExpr>(call)) {
    const bool looks = method->getMethodDecl()->isConst() || simpleName(callee) == "data";
    return looks && call->getNumArgs() == 0 && method->getMethodDecl()->getParent()->isInStdNamespace()
               ? staticSeenBy(method->getImplicitObjectArgument())
               : nullptr;
  }
  const clang::OverloadedOperatorKind op = callee->getOverloadedOperator();
  const bool looks = op == clang::OO_Star || op == clang::OO_EqualEqual;
  return looks && classify(call->getArg(0)->getType()) == LibraryClass::SmartPointer
             ? staticSeenBy(call->getArg(0))
             : nullptr;
}

/// As `if (!instance) instance = new T;` does.
bool setsUpOnce(const clang::Stmt* code) {
  if (const auto* value = dyn_cast<clang::Expr>(code)) {
    const auto* call = dyn_cast<clang::CallExpr>(value->IgnoreImplicit());
    return call != nullptr && call->getDirectCallee() != nullptr &&
           simpleName(call->getDirectCallee()) == "call_once";
  }
  const auto* branch = dyn_cast<clang::IfStmt>(code);
  if (branch == nullptr || branch->hasElseStorage()) return false;
  const clang::Expr* test = branch->getCond()->IgnoreParenImpCasts();
  const auto* rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(test);
  if (rewritten != nullptr) test = rewritten->getSemanticForm()->IgnoreParenImpCasts();
  const auto* unary = dyn_cast<clang::UnaryOperator>(test);
  const auto* binary = dyn_cast<clang::BinaryOperator>(test);
  const auto* call = dyn_cast<clang::CallExpr>(test);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  const bool asksIfUnset =
      (unary != nullptr && unary->getOpcode() == clang::UO_LNot && rewritten == nullptr) ||
      (binary != nullptr && binary->getOpcode() == clang::BO_EQ) ||
      (callee != nullptr &&
       (simpleName(callee) == "empty" || callee->getOverloadedOperator() == clang::OO_EqualEqual));
  const clang::VarDecl* flag = asksIfUnset ? staticSeenBy(test) : nullptr;
  return flag != nullptr && mayWrite(branch->getThen(), flag);
}

bool usesLocals(const clang::Stmt* code) {
  if (code == nullptr) return false;
  if (const auto* lambda = dyn_cast<clang::LambdaExpr>(code))
    return llvm::any_of(lambda->capture_inits(), usesLocals);
  const auto* named = dyn_cast<clang::DeclRefExpr>(code);
  const auto* variable = named != nullptr ? dyn_cast<clang::VarDecl>(named->getDecl()) : nullptr;
  if (isa<clang::CXXThisExpr>(code) || (variable != nullptr && variable->hasLocalStorage() &&
                                        !variable->isUsableInConstantExpressions(variable->getASTContext())))
    return true;
  return llvm::any_of(code->children(), usesLocals);
}

}  // namespace

bool Importer::defineAsAccessor(Function& function, const clang::FunctionDecl* definition) {
  const auto* body = dyn_cast<clang::CompoundStmt>(definition->getBody());
  const auto* result =
      body != nullptr && !body->body_empty() ? dyn_cast<clang::ReturnStmt>(body->body_back()) : nullptr;
  if (!function.parameters.empty() || result == nullptr || result->getRetValue() == nullptr ||
      staticSeenBy(result->getRetValue()) == nullptr)
    return false;
  bool hasState = false;
  const auto isStatic = [&](const clang::Decl* decl) {
    const auto* variable = dyn_cast<clang::VarDecl>(decl);
    if (variable == nullptr) return true;
    hasState |= variable->isStaticLocal() && global(variable) == nullptr;
    return variable->isStaticLocal() || variable->isUsableInConstantExpressions(context());
  };
  for (const clang::Stmt* part : llvm::drop_end(body->body())) {
    const auto* declaration = dyn_cast<clang::DeclStmt>(part);
    if (declaration != nullptr ? !llvm::all_of(declaration->decls(), isStatic) : !setsUpOnce(part))
      return false;
    hasState |= declaration == nullptr;
  }
  if (!hasState || hostName(*this, definition).spelling.empty()) return false;
  Variable* kept = program.add(Variable{.name = identifier(staticSeenBy(result->getRetValue()), "instance"),
                                        .type = function.result,
                                        .location = locate(definition),
                                        .storage = Storage::Host,
                                        .accessor = &function});
  linker.variableDecls[kept] = {this, definition};
  Expr* place = program.place(kept, kept->location);
  function.body = {
      program.statement(StmtKind::Return, function.result->isReference() ? place : program.load(place))};
  function.isNative = true;
  return true;
}

Expr* BodyImporter::staticLocal(const clang::VarDecl* decl, const clang::Expr* source) {
  const auto* owner = llvm::cast<clang::FunctionDecl>(decl->getDeclContext());
  const clang::Expr* initializer = decl->getInit();
  const clang::CXXRecordDecl* record = decl->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const bool changes = decl->getType()->isReferenceType() ||
                       (record != nullptr && record->hasMutableFields()) ||
                       (!decl->getType().isConstQualified() && mayWrite(owner->getBody(), decl));
  if (changes || initializer == nullptr || usesLocals(initializer)) {
    const bool isOutOfReach = !owner->isOverloadedOperator() && owner->param_empty() &&
                              !owner->getReturnType()->isVoidType() &&
                              hostName(importer_, owner).spelling.empty();
    const std::string name = importer_.displayName(decl);
    Diagnostic problem{
        {},
        "the static local " + quote(name) +
            (changes || initializer == nullptr ? " may change" : " depends on the first call's arguments") +
            ", and the host's copy cannot be reached from outside its function",
        {{{},
          (isOutOfReach ? "the glue cannot name " + quote(importer_.displayName(owner)) +
                              ", so include its header in a listed source, or list its file"
                        : "if device code only reads it, move it into a function without parameters that "
                          "sets it up and returns it") +
              "; otherwise name a device version of this function under 'replace' in {config}"}},
        "the static local " + name + " of " + function_.displayName};
    if (record != nullptr && !importer_.unit->isLibrary(record)) {
      problem.notes.push_back({{}, adviceToIgnore(importer_.displayName(record))});
    } else if (!importer_.unit->isLibrary(owner) && !owner->isOverloadedOperator()) {
      problem.notes.push_back(
          {{}, adviceToIgnore(importer_.displayName(owner) + "::" + decl->getNameAsString())});
    }
    return error(source, std::move(problem));
  }
  Variable* variable = locals_[decl] = program_.add(Variable{.name = importer_.identifier(decl, "constant"),
                                                             .type = importer_.type(decl->getType()),
                                                             .location = importer_.locate(decl),
                                                             .isStatic = true});
  // Its own function's constants may be locals by now, and the declaration will stand before those.
  BodyImporter outside(importer_, function_);
  for (const auto& [other, known] : locals_) {
    if (known->isStatic) outside.locals_[other] = known;
  }
  Stmt* declaration = program_.declare(variable, outside.expr(initializer));
  declaration->location = variable->location;
  llvm::append_range(prologue_, outside.prologue_);
  prologue_.push_back(declaration);
  return program_.place(variable);
}

}  // namespace inlay::frontend
