#include "check/printing.hpp"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "analysis/call_graph.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

void findDiscarded(const Expr* expr, std::set<const Expr*>& discarded) {
  discarded.insert(expr);
  if (expr->is(ExprKind::Comma) || expr->is(ExprKind::Logical) || expr->is(ExprKind::Conditional)) {
    for (std::size_t i = 1; i < expr->operands.size(); ++i) findDiscarded(expr->operand(i), discarded);
  } else if (expr->isCast(CastKind::Convert)) {
    findDiscarded(expr->operand(), discarded);
  }
}

const char* objectionTo(const Expr& call, bool isDiscarded) {
  static const llvm::Regex kUnsupported("^([^%]|%%|%[^%])*%[-+ #'0-9.*]*([0-9]\\$|[hljzt]*n|l[cs]|m)");
  if (!isDiscarded) return "the number of characters that printf writes is not known on the device";
  const bool isUnsupported = anyExpr(call.operand(), [](const Expr* part) {
    return part->is(ExprKind::String) && kUnsupported.match(part->text);
  });
  return isUnsupported ? "on the device, printf has no %n, %m, wide characters or numbered arguments"
                       : nullptr;
}

}  // namespace

void checkPrinting(const Kernels& kernels, Diagnostics& diagnostics) {
  const CallGraph graph(kernels);
  const auto prints = [](const Expr* expr) {
    return expr->is(ExprKind::Intrinsic) && expr->function->intrinsic->text == kPrintf &&
           expr->location.inUserCode();
  };
  for (Function* function : graph.functions()) {
    if (!anyExpr(function->body, prints) && !anyExpr(function->initializer, prints)) continue;
    std::set<const Expr*> discarded;
    forEachStmt(function->body, [&](const Stmt* stmt) {
      if (stmt->is(StmtKind::Expression)) findDiscarded(stmt->expr, discarded);
      if (stmt->step != nullptr) findDiscarded(stmt->step, discarded);
    });
    forEachExpr(*function, [&](const Expr* expr) {
      if (expr->is(ExprKind::Comma) || (expr->isCast(CastKind::Convert) && expr->type->is(TypeKind::Void)))
        findDiscarded(expr->operand(), discarded);
    });
    forEachExpr(*function, [&](const Expr* expr) {
      if (const char* objection = prints(expr) ? objectionTo(*expr, discarded.contains(expr)) : nullptr)
        diagnostics.error(graph.explain({expr->location, objection}, function));
    });
  }
}

}  // namespace inlay
