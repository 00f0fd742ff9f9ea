// Traversals. Callbacks that take `Expr*&` may replace the node.
#pragma once

#include <algorithm>
#include <vector>

#include "ir/tree.hpp"

namespace inlay {

/// Visits operands before the expression that holds them.
template <class Pointer, class Visit>
void forEachExpr(Pointer&& expr, Visit&& visit)
  requires std::is_convertible_v<Pointer, const Expr*>
{
  if (expr == nullptr) return;
  for (auto& operand : expr->operands) forEachExpr(operand, visit);
  visit(expr);
}

/// Visits a statement before those inside it.
template <class Visit>
void forEachStmt(const Block& block, Visit&& visit) {
  for (Stmt* stmt : block) {
    visit(stmt);
    forEachStmt(stmt->body, visit);
    forEachStmt(stmt->orElse, visit);
  }
}

/// Visits the full expressions.
template <class Visit>
void forEachRoot(const Block& block, Visit&& visit) {
  forEachStmt(block, [&](Stmt* stmt) {
    if (stmt->expr != nullptr) visit(stmt->expr);
    if (stmt->step != nullptr) visit(stmt->step);
    if (stmt->entryTest != nullptr) visit(stmt->entryTest);
  });
}

template <class Visit>
void forEachExpr(const Block& block, Visit&& visit) {
  forEachRoot(block, [&](Expr*& root) { forEachExpr(root, visit); });
}

template <class Visit>
void forEachExpr(Function& function, Visit&& visit) {
  forEachExpr(function.initializer, visit);
  forEachExpr(function.body, visit);
}

/// Visits inner blocks before the block that holds them.
template <class Visit>
void forEachBlock(Block& block, Visit&& visit) {
  for (Stmt* stmt : block) {
    if (!stmt->body.empty()) forEachBlock(stmt->body, visit);
    if (!stmt->orElse.empty()) forEachBlock(stmt->orElse, visit);
  }
  visit(block);
}

template <class Test>
bool anyExpr(const Expr* expr, const Test& test) {
  return expr != nullptr && (test(expr) || std::ranges::any_of(expr->operands, [&](const Expr* operand) {
                               return anyExpr(operand, test);
                             }));
}

template <class Test>
bool anyStmt(const Block& block, const Test& test) {
  return std::ranges::any_of(block, [&](const Stmt* stmt) {
    return test(stmt) || anyStmt(stmt->body, test) || anyStmt(stmt->orElse, test);
  });
}

template <class Test>
bool anyExpr(const Block& block, const Test& test) {
  return anyStmt(block,
                 [&](const Stmt* stmt) { return anyExpr(stmt->expr, test) || anyExpr(stmt->step, test); });
}

template <class Tree>
bool mentions(const Tree& tree, const Variable* variable) {
  return anyExpr(tree, [&](const Expr* expr) { return expr->variable == variable; });
}

/// Every use of the variable takes its value, so it never changes.
inline bool isOnlyRead(const Block& block, const Variable* variable) {
  return !anyExpr(block, [&](const Expr* expr) {
    return !expr->is(ExprKind::Load) &&
           std::ranges::find(expr->operands, variable, &Expr::variable) != expr->operands.end();
  }) && !anyStmt(block, [&](const Stmt* stmt) {
    return stmt->expr != nullptr && stmt->expr->variable == variable;
  });
}

inline bool contains(const Block& block, StmtKind kind) {
  return anyStmt(block, [&](const Stmt* stmt) { return stmt->is(kind); });
}

inline bool hasParallelLoop(const Function& function) {
  return contains(function.body, StmtKind::ParallelFor);
}

/// At any depth.
inline bool declares(const Block& block, const Variable* variable) {
  return anyStmt(block, [&](const Stmt* stmt) { return stmt->variable == variable; });
}

/// The number of expression nodes.
template <class Tree>
std::size_t sizeOf(Tree&& tree) {
  std::size_t size = 0;
  forEachExpr(tree, [&](const Expr*) { ++size; });
  return size;
}

inline void append(Block& block, const Block& more) { block.insert(block.end(), more.begin(), more.end()); }

}  // namespace inlay
