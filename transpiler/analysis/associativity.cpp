#include "analysis/associativity.hpp"

#include <span>

#include "analysis/call_graph.hpp"
#include "analysis/equality.hpp"
#include "analysis/interpreter.hpp"
#include "analysis/updates.hpp"

namespace inlay {
namespace {

using glue::Grouping;

/// It asks whether a number is a NaN or an infinity.
bool classifies(const Expr& expr) {
  if (expr.is(ExprKind::Binary))
    return isComparison(expr.op) && isSameExpression(*expr.operand(0), *expr.operand(1));
  const std::string name = expr.is(ExprKind::Intrinsic) ? expr.function->intrinsic->text : "";
  return name == "isnan" || name == "isinf" || name == "isfinite";
}

class Laws {
 public:
  Laws(Program& program, const Function& apply)
      : apply_(apply),
        terms_(program),
        // Where all operands are floats, narrowing a double only rounds.
        interpreter_(program, terms_, holds(apply.result, program.floatingType(64))) {}

  /// Joining `a` and `b` first changes nothing.
  bool isAssociative(bool assumesNumbers) {
    const Term* excluded = terms_.truth(false);
    for (const Term* operand : {total_, a_, b_}) {
      for (const Term* scalar : interpreter_.contents(operand, apply_.result)) {
        if (assumesNumbers && scalar->isFloating()) excluded = terms_.either(excluded, terms_.isNan(scalar));
      }
    }
    return regroups(total_, a_, excluded);
  }

  /// Likewise if that starts from the initial value, as every total does.
  bool isAssociativeWhenSeeded() {
    const Term* never = terms_.truth(false);
    const Term* init = interpreter_.unknownObject();
    const Term* seeded = joined(init, a_);
    const Term* later = joined(init, total_);
    return areAlwaysEqual(interpreter_.takeFailure(), never) && regroups(init, seeded, never) &&
           regroups(later, seeded, never);
  }

 private:
  const Term* joined(const Term* left, const Term* right) {
    const Term* first = interpreter_.copyOf(left, apply_.result);
    return interpreter_.call(apply_, {operation_, first, interpreter_.copyOf(right, apply_.result)});
  }

  /// Whether `total`, `a` and `b` in their order give what `total` does with the join of `start` and `b`.
  bool regroups(const Term* total, const Term* start, const Term* excluded) {
    const std::vector<const Term*> inOrder =
        interpreter_.contents(joined(joined(total, a_), b_), apply_.result);
    const Term* fails = terms_.either(excluded, interpreter_.takeFailure());
    const std::vector<const Term*> grouped =
        interpreter_.contents(joined(total, joined(start, b_)), apply_.result);
    if (!areAlwaysEqual(fails, terms_.either(excluded, interpreter_.takeFailure()))) return false;
    const auto unlessFailed = [&](const Term* scalar) {
      return terms_.choice(terms_.negation(fails), scalar, terms_.truth(false));
    };
    return std::ranges::equal(inOrder, grouped, areAlwaysEqual, unlessFailed, unlessFailed);
  }

  const Function& apply_;
  Terms terms_;
  Interpreter interpreter_;
  const Term* operation_ = interpreter_.unknownObject();
  const Term* total_ = interpreter_.unknownObject();
  const Term* a_ = interpreter_.unknownObject();
  const Term* b_ = interpreter_.unknownObject();
};

}  // namespace

bool mayDependOnConversion(Program& program, const Function& both) try {
  Terms terms(program);
  Interpreter interpreter(program, terms, false);
  std::vector<const Term*> arguments = {interpreter.unknownObject()};
  for (const Variable* parameter : std::span(both.parameters).subspan(1))
    arguments.push_back(interpreter.copyOf(interpreter.unknownObject(), parameter->type->element));
  interpreter.call(both, arguments);
  const Type* total = both.parameters[1]->type->element;
  return !areAlwaysEqual(interpreter.contents(arguments[1], total)[0],
                         interpreter.contents(arguments[3], total)[0]);
} catch (const Interpreter::Unsupported&) {
  return true;
}

Grouping findGrouping(Program& program, Function& apply) try {
  Laws laws(program, apply);
  if (laws.isAssociative(false)) return Grouping::Any;
  if (laws.isAssociativeWhenSeeded()) return Grouping::Seeded;
  bool expectsNan = false;
  CallGraph({&apply}).forEachExpr([&](const Expr* expr) { expectsNan |= classifies(*expr); });
  return !expectsNan && laws.isAssociative(true) ? Grouping::WithoutNan : Grouping::InOrder;
} catch (const Interpreter::Unsupported&) {
  return Grouping::InOrder;
}

}  // namespace inlay
