#include "emit/cuda/line_directives.hpp"

#include <llvm/ADT/StringExtras.h>

#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// The innermost place of the user's that code without one came through.
Location usersCall(const Inlining* inlining) {
  if (inlining == nullptr) return {};
  if (const Location inner = usersCall(inlining->inner); inner.inUserCode()) return inner;
  if (!inlining->callee->isLibrary()) return inlining->callee->location;
  return inlining->call.inUserCode() ? inlining->call : usersCall(inlining->outer);
}

Location usersLine(const Expr& expr) {
  if (expr.location.inUserCode()) return expr.location;
  const Location call = usersCall(expr.inlining);
  if (expr.location.file != nullptr && call.inUserCode()) return call;
  for (const Expr* operand : expr.operands) {
    if (const Location found = usersLine(*operand); found.inUserCode()) return found;
  }
  return {};
}

Location usersLine(const Stmt& stmt) {
  if (stmt.location.inUserCode() && !stmt.is(StmtKind::DoWhile)) return stmt.location;
  if (stmt.is(StmtKind::Declare) && stmt.expr->is(ExprKind::Uninitialized) &&
      stmt.variable->location.inUserCode())
    return stmt.variable->location;
  if (stmt.expr == nullptr) return {};
  const Location found = usersLine(*stmt.expr);
  return found.inUserCode() ? found : usersCall(stmt.expr->inlining);
}

bool asksForActiveLanes(const Expr* expr) {
  return expr->is(ExprKind::Intrinsic) &&
         std::ranges::count(identifiersIn(expr->function->intrinsic->text), "__activemask") != 0;
}

}  // namespace

Location sourceLine(const Function& function) {
  Location location = function.location;
  if (location.file != nullptr) return location;
  forEachStmt(function.body, [&](const Stmt* stmt) {
    if (const Location found = usersLine(*stmt); found.inUserCode()) location = found;
  });
  return location;
}

std::string lineDirective(Location location) {
  if (location.file == nullptr || location.line == 0) return "";
  return "#line " + std::to_string(location.line) + " " + stringLiteral(location.file->path) + "\n";
}

std::string LineMapper::before(const Stmt& stmt, bool isInMidLine) {
  if (stmt.is(StmtKind::Comment) || stmt.is(StmtKind::Scope) || stmt.is(StmtKind::Case) ||
      stmt.is(StmtKind::Label))
    return "";
  Location location = usersLine(stmt);
  if (location.file == nullptr && function_.isLibrary() && function_.location.file != nullptr)
    location = stmt.location;
  const Location earlier = location.file != nullptr ? std::exchange(last_, location) : last_;
  // Indented, or the formatter would take a comment above for the directive's own, and move it left too.
  const std::string start = isInMidLine ? "\n " : " ";
  // The CPU device tells these calls apart, and orders them, by their lines, which inlined copies share.
  if (anyExpr(stmt.expr, asksForActiveLanes) || anyExpr(stmt.step, asksForActiveLanes)) {
    const Location above{last_.file, std::max(last_.line, 2U) - 1};
    return start + "#ifdef INLAY_CPU_DEVICE\n#line " + std::to_string(++activeMasks_) + " " +
           stringLiteral(function_.name) + "\n#else\n" + lineDirective(above) + "#endif\n";
  }
  return isInMidLine && earlier.file == last_.file && earlier.line == last_.line
             ? ""
             : start + lineDirective(last_);
}

std::string withoutNeedlessDirectives(const std::string& code) {
  std::string kept;
  llvm::StringRef file;  // empty while it is unknown
  unsigned number = 0;   // of the next line
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(code).rtrim('\n'), '\n')) {
    llvm::StringRef rest = line;
    if (unsigned wanted = 0; rest.consume_front("#line ") && !rest.consumeInteger(10, wanted)) {
      if (!file.empty() && rest == file && wanted == number) continue;
      file = rest;
      number = wanted;
    } else {
      ++number;
      if (line.starts_with("#if") || line.starts_with("#e")) file = {};
    }
    kept += line.str() + "\n";
  }
  return kept;
}

}  // namespace inlay
