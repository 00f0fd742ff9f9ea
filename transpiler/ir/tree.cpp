#include "ir/tree.hpp"

#include <array>

#include "support/text.hpp"

namespace inlay {

std::string_view spelling(Operator op) {
  static constexpr std::array<std::string_view, 27> kSpellings = {
      "",   "+",  "-",  "*",  "/",  "%", "<<", ">>", "&", "|",  "^",  "<",  ">", "<=",
      ">=", "==", "!=", "&&", "||", "+", "-",  "~",  "!", "++", "--", "++", "--"};
  return kSpellings.at(static_cast<std::size_t>(op));
}

ThreadUse threadUseOf(const Expr& expr) {
  if (expr.variable != nullptr && expr.variable->storage == Storage::Shared) return ThreadUse::SharedMemory;
  ThreadUse strongest = ThreadUse::None;
  if (!expr.is(ExprKind::Intrinsic)) return strongest;
  for (const std::string& word : identifiersIn(expr.function->intrinsic->text))
    strongest = std::max(strongest, operationSpelled(word).threadUse);
  return strongest;
}

}  // namespace inlay
