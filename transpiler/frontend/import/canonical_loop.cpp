#include "frontend/import/canonical_loop.hpp"

#include <set>

#include "frontend/index.hpp"
#include "frontend/library/library.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;

/// An operator, whether it is built in or overloaded.
struct Operation {
  clang::OverloadedOperatorKind op = clang::OO_None;
  const clang::Expr* left = nullptr;
  const clang::Expr* right = nullptr;
};

Operation operationIn(const clang::Stmt* code) {
  const auto* value = llvm::dyn_cast_or_null<clang::Expr>(code);
  if (value == nullptr) return {};
  value = value->IgnoreImplicit()->IgnoreParenCasts();
  if (const auto* rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(value)) {
    const auto form = rewritten->getDecomposedForm();
    return {clang::BinaryOperator::getOverloadedOperator(form.Opcode), form.LHS, form.RHS};
  }
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(value))
    return {clang::BinaryOperator::getOverloadedOperator(binary->getOpcode()), binary->getLHS(),
            binary->getRHS()};
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(value))
    return {clang::UnaryOperator::getOverloadedOperator(unary->getOpcode()), unary->getSubExpr()};
  const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(value);
  if (call == nullptr) return {};
  return {call->getOperator(), call->getArg(0), call->getNumArgs() > 1 ? call->getArg(1) : nullptr};
}

const clang::VarDecl* variableIn(const clang::Expr* value) {
  const auto* named = value != nullptr ? dyn_cast<clang::DeclRefExpr>(value->IgnoreParenImpCasts()) : nullptr;
  return named != nullptr && !named->refersToEnclosingVariableOrCapture()
             ? dyn_cast<clang::VarDecl>(named->getDecl())
             : nullptr;
}

bool uses(const clang::Stmt* code, const clang::ValueDecl* decl) {
  return llvm::any_of(findUses(code), [&](const auto& use) { return use.first == decl; });
}

bool findStart(CanonicalLoop& loop) {
  if (const auto* declaration = llvm::dyn_cast_or_null<clang::DeclStmt>(loop.source->getInit())) {
    loop.counter =
        declaration->isSingleDecl() ? dyn_cast<clang::VarDecl>(declaration->getSingleDecl()) : nullptr;
    loop.start = loop.counter != nullptr ? loop.counter->getInit() : nullptr;
    loop.declaresCounter = true;
  } else if (const Operation start = operationIn(loop.source->getInit()); start.op == clang::OO_Equal) {
    loop.counter = variableIn(start.left);
    loop.start = start.right;
  }
  if (loop.counter == nullptr || loop.start == nullptr || !loop.counter->hasLocalStorage()) return false;
  const clang::QualType type = loop.counter->getType();
  return type->isPointerType() || type->isRecordType() ||
         (type->isIntegerType() && !type->isBooleanType() && !type->isEnumeralType() &&
          loop.counter->getASTContext().getTypeSize(type) <= 64);
}

bool findStep(CanonicalLoop& loop) {
  using namespace clang;
  Operation step = operationIn(loop.source->getInc());
  if (variableIn(step.left) != loop.counter) return false;
  const bool isSpelledOut = step.op == OO_Equal;
  if (isSpelledOut) {
    step = operationIn(step.right);
    if (step.op == OO_Plus && variableIn(step.right) == loop.counter) std::swap(step.left, step.right);
    if (variableIn(step.left) != loop.counter || step.right == nullptr) return false;
  }
  loop.isSubtracted = step.op == OO_MinusMinus || step.op == (isSpelledOut ? OO_Minus : OO_MinusEqual);
  if (step.op == OO_PlusPlus || step.op == OO_MinusMinus) return !isSpelledOut;
  loop.step = step.right;
  return (loop.isSubtracted || step.op == (isSpelledOut ? OO_Plus : OO_PlusEqual)) &&
         loop.step->getType()->isIntegerType() && !uses(loop.step, loop.counter);
}

bool findBound(CanonicalLoop& loop) {
  using namespace clang;
  const Operation test = operationIn(loop.source->getCond());
  const bool isReversed = variableIn(test.left) != loop.counter;
  if (test.right == nullptr || (isReversed && variableIn(test.right) != loop.counter)) return false;
  loop.bound = isReversed ? test.left : test.right;
  if (uses(loop.bound, loop.counter) || loop.bound->getType()->isFloatingType()) return false;
  loop.includesBound = test.op == OO_LessEqual || test.op == OO_GreaterEqual;
  loop.goesUp = test.op == OO_ExclaimEqual ? !loop.isSubtracted
                                           : (test.op == OO_Less || test.op == OO_LessEqual) != isReversed;
  return test.op == OO_ExclaimEqual ? loop.step == nullptr
                                    : loop.includesBound || test.op == OO_Less || test.op == OO_Greater;
}

