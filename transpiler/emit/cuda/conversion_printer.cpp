// The part of ExpressionPrinter that decides which conversions C++ would make by itself.
#include "emit/cuda/expression_printer.hpp"
#include "emit/cuda/spell.hpp"
#include "ir/evaluate.hpp"
#include "ir/temporaries.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

const Type kInt{.kind = TypeKind::Integer, .isSigned = true, .count = 32, .name = "int"};

/// An arithmetic type as the usual conversions rank it.
struct Rank {
  int level;
  bool isSigned;
  bool operator==(const Rank&) const = default;
};

Rank rankOf(const Type* type) {
  if (type->is(TypeKind::Floating)) return {1000 + static_cast<int>(type->count), true};
  if (type->count < 32) return {32, true};
  return {static_cast<int>(type->count) + (type->name.ends_with("long long") ? 1 : 0), type->isSigned};
}

Rank commonRank(Rank left, Rank right) {
  if (left.level < right.level) std::swap(left, right);
  const bool isSameWidth = left.level - right.level <= 1;
  return {left.level, left.isSigned && (right.isSigned || !isSameWidth)};
}

/// C++ sees another type than the tree does: a bit-field promotes by its width, and a user's intrinsic may
/// return anything that converts.
bool hasLooseType(const Expr& expr) {
  if (expr.is(ExprKind::Intrinsic)) {
    const Intrinsic& called = *expr.function->intrinsic;
    // CUDA's votes return an int.
    const bool isExact =
        called.isBuiltin || called.isSupplied || (called.isInlays && !expr.type->is(TypeKind::Bool));
    return !isExact && !expr.isPlace && expr.type->isScalar();
  }
  if (!expr.is(ExprKind::Load) && (!expr.is(ExprKind::Increment) || expr.isPlace)) return false;
  const Expr* place = expr.operand();
  while (place->is(ExprKind::Assign) || place->is(ExprKind::Increment) || place->is(ExprKind::Comma))
    place = place->operand(place->is(ExprKind::Comma) ? 1 : 0);
  return place->field != nullptr && place->field->bitWidth && expr.type->is(TypeKind::Integer) &&
         expr.type->name != "int";
}

std::size_t countBases(const Record& record, const Record* wanted) {
  std::size_t count = &record == wanted ? 1 : 0;
  for (const Base& base : record.bases) count += countBases(*base.record, wanted);
  return count;
}

bool isPlainNumber(const Expr& expr) {
  return expr.is(ExprKind::Literal) && expr.type->is(TypeKind::Integer) && expr.text.empty() &&
         expr.integer > INT32_MIN && expr.integer <= INT32_MAX;
}

/// What an implicit arithmetic conversion converts, unless leaving the conversion out would draw a warning.
const Expr* beforeConversion(const Expr& expr) {
  if (!expr.isCast(CastKind::Convert) || !expr.isImplicit || !expr.type->isArithmetic() ||
      !expr.operand()->type->isArithmetic())
    return nullptr;
  const std::optional<Int> value = constantValue(expr.operand());
  return value && expr.type->isIntegral() && wrapTo(expr.type, *value) != *value ? nullptr : expr.operand();
}

/// The type that the expression has once its conversion is left out, if it can be.
const Type* shortenedType(const Expr& expr) {
  if (isPlainNumber(expr)) return &kInt;
  const Expr* original = beforeConversion(expr);
  if (original == nullptr || hasLooseType(*original)) return nullptr;
  return isPlainNumber(*original) ? &kInt : original->type;
}

}  // namespace

ExpressionPrinter::Text ExpressionPrinter::castTo(const Type* type, const Text& operand) {
  const std::string name = spell(type->unqualified != nullptr ? type->unqualified : type);
  return {(isIdentifier(name) && name != "void" ? name : "static_cast<" + name + ">") + "(" +
          within(operand, kAssignment) + ")"};
}

