#include "lower/extremes.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/effects.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

constexpr std::size_t kLongestList = 8;

bool callsExtreme(const Expr& call) {
  return call.is(ExprKind::Call) && call.function->isLibrary() && !call.function->isReplaced &&
         (call.function->displayName == "std::max" || call.function->displayName == "std::min" ||
          call.function->displayName == "std::clamp") &&
         call.type->isArithmetic() && !call.type->isVolatile;
}

/// Those of the braces that an initializer_list is made from, if that is how it is made.
std::vector<Expr*> elementsOf(const Expr& list) {
  if (!list.is(ExprKind::Aggregate) || list.operands.empty() || !list.operand()->isCast(CastKind::Decay))
    return {};
  const Expr& array = *list.operand()->operand();
  if (!array.is(ExprKind::Member) || !array.operand()->is(ExprKind::Temporary)) return {};
  const Expr& wrapper = *array.operand()->operand();
  const Expr* braces = wrapper.is(ExprKind::Aggregate) ? wrapper.operand() : nullptr;
  const bool isWhole =
      braces != nullptr && braces->is(ExprKind::Aggregate) && braces->operands.size() == braces->type->count;
  return isWhole && braces->operands.size() <= kLongestList ? braces->operands : std::vector<Expr*>();
}

class ExtremeLowering {
 public:
  explicit ExtremeLowering(Program& program) : program_(program) {}

  void run(Function& function) {
    std::optional<Usage> usage;
    forEachExpr(function, [&](Expr*& expr) {
      const Expr& call = expr->is(ExprKind::Load) ? *expr->operand() : *expr;
      if (expr->isPlace || !callsExtreme(call)) return;
      if (call.function->displayName == "std::clamp") {
        if (!usage) usage.emplace(function, &summaries_);
        if (call.operands.size() == 3 && usage->effects(&call).isPure()) expr = clamped(call, expr->type);
        return;
      }
      std::vector<Expr*> values =
          call.operands.size() == 1 ? elementsOf(*call.operand()) : std::vector<Expr*>();
      if (call.isPlace && call.operands.size() == 2 && call.type->is(TypeKind::Floating)) {
        if (!usage) usage.emplace(function, &summaries_);
        values = {program_.load(call.operand(0)), program_.load(call.operand(1))};
        // The library reads the first only after the second has been computed.
        if (!call.operand(0)->is(ExprKind::Temporary) &&
            usage->effects(values[0]).sharesDataWith(usage->effects(call.operand(1))))
          return;
      }
      if (values.empty()) return;
      Function* extreme = functionFor(call.function->displayName == "std::max", expr->type);
      expr = values[0];
      for (std::size_t i = 1; i < values.size(); ++i)
        expr = program_.call(extreme, {expr, values[i]}, call.location);
    });
  }

 private:
  Expr* clamped(const Expr& call, const Type* type) {
    const auto value = [&](std::size_t position) { return program_.load(call.operand(position)); };
    Expr* raised = program_.call(functionFor(true, type), {value(0), value(1)}, call.location);
    return program_.call(functionFor(false, type), {raised, value(2)}, call.location);
  }

  // Unlike CUDA's own, it keeps the first if either is NaN.
  Function* functionFor(bool isMaximum, const Type* type) {
    Function*& function = functions_[{isMaximum, type}];
    if (function != nullptr) return function;
    function = program_.nativeFunction(isMaximum ? "maximum" : "minimum", type);
    function->isNative = false;
    function->role = Role::Extreme;
    Variable* a = function->parameters.emplace_back(program_.parameter("a", type));
    Variable* b = function->parameters.emplace_back(program_.parameter("b", type));
    Expr* takesSecond =
        program_.binary(Operator::Less, program_.value(isMaximum ? a : b), program_.value(isMaximum ? b : a));
    function->body = {program_.statement(
        StmtKind::Return, program_.conditional(takesSecond, program_.value(b), program_.value(a)))};
    return function;
  }

  Program& program_;
  Summaries summaries_;
  std::map<std::pair<bool, const Type*>, Function*> functions_;
};

}  // namespace

void lowerExtremes(Program& program, const Kernels& kernels) {
  ExtremeLowering lowering(program);
  const CallGraph graph(kernels);
  for (Function* function : graph.functions()) lowering.run(*function);
}

}  // namespace inlay
