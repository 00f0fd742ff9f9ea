#include "frontend/import/start_up.hpp"

namespace inlay::frontend {
namespace {

constexpr int kLargestConstant = 256;  // in bytes
constexpr std::size_t kMostFunctions = 200;

/// Clang's evaluator still refuses whatever is not constant in them.
class AsConstexpr {
 public:
  explicit AsConstexpr(const clang::VarDecl& constant) { markUses(constant.getInit(), constant); }
  AsConstexpr(const AsConstexpr&) = delete;
  AsConstexpr& operator=(const AsConstexpr&) = delete;
  ~AsConstexpr() {
    for (clang::FunctionDecl* function : functions_)
      function->setConstexprKind(clang::ConstexprSpecKind::Unspecified);
    for (const clang::VarDecl* global : globals_) forgetValue(*global);
  }

  bool isInOrder = true;  // each global has its value before another is computed from it

 private:
  static void forgetValue(const clang::VarDecl& global) {
    global.ensureEvaluatedStmt()->WasEvaluated = false;
    global.ensureEvaluatedStmt()->Evaluated = clang::APValue();
  }

  void markUses(const clang::Stmt* code, const clang::VarDecl& user) {
    anyPart(code, [&](const clang::Stmt* part) {
      if (const auto* call = llvm::dyn_cast<clang::CallExpr>(part)) mark(call->getDirectCallee(), user);
      if (const auto* made = llvm::dyn_cast<clang::CXXConstructExpr>(part))
        mark(made->getConstructor(), user);
      if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(part))
        mark(llvm::dyn_cast<clang::VarDecl>(name->getDecl()), user);
      if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(part))
        mark(llvm::dyn_cast<clang::VarDecl>(member->getMemberDecl()), user);
      if (const auto* argument = llvm::dyn_cast<clang::CXXDefaultArgExpr>(part))
        markUses(argument->getExpr(), user);
      if (const auto* initial = llvm::dyn_cast<clang::CXXDefaultInitExpr>(part))
        markUses(initial->getExpr(), user);
      return false;
    });
  }

  void mark(const clang::VarDecl* used, const clang::VarDecl& user) {
    const clang::VarDecl* global =
        used != nullptr && used->isFileVarDecl() ? used->getInitializingDeclaration() : nullptr;
    if (global == nullptr || !global->hasInit() || global->hasConstantInitialization()) return;
    isInOrder &= !clang::isTemplateInstantiation(global->getTemplateSpecializationKind()) &&
                 user.getASTContext().getSourceManager().isBeforeInTranslationUnit(global->getLocation(),
                                                                                   user.getLocation());
    if (!isInOrder || llvm::is_contained(globals_, global)) return;
    forgetValue(*globals_.emplace_back(global));
    markUses(global->getInit(), *global);
  }

  void mark(const clang::FunctionDecl* callee, const clang::VarDecl& user) {
    const clang::FunctionDecl* definition = callee != nullptr ? callee->getDefinition() : nullptr;
    if (definition == nullptr || definition->isWeak() || !seen_.insert({definition, &user}).second) return;
    isInOrder &= seen_.size() <= kMostFunctions;
    if (!isInOrder) return;
    if (!definition->isConstexpr()) {
      functions_.emplace_back(const_cast<clang::FunctionDecl*>(definition))
          ->setConstexprKind(clang::ConstexprSpecKind::Constexpr);
    }
    markUses(definition->getBody(), user);
    if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(definition)) {
      for (const clang::CXXCtorInitializer* init : constructor->inits()) markUses(init->getInit(), user);
    }
  }

  std::vector<clang::FunctionDecl*> functions_;
  std::vector<const clang::VarDecl*> globals_;
  std::set<std::pair<const clang::FunctionDecl*, const clang::VarDecl*>> seen_;
};

}  // namespace

bool evaluateAtStartUp(const clang::VarDecl& constant, clang::APValue& value) {
  const clang::ASTContext& context = constant.getASTContext();
  if (context.getTypeSizeInChars(constant.getType()).getQuantity() > kLargestConstant) return false;
  const AsConstexpr marks(constant);
  value = {};
  // Only since C++23 does the evaluator take classes that have no constexpr constructor.
  auto& language = const_cast<clang::LangOptions&>(context.getLangOpts());
  const bool wasRecent = language.CPlusPlus23;
  language.CPlusPlus23 = true;
  llvm::SmallVector<clang::PartialDiagnosticAt> notes;
  const bool isKnown =
      marks.isInOrder && constant.getInit()->EvaluateAsInitializer(value, context, &constant, notes, false);
  language.CPlusPlus23 = wasRecent;
  return isKnown;
}

bool takesAddress(const Index& index, const clang::VarDecl* constant) {
  const auto isAddress = [&](const clang::Stmt* part) {
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(part);
    return unary != nullptr && unary->getOpcode() == clang::UO_AddrOf &&
           anyPart(unary, [&](const clang::Stmt* inner) {
             const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(inner);
             return name != nullptr && name->getDecl()->getCanonicalDecl() == constant->getCanonicalDecl();
           });
  };
  bool found = false;
  forEachCode(index, [&](const clang::Stmt* code) { found = found || anyPart(code, isAddress); });
  return found;
}

}  // namespace inlay::frontend