ExpressionPrinter::Text ExpressionPrinter::literal(const Expr& expr) {
  const Type* type = expr.type;
  const auto number = [](const std::string& text) {
    return Text{text, text.starts_with('-') ? kPrefix : kPostfix};
  };
  if (type->is(TypeKind::Selector))
    return {decimal(expr.integer) + (expr.text.empty() ? "" : " /* " + expr.text + " */")};
  if (!expr.text.empty()) return {expr.text};
  if (type->is(TypeKind::Bool)) return {expr.integer != 0 ? "true" : "false"};
  if (type->is(TypeKind::Floating)) {
    const std::string text = spellFloating(type, expr.floating);
    if (text.find_first_of("NX") != std::string::npos)  // it names a macro
      std::ranges::move(identifiersIn(text), std::inserter(needs_.words, needs_.words.end()));
    return number(text);
  }
  if (type->is(TypeKind::Null)) return {"nullptr"};
  if (type->is(TypeKind::Pointer)) return castTo(type, {"nullptr"});
  if (const Enum* enumeration = type->enumeration) {
    const auto named = std::ranges::find(enumeration->enumerators, expr.integer, &Enum::Enumerator::value);
    if (named != enumeration->enumerators.end()) return {enumeration->name + "::" + named->name};
  }
  const std::string digits =
      spellInteger(type->enumeration != nullptr ? type->enumeration->underlying : type, expr.integer);
  return digits.empty() || type->enumeration != nullptr
             ? castTo(type, number(digits.empty() ? decimal(expr.integer) : digits))
             : number(digits);
}

ExpressionPrinter::Text ExpressionPrinter::exact(const Expr& expr) {
  return hasLooseType(expr) ? castTo(expr.type, print(expr)) : print(expr);
}

ExpressionPrinter::Text ExpressionPrinter::cast(const Expr& expr) {
  const Expr* source = expr.operand();
  // One cast does for several steps to a base that the class has only once.
  while (expr.isCast(CastKind::ToBase) && expr.isPlace && source->isCast(CastKind::ToBase) &&
         countBases(*source->operand()->type->record, expr.type->record) == 1)
    source = source->operand();
  const Expr& operand = *source;
  const auto named = [&](const char* keyword) {
    const std::string type =
        expr.isPlace ? spell(expr.type, expr.type->is(TypeKind::Array) ? "(&)" : "&") : spell(expr.type);
    const Text inner = expr.isPlace ? lvalue(operand) : exact(operand);
    if (keyword == nullptr) return Text{"(" + type + ")" + within(inner, kPrefix), kPrefix};
    return Text{keyword + ("<" + type + ">(") + within(inner, kAssignment) + ")"};
  };
  switch (expr.cast) {
    case CastKind::Convert: {
      if (expr.type->is(TypeKind::Void)) return castTo(expr.type, print(operand));
      const bool isDecimal = operand.is(ExprKind::Literal) && operand.type->is(TypeKind::Integer) &&
                             (operand.text.empty() || operand.text == decimal(operand.integer));
      if (isDecimal && expr.type->isArithmetic() && operand.integer >= 0 && operand.integer < (1 << 24)) {
        const Expr same{.type = expr.type,
                        .integer = expr.type->isIntegral() ? wrapTo(expr.type, operand.integer) : 0,
                        .floating = static_cast<double>(operand.integer)};
        return literal(same);
      }
      if (operand.op == Operator::Negate && operand.operand()->is(ExprKind::Literal) &&
          expr.type->is(TypeKind::Floating) && operand.type->name == "int" &&
          operand.operand()->integer > 0 && operand.operand()->integer < (1 << 24))
        return literal({.type = expr.type, .floating = -static_cast<double>(operand.operand()->integer)});
      const bool isLoose = operand.is(ExprKind::Intrinsic);
      return castTo(expr.type, isLoose ? exact(operand) : print(operand));
    }
    case CastKind::Qualify: return named("const_cast");
    case CastKind::Bits:
      needs_.words.insert("__builtin_bit_cast");
      return {"__builtin_bit_cast(" + spell(expr.type) + ", " + value(operand) + ")"};
    case CastKind::Decay: return lvalue(operand);
    case CastKind::TagOf:
      needs_.tagOf = true;
      return {"tagOf<" + spell(expr.type) + ">(" + value(operand) + ")"};
    case CastKind::ToSet: {
      needs_.tagged = true;
      const std::string pointer = value(operand);
      return {"tagged<" + spell(expr.type->element) + ">(" + pointer + ", " + value(*expr.operand(1)) + ")"};
    }
    case CastKind::InGlobalMemory:
    case CastKind::FromSet: {
      const bool isHosts = leadsToUpload(expr);
      const bool hasGraph = expr.operands.size() > 1;
      (hasGraph ? needs_.graph : isHosts ? needs_.uploaded : needs_.untagged) = true;
      return {(isHosts ? "uploaded<" : "untagged<") + spell(expr.type->element) + ">(" + value(operand) +
              (hasGraph ? ", " + value(*expr.operand(1)) : "") + ")"};
    }
    case CastKind::Reinterpret: {
      if (losesQualifiers(operand.type, expr.type) && expr.type->kind == operand.type->kind)
        return named(nullptr);
      const auto isVoidPointer = [](const Type* type) {
        return type->is(TypeKind::Pointer) && type->element->is(TypeKind::Void);
      };
      return named(!expr.isPlace && expr.type->is(TypeKind::Pointer) &&
                           (isVoidPointer(expr.type) || isVoidPointer(operand.type))
                       ? "static_cast"
                       : "reinterpret_cast");
    }
    default:
      if (!isInTemporary(expr)) return named("static_cast");
      return {"static_cast<" + spell(expr.type, "&&") + ">(" + within(print(operand), kAssignment) + ")"};
  }
}

