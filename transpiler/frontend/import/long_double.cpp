// The device has no long double. Its constants are worked out here, and the rest is refused.
#include <cmath>

#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"

namespace inlay::frontend {
namespace {

bool isLongDouble(clang::QualType type) {
  return type.getNonReferenceType()->isSpecificBuiltinType(clang::BuiltinType::LongDouble);
}

/// It keeps a generator's range in one. The number of draws comes from the logarithm of that, which must be
/// the host's to the bit; otherwise the range is only a factor, for which a double will do.
bool isGenerateCanonical(const clang::FunctionDecl* function) {
  return function != nullptr && function->isInStdNamespace() && simpleName(function) == "generate_canonical";
}

/// Clang evaluates no logarithm, nor a variable that is made from `generator.max()`.
std::optional<long double> fold(const clang::Expr* source, const clang::ASTContext& context) {
  if (llvm::APFloat value(0.0); source->EvaluateAsFloat(value, context, clang::Expr::SE_AllowSideEffects)) {
    llvm::SmallString<40> digits;
    value.toString(digits);
    return std::strtold(digits.c_str(), nullptr);
  }
  const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(source->getReferencedDeclOfCallee());
  if (variable != nullptr && variable->getType().isConstQualified() && variable->hasInit())
    return fold(variable->getInit(), context);
  const auto* call = llvm::dyn_cast<clang::CallExpr>(source);
  if (call != nullptr && call->getDirectCallee() != nullptr && simpleName(call->getDirectCallee()) == "log") {
    if (const std::optional<long double> argument = fold(call->getArg(0), context))
      return std::log(*argument);
  }
  const auto* quotient = llvm::dyn_cast<clang::BinaryOperator>(source);
  if (quotient == nullptr || quotient->getOpcode() != clang::BO_Div) return std::nullopt;
  const std::optional<long double> left = fold(quotient->getLHS(), context);
  const std::optional<long double> right = fold(quotient->getRHS(), context);
  return left && right ? std::optional(*left / *right) : std::nullopt;
}

}  // namespace

Expr* BodyImporter::narrowedConstant(const clang::Expr* source) {
  const auto* cast = llvm::dyn_cast<clang::CastExpr>(source);
  if (cast == nullptr || !isLongDouble(cast->getSubExpr()->getType()) || isLongDouble(cast->getType()))
    return nullptr;
  if (Expr* value = evaluated(source); !value->is(ExprKind::Error)) return value;
  if (!isGenerateCanonical(definition_) || !cast->getType()->isIntegerType()) return nullptr;
  const std::optional<long double> bits = fold(cast->getSubExpr(), context_);
  return bits ? program_.literal(importer_.type(cast->getType()), static_cast<Int>(*bits))
              : error(source, "the generator's min() and max() must be constants");
}

Expr* BodyImporter::checkLongDouble(clang::QualType type, Location location) {
  if (!isLongDouble(type) || isGenerateCanonical(definition_)) return nullptr;
  const char* advice = location.inUserCode()
                           ? "use double"
                           : "have the library compute in double, or list this function under 'replace'";
  return program_.error(importer_.type(type.getNonReferenceType()), type->isReferenceType(),
                        {location, "'long double' does not exist on the device", {{{}, advice}}});
}

}  // namespace inlay::frontend
