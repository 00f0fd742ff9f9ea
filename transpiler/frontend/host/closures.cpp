#include "frontend/host/closures.hpp"

#include <clang/AST/ASTLambda.h>

namespace inlay::frontend {
namespace {

/// Compilers decide at different times whether such a variable must be captured.
bool mentionsOuterConstant(const clang::Stmt* code, const clang::FunctionDecl* lambda) {
  if (code == nullptr) return false;
  const auto* named = llvm::dyn_cast<clang::DeclRefExpr>(code);
  const auto* variable = named != nullptr ? llvm::dyn_cast<clang::VarDecl>(named->getDecl()) : nullptr;
  if (variable != nullptr && variable->hasLocalStorage() && !lambda->Encloses(variable->getDeclContext()) &&
      variable->getType().isConstQualified() && variable->hasInit() &&
      !llvm::isa<clang::ParmVarDecl>(variable) &&
      variable->getInit()->isEvaluatable(variable->getASTContext()))
    return true;
  return llvm::any_of(code->children(),
                      [&](const clang::Stmt* part) { return mentionsOuterConstant(part, lambda); });
}

bool isInTemplate(const clang::DeclContext* scope) {
  const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(scope);
  return scope != nullptr &&
         ((function != nullptr && function->isTemplateInstantiation()) || isInTemplate(scope->getParent()));
}

}  // namespace

// Before version 13, GCC counts all the lambdas of a function, and not only those of one signature.
bool hasPortableName(const clang::CXXRecordDecl* closure) {
  return closure->isExternallyVisible() &&
         closure->getLambdaManglingNumber() == closure->getLambdaIndexInContext() + 1 &&
         !llvm::isa_and_nonnull<clang::CXXRecordDecl>(closure->getParent()) &&
         (!clang::isLambdaCallOperator(closure->getParent()) ||
          hasPortableName(llvm::cast<clang::CXXRecordDecl>(closure->getParent()->getParent())));
}

// Members follow the list of captures, and then their first uses, which GCC meets in another order in a
// template.
bool hasPortableLayout(const clang::CXXRecordDecl* closure) {
  if (closure->getLambdaCaptureDefault() == clang::LCD_None) return true;
  const clang::CXXMethodDecl* call = closure->getLambdaCallOperator();
  const bool hasOrder =
      llvm::count_if(closure->captures(), std::mem_fn(&clang::LambdaCapture::isImplicit)) > 1;
  return !mentionsOuterConstant(call->getBody(), call) &&
         (!hasOrder || (!closure->isGenericLambda() && !isInTemplate(closure)));
}

}  // namespace inlay::frontend