ExpressionPrinter::Text ExpressionPrinter::converted(const Expr& expr, const Type* type) {
  if (type->is(TypeKind::Pointer) && expr.type->is(TypeKind::Pointer)) {
    if (expr.is(ExprKind::Literal)) return {"nullptr"};
    if (expr.isCast(CastKind::Qualify) && !losesQualifiers(expr.operand()->type->element, type->element))
      return converted(*expr.operand(), type);
    const bool gainsConstDeep = type->element->element != nullptr &&
                                losesQualifiers(type->element->element, expr.type->element->element);
    if (losesQualifiers(expr.type->element, type->element) || gainsConstDeep)
      return {"const_cast<" + spell(type->unqualified) + ">(" + value(expr) + ")"};
    const bool isAutomatic = expr.isCast(CastKind::Reinterpret) && expr.isImplicit &&
                             type->element->is(TypeKind::Void) &&
                             !losesQualifiers(expr.operand()->type->element, type->element);
    return print(isAutomatic ? *expr.operand() : expr);
  }
  if (isPlainNumber(expr)) return literal({.type = &kInt, .integer = expr.integer});
  if (expr.type->is(TypeKind::Bool) && !expr.is(ExprKind::Intrinsic)) return truth(expr);
  const Expr* original = beforeConversion(expr);
  if (original == nullptr) return print(expr);
  if (isPlainNumber(*original)) return converted(*original, original->type);
  return original->is(ExprKind::Intrinsic) ? exact(*original) : print(*original);
}

// Braces forbid narrowing, so only small constants go without their cast.
std::string ExpressionPrinter::element(const Expr& expr, const Type* type) {
  if (expr.is(ExprKind::Aggregate) || expr.is(ExprKind::Zero) || expr.is(ExprKind::Uninitialized))
    return braces(expr);
  const Expr* original = beforeConversion(expr);
  const std::optional<Int> constant =
      original != nullptr && !type->is(TypeKind::Bool) ? constantValue(original) : std::nullopt;
  const bool isSmall = constant && *constant > -(1 << 24) && *constant < (1 << 24);
  return within(
      isSmall || isPlainNumber(expr) || type->is(TypeKind::Pointer) ? converted(expr, type) : exact(expr),
      kAssignment);
}

ExpressionPrinter::Text ExpressionPrinter::exactArgument(const Expr& expr, const Type* type) {
  if (type->isReference()) return bound(expr, type);
  return type->is(TypeKind::Pointer) && losesQualifiers(expr.type->element, type->element)
             ? converted(expr, type)
             : exact(expr);
}

ExpressionPrinter::Text ExpressionPrinter::lvalue(const Expr& place) {
  if (!isInTemporary(place)) return print(place);
  needs_.asLvalue = true;
  return {"asLvalue(" + within(print(place), kAssignment) + ")"};
}

ExpressionPrinter::Text ExpressionPrinter::bound(const Expr& place, const Type* reference) {
  const Type* wanted = reference->element;
  // A pointer whose target differs in const would convert, and the reference would bind to the copy.
  const bool wouldCopy = wanted->is(TypeKind::Pointer) && wanted->unqualified != place.type->unqualified &&
                         !place.is(ExprKind::Temporary);
  const bool needsCast = losesQualifiers(place.type, wanted) || wouldCopy;
  const std::string lvalueType = spell(wanted, wanted->is(TypeKind::Array) ? "(&)" : "&");
  if (place.is(ExprKind::Temporary) && wanted->is(TypeKind::Pointer) &&
      (place.operand()->isCast(CastKind::Decay) || wanted->unqualified != place.type->unqualified)) {
    Text pointer = castTo(wanted, converted(*place.operand(), wanted));
    if (wanted->isConst || reference->is(TypeKind::RvalueReference)) return pointer;
    needs_.asLvalue = true;
    return {"asLvalue(" + pointer.text + ")"};
  }
  const bool takesRvalue =
      reference->is(TypeKind::RvalueReference) || (wanted->withoutArrays()->isConst && !wanted->isVolatile);
  if (takesRvalue && !needsCast && isInTemporary(place)) return print(place);
  Text text = lvalue(place);
  if (needsCast) text = {"const_cast<" + lvalueType + ">(" + within(text, kAssignment) + ")"};
  if (reference->is(TypeKind::RvalueReference))
    text = {"static_cast<" + spell(reference) + ">(" + within(text, kAssignment) + ")"};
  return text;
}

