#include "frontend/host/survey.hpp"

#include "frontend/library/library.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;

void noteAlgorithmCall(const clang::CallExpr* call, Survey& survey) {
  const clang::FunctionDecl* callee = call->getDirectCallee();
  if (callee == nullptr || !llvm::is_contained({"map", "reduce"}, simpleName(callee)) || !isInlays(callee))
    return;
  const clang::Expr* operation = call->getArg(call->getNumArgs() - 1);
  const clang::QualType type = callee->getASTContext().getSignatureParameterType(operation->getType());
  survey.algorithmCalls.try_emplace(type.getCanonicalType().getTypePtr(), call->getBeginLoc());
  if (const auto* lambda =
          dyn_cast<clang::LambdaExpr>(operation->IgnoreImplicit()->IgnoreParens()->IgnoreImplicit()))
    survey.operations.insert(lambda->getLambdaClass());
}

void visit(const clang::Stmt* code, Survey& survey) {
  if (code == nullptr) return;
  if (const auto* lambda = dyn_cast<clang::LambdaExpr>(code)) {
    if (!survey.lambdas.insert({lambda->getLambdaClass(), lambda}).second) return;
    for (const clang::Expr* capture : lambda->capture_inits()) visit(capture, survey);
    if (!lambda->isGenericLambda()) return visit(lambda->getBody(), survey);
    for (const clang::FunctionDecl* instance : lambda->getDependentCallOperator()->specializations())
      visit(instance->getBody(), survey);
    return;
  }
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(code)) {
    const auto* function = dyn_cast<clang::FunctionDecl>(reference->getDecl());
    if (function != nullptr && !function->isCXXInstanceMember())
      survey.addressTaken.insert(function->getCanonicalDecl());
  }
  const auto* call = dyn_cast<clang::CallExpr>(code);
  if (call != nullptr) noteAlgorithmCall(call, survey);
  const bool namesCallee =
      call != nullptr && llvm::isa<clang::DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts());
  for (const clang::Stmt* child : code->children()) {
    if (!namesCallee || child != call->getCallee()) visit(child, survey);
  }
}

}  // namespace

Survey takeSurvey(const Index& index) {
  Survey survey;
  forEachCode(index, [&](const clang::Stmt* code) { visit(code, survey); });
  return survey;
}

}  // namespace inlay::frontend
