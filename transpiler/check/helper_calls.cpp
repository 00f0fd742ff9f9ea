#include "check/helper_calls.hpp"

#include <array>

namespace inlay {

Function* declareHelper(Program& program, std::string text, Effect effect, const Type* result,
                        const std::vector<const Type*>& parameters) {
  Function* helper = program.nativeFunction("helper", result);
  helper->intrinsic = {Intrinsic::Kind::Function, std::move(text), effect, true, true};
  for (const Type* type : parameters) helper->parameters.push_back(program.parameter("argument", type));
  return helper;
}

Expr* callHelper(Program& program, std::string text, Effect effect, const Type* result,
                 std::vector<Expr*> arguments) {
  std::vector<const Type*> parameters;
  parameters.reserve(arguments.size());
  for (const Expr* argument : arguments)
    parameters.push_back(argument->isPlace ? program.referenceTo(argument->type) : argument->type);
  return program.call(declareHelper(program, std::move(text), effect, result, parameters),
                      std::move(arguments));
}

std::string spell(Combination combination) {
  constexpr std::array kNames = {"add", "bit_and", "bit_or", "bit_xor", "min", "max", "fmin", "fmax"};
  return std::string("inlay_op::") + kNames.at(static_cast<std::size_t>(combination));
}

Expr* operandOf(Program& program, const Update& update, Expr* operand) {
  const Type* type = update.place->type->unqualified;
  if (operand == nullptr) return program.convert(program.number(update.subtracts ? -1 : 1), type);
  if (operand->isPlace) operand = program.load(operand);
  if (!update.subtracts) return program.convert(operand, type);
  // The least signed integer has no negative.
  const Type* computed = type->is(TypeKind::Floating)
                             ? type
                             : program.integerType(std::max<std::size_t>(type->count, 32), false);
  Expr* negative = program.node(ExprKind::Unary, computed, {program.convert(operand, computed)});
  negative->op = Operator::Negate;
  return program.convert(negative, type);
}

Expr* callAtomic(Program& program, Combination combination, Expr* place, Expr* value) {
  Expr* call = callHelper(program, "inlay_atomic<" + spell(combination) + ">", Effect::Atomic,
                          program.voidType(), {place, value});
  call->runsRightToLeft = true;
  return call;
}

}  // namespace inlay