ExpressionPrinter::Text ExpressionPrinter::target(const Expr& place) {
  if (!place.type->isConst) return lvalue(place);
  return {"const_cast<" + spell(place.type->unqualified, "&") + ">(" + within(lvalue(place), kAssignment) +
          ")"};
}

ExpressionPrinter::Text ExpressionPrinter::truth(const Expr& expr) {
  const bool isAutomatic =
      expr.isCast(CastKind::Convert) && expr.isImplicit && !expr.operand()->type->is(TypeKind::Enum) &&
      !expr.operand()->type->is(TypeKind::Null) && !expr.operand()->is(ExprKind::Literal);
  return isAutomatic ? exact(*expr.operand()) : exact(expr);
}

ExpressionPrinter::Text ExpressionPrinter::promoted(const Expr& expr) {
  const Expr* original = beforeConversion(expr);
  const bool isPromotion = original != nullptr && !hasLooseType(*original) && original->type->count < 32 &&
                           expr.type->name == "int";
  return exact(isPromotion ? *original : expr);
}

ExpressionPrinter::Text ExpressionPrinter::offset(const Expr& expr) {
  const Type* shorter = shortenedType(expr);
  // Addresses wrap at 64 bits, so it makes no difference whether a widened offset is signed.
  const bool isWidened =
      shorter != nullptr && shorter->isIntegral() && shorter->count <= 64 && expr.type->count == 64;
  return isWidened || isPlainNumber(expr) ? converted(expr, expr.type) : promoted(expr);
}

ExpressionPrinter::Text ExpressionPrinter::arithmetic(const Expr& expr) {
  const Expr& left = *expr.operand(0);
  const Expr& right = *expr.operand(1);
  const auto joined = [&](const auto& printLeft, const auto& printRight) {
    const Text first = printLeft(left);
    return infix(spelling(expr.op), first, printRight(right));
  };
  const auto whole = [&](const Expr& side) { return exact(side); };
  const auto shortened = [&](const Expr& side) { return converted(side, side.type); };
  if (expr.op == Operator::ShiftLeft || expr.op == Operator::ShiftRight) {
    return joined([&](const Expr& side) { return promoted(side); },
                  [&](const Expr& side) { return offset(side); });
  }
  if (left.type->is(TypeKind::Pointer) || right.type->is(TypeKind::Pointer)) {
    const auto operand = [&](const Expr& side) {
      if (side.type->isIntegral()) return offset(side);
      if (side.is(ExprKind::Literal) && !left.is(ExprKind::Literal) && isComparison(expr.op))
        return Text{"nullptr"};
      return exact(side);
    };
    return joined(operand, operand);
  }
  if (!left.type->isArithmetic()) return joined(whole, whole);
  const Rank wanted = rankOf(left.type);
  const Type* shortLeft = shortenedType(left);
  const Type* shortRight = shortenedType(right);
  const auto agree = [&](const Type* a, const Type* b) {
    return a != nullptr && b != nullptr && commonRank(rankOf(a), rankOf(b)) == wanted;
  };
  if (agree(shortLeft, shortRight)) return joined(shortened, shortened);
  if (agree(left.type, shortRight)) return joined(whole, shortened);
  return agree(shortLeft, right.type) ? joined(shortened, whole) : joined(whole, whole);
}

ExpressionPrinter::Text ExpressionPrinter::assignment(const Expr& expr) {
  const Expr& place = *expr.operand(0);
  const Expr& source = *expr.operand(1);
  const Text left = target(place);
  const std::string symbol = std::string(spelling(expr.op)) + "=";
  if (expr.op == Operator::None) return infix(symbol, left, converted(source, place.type));
  if (place.type->is(TypeKind::Pointer) || expr.op == Operator::ShiftLeft || expr.op == Operator::ShiftRight)
    return infix(symbol, left, offset(source));
  const Type* shorter = shortenedType(source);
  const bool isBitField = place.field != nullptr && place.field->bitWidth;
  const bool isSame =
      shorter != nullptr && !isBitField &&
      commonRank(rankOf(place.type), rankOf(shorter)) == commonRank(rankOf(place.type), rankOf(source.type));
  return infix(symbol, left, isSame ? converted(source, source.type) : exact(source));
}

}  // namespace inlay
