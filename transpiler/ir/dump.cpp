#include "ir/dump.hpp"

#include <array>
#include <sstream>

#include "support/text.hpp"

namespace inlay {
namespace {

constexpr auto kExprNames = std::to_array<std::string_view>(
    {"literal", "string",    "zero",    "uninitialized", "variable",      "member",
     "index",   "deref",     "address", "load",          "temporary",     "unary",
     "binary",  "logical",   "comma",   "conditional",   "assign",        "increment",
     "cast",    "aggregate", "call",    "construct",     "intrinsic",     "construct-at",
     "destroy", "fail",      "error",   "virtual-call",  "indirect-call", "selected-member"});
static_assert(kExprNames.size() == static_cast<std::size_t>(ExprKind::SelectedMember) + 1);

constexpr auto kCastNames = std::to_array<std::string_view>(
    {"convert", "qualify", "to-base", "to-derived", "to-virtual-base", "dynamic-cast", "reinterpret",
     "bit-cast", "decay", "to-set", "from-set", "tag-of", "in-global-memory"});
static_assert(kCastNames.size() == static_cast<std::size_t>(CastKind::InGlobalMemory) + 1);

constexpr auto kStmtNames = std::to_array<std::string_view>(
    {"do", "let", "scope", "if", "loop", "do-while", "parallel-for", "switch", "case", "label", "goto",
     "break", "continue", "return", "suspend", "//"});
static_assert(kStmtNames.size() == static_cast<std::size_t>(StmtKind::Comment) + 1);

std::string declared(const Variable& variable) { return variable.name + ": " + describe(variable.type); }

void dump(const Block& block, const std::string& indent, std::ostream& out) {
  for (const Stmt* stmt : block) {
    out << indent << kStmtNames.at(static_cast<std::size_t>(stmt->kind));
    if (stmt->variable != nullptr) out << ' ' << declared(*stmt->variable);
    if (stmt->label != nullptr) out << ' ' << stmt->label->name;
    if (stmt->expr != nullptr) out << ' ' << dump(*stmt->expr);
    if (stmt->step != nullptr) out << " step " << dump(*stmt->step);
    out << (stmt->text.empty() ? "" : " ") << stmt->text << '\n';
    dump(stmt->body, indent + "  ", out);
    if (!stmt->orElse.empty()) out << indent << "else\n";
    dump(stmt->orElse, indent + "  ", out);
  }
}

}  // namespace

std::string dump(const Expr& expr) {
  if (expr.variable != nullptr) return expr.variable->name;
  std::ostringstream out;
  if (expr.is(ExprKind::Literal)) {
    if (expr.type->is(TypeKind::Floating)) {
      out << expr.floating;
    } else {
      out << static_cast<std::int64_t>(expr.integer);
    }
    return out.str();
  }
  out << '('
      << (expr.is(ExprKind::Cast) ? kCastNames.at(static_cast<std::size_t>(expr.cast))
                                  : kExprNames.at(static_cast<std::size_t>(expr.kind)));
  if (expr.op != Operator::None) out << ' ' << spelling(expr.op);
  if (expr.is(ExprKind::Cast) || expr.is(ExprKind::Aggregate)) out << " <" << describe(expr.type) << '>';
  if (expr.field != nullptr) out << ' ' << expr.field->name;
  if (expr.function != nullptr) out << ' ' << expr.function->displayName;
  if (!expr.text.empty()) out << ' ' << stringLiteral(expr.text);
  for (const Expr* operand : expr.operands) out << ' ' << dump(*operand);
  return out.str() + ')';
}

std::string dump(const Function& function) {
  std::vector<std::string> parameters;
  parameters.reserve(function.parameters.size());
  for (const Variable* parameter : function.parameters) parameters.push_back(declared(*parameter));
  std::ostringstream out;
  out << "function " << function.displayName << '(' << join(parameters) << "): " << describe(function.result)
      << '\n';
  if (function.initializer != nullptr) out << "  init " << dump(*function.initializer) << '\n';
  dump(function.body, "  ", out);
  return out.str();
}

}  // namespace inlay