void addUses(const clang::Stmt* code, std::set<const clang::Decl*>& seen,
             std::vector<std::pair<const clang::ValueDecl*, const clang::Expr*>>& uses) {
  if (code == nullptr) return;
  if (const auto* declaration = dyn_cast<clang::DeclStmt>(code))
    seen.insert(declaration->decl_begin(), declaration->decl_end());
  const auto* variable = dyn_cast<clang::DeclRefExpr>(code);
  const auto* member = dyn_cast<clang::MemberExpr>(code);
  const clang::ValueDecl* named = variable != nullptr                               ? variable->getDecl()
                                  : member != nullptr && member->isImplicitAccess() ? member->getMemberDecl()
                                                                                    : nullptr;
  if (named != nullptr && seen.insert(named).second) uses.emplace_back(named, llvm::cast<clang::Expr>(code));
  const auto* lambda = dyn_cast<clang::LambdaExpr>(code);
  for (const clang::Stmt* child : code->children()) {
    if (lambda == nullptr || child != lambda->getBody()) addUses(child, seen, uses);
  }
}

/// Other than as what `+=`, `-=` or an increment changes.
bool isReadOtherwise(const clang::Stmt* code, const clang::ValueDecl* decl, bool isChanged = false) {
  if (code == nullptr) return false;
  const auto* variable = dyn_cast<clang::DeclRefExpr>(code);
  const auto* member = dyn_cast<clang::MemberExpr>(code);
  if ((variable != nullptr && variable->getDecl() == decl) ||
      (member != nullptr && member->getMemberDecl() == decl))
    return !isChanged;
  const auto* unary = dyn_cast<clang::UnaryOperator>(code);
  const auto* binary = dyn_cast<clang::BinaryOperator>(code);
  const bool changes = (binary != nullptr && llvm::is_contained({clang::BO_AddAssign, clang::BO_SubAssign},
                                                                binary->getOpcode())) ||
                       (unary != nullptr && unary->isIncrementDecrementOp());
  const bool passesOn =
      llvm::isa<clang::ArraySubscriptExpr, clang::ImplicitCastExpr, clang::ParenExpr, clang::MemberExpr>(
          code);
  return llvm::any_of(code->children(), [&](const clang::Stmt* part) {
    return isReadOtherwise(part, decl, part == *code->child_begin() && (changes || (isChanged && passesOn)));
  });
}

}  // namespace

bool isOnlyAddedTo(const clang::Stmt* code, const clang::ValueDecl* decl, const std::string& reduction) {
  return (reduction == "+" || reduction == "-") && !isReadOtherwise(code, decl);
}

std::optional<CanonicalLoop> asCanonicalLoop(const clang::Stmt* source) {
  CanonicalLoop loop{dyn_cast<clang::ForStmt>(source), nullptr, nullptr, nullptr};
  if (loop.source == nullptr || loop.source->getConditionVariable() != nullptr || !findStart(loop) ||
      !findStep(loop) || !findBound(loop))
    return std::nullopt;
  return loop;
}

std::vector<CanonicalLoop> findNest(const clang::Stmt* source, int depth) {
  std::vector<CanonicalLoop> nest;
  while (std::ssize(nest) < depth) {
    const std::optional<CanonicalLoop> loop = asCanonicalLoop(source);
    const auto decides = [&](const CanonicalLoop& outer) {
      return uses(loop->start, outer.counter) || uses(loop->bound, outer.counter) ||
             uses(loop->step, outer.counter);
    };
    if (!loop || llvm::any_of(nest, decides)) break;
    source = nest.emplace_back(*loop).source->getBody()->IgnoreContainers();
  }
  return nest;
}

std::vector<std::pair<const clang::ValueDecl*, const clang::Expr*>> findUses(const clang::Stmt* code) {
  std::set<const clang::Decl*> seen;
  std::vector<std::pair<const clang::ValueDecl*, const clang::Expr*>> found;
  addUses(code, seen, found);
  return found;
}

}  // namespace inlay::frontend
