#include "inline/tidy.hpp"

#include "inline/forward_variables.hpp"
#include "inline/tidy_expressions.hpp"
#include "inline/tidy_statements.hpp"
#include "ir/walk.hpp"

namespace inlay {

void tidy(Program& program, Summaries& summaries, Function& function) {
  // Each step starts from fresh facts, since the one before may have outdated them.
  const auto step = [&](const auto& rewrite) {
    Usage usage(function, &summaries);
    return rewrite(usage);
  };
  const auto inEachBlock = [&](const auto& rewrite) {
    return step([&](Usage& usage) {
      bool changed = false;
      forEachBlock(function.body, [&](Block& block) { changed |= rewrite(usage, block); });
      return changed;
    });
  };
  for (bool changed = true; changed;) {
    changed = step([&](Usage& usage) {
      bool simplified = function.initializer != nullptr && simplify(program, usage, function.initializer);
      forEachRoot(function.body, [&](Expr*& root) { simplified |= simplify(program, usage, root); });
      return simplifyStatements(program, usage, function) || simplified;
    });
    changed |= inEachBlock([&](Usage& usage, Block& block) { return splitRecords(program, usage, block); });
    changed |= inEachBlock([&](Usage& usage, Block& block) {
      return forwardVariables(program, usage, block, Forwarding::Statements);
    });
  }
  summaries.forget(function);
}

}  // namespace inlay
